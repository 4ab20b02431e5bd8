/* Once its arrays have grown, a world ticks without allocating. */
#include "core/brain/builder.h"
#include "core/world/requests.h"
#include "stage.h"

enum { AGENTS = 300, ROAM = 1, CHASE = 2, SIDE = 40 };

static const wits_vector ROUTE[] = {{2, 2}, {SIDE - 2, 2}, {SIDE / 2.0F, SIDE - 2}};

typedef struct host {
    wits_world *world;
    uint32_t calls;
} host;

/* The script of both states is `enter`. An agent's value is its slot plus one. */
static bool enter(void *user, const wits_call *call, wits_reply *reply) {
    (void)reply;
    host *self = user;
    wits_order roaming[] = {route(ROUTE, WITS_COUNT(ROUTE), true),
                            flock(1, 1, 1),
                            {.kind = WITS_ORDER_WANDER},
                            {.kind = WITS_ORDER_GO_TO, .target.point = ROUTE[2]}};
    wits_order next = roaming[call->slot % WITS_COUNT(roaming)];
    if (call->script == CHASE)
        next = (wits_order){.kind = WITS_ORDER_SEEK, .target = agent(call->payload - 1)};
    self->calls++;
    return wits_motion_give(self->world->motion, call->slot, &next) == WITS_OK;
}

static wits_value agent_value(void *user, uint32_t slot) {
    (void)user;
    return slot + 1;
}

static void ignore_update(void *user, double dt) {
    (void)user, (void)dt;
}

static wits_name name(wits_world *world, const char *text) {
    wits_name number = 0;
    assert_int_equal(wits_world_name(world, text, strlen(text), &number), WITS_OK);
    return number;
}

/* Adds a state with one rule. */
static void add_state(wits_world *world, wits_machine *machine, const char *own, wits_value script,
                      wits_sense sense, const char *next) {
    wits_error error;
    wits_senses *senses = &machine->senses;
    wits_begin_state(machine, name(world, own), &error)->enter = script;
    const wits_edge *rule = wits_add_edge(machine, 0, true, false, &error);
    *wits_begin_sense(machine->allocator, senses, sense.kind, 0, 1, &error) = sense;
    assert_true(wits_end_sense(senses, rule->sense, &error) &&
                wits_add_target(machine, name(world, next), &error) &&
                wits_end_state(machine, &error));
}

static wits_machine *define_restless(wits_world *world) {
    wits_machine *machine = wits_machine_create(world->brains.allocator, &world->brains.scripts);
    wits_problem problem;
    assert_true(wits_begin_state(machine, name(world, "restless"), &problem.error) &&
                wits_end_state(machine, &problem.error));
    add_state(world, machine, "roam", ROAM,
              (wits_sense){.kind = WITS_SENSE_NEAR, .first.number = 2 * SIDE}, "chase");
    add_state(world, machine, "chase", CHASE,
              (wits_sense){.kind = WITS_SENSE_AFTER, .first.number = 0.02, .second.number = 0.05},
              "roam");
    if (!wits_machine_compile(machine, &world->brains.names, &problem))
        fail_msg("%s", problem.error.text);
    assert_int_equal(wits_world_add_machine(world, machine), WITS_OK);
    return machine;
}

static void populate(stage *s, wits_world *world) {
    wits_spawn_request spawn = {.machine = define_restless(world)};
    for (uint32_t i = 0; i < AGENTS; i++) {
        spawn.settings.body = walker(between(s, 0, SIDE), between(s, 0, SIDE), 3);
        spawn.settings.body.avoid = (wits_avoidance)(i % 3);
        assert_true(wits_world_reserve(world, true, &(uint32_t){0}, &(wits_error){0}));
        assert_true(wits_world_spawn(world, &spawn));
    }
    wits_world_flush(world);
}

static void tick(wits_world *world, int ticks) {
    while (ticks-- > 0) assert_int_equal(wits_world_step(world), WITS_OK);
}

SPEC(senses_transitions_orders_and_avoidance_allocate_nothing) {
    stage *s = open_plain();
    host self = {0};
    /* Nothing here reuses a value, so the counts need only a place to be kept. */
    static wits_reference counts[AGENTS + 1];
    wits_references references = {.table = {counts, AGENTS, AGENTS + 1}};
    self.world = wits_world_create(&(wits_world_settings){
        .allocator = s->allocator,
        .motion = s->motion->settings,
        .limits = {.agents = AGENTS, .events = 1000},
        .scripts =
            {.host = &self, .call = enter, .agent_value = agent_value, .references = &references},
        .update = ignore_update,
    });
    populate(s, self.world);
    tick(self.world, 150); /* fills every history */

    s->allocations = self.calls = 0;
    tick(self.world, 100);
    assert_in_range(self.calls, AGENTS * 30, AGENTS * 100);
    assert_int_equal(s->allocations, 0);
    wits_world_destroy(self.world);
    close_stage(s);
}

int main(void) {
    const struct CMUnitTest specs[] = {
        cmocka_unit_test(senses_transitions_orders_and_avoidance_allocate_nothing),
    };
    return cmocka_run_group_tests_name("steady", specs, NULL, NULL);
}
