/* Perception through the C API, and against a model that looks and fades in every tick. */
#include "../trials.h"
#include "stage.h"

#define PERCEPTION(...) DESC(wits_perception_desc, __VA_ARGS__)
#define PERCEPTIONS(...) LIST(wits_perception_desc, perceptions, perception_count, __VA_ARGS__)

static size_t memories_of(wits_world *world, wits_id agent, wits_memory memories[64]) {
    size_t count;
    OK(wits_get_memories(world, agent, memories, 64, &count));
    return count;
}

static void note_memory(const wits_context *self) {
    assert_int_equal(self->payload.type, WITS_TYPE_POINT);
    note("%u at %g by %d; ", self->memory->agent, self->payload.as.point.x, self->memory->by);
}

static bool is_named(const wits_context *self) {
    assert_int_equal(self->other, self->memory->agent);
    return self->other != 0;
}

static double by_distance(const wits_context *self, float distance) {
    return wits_has_tag(self->world, self->other, "ghost") ? NAN : distance / 10;
}

static void hands_memories_to_callbacks(void **state) {
    wits_world *world = *state;
    OK(DEFINE(.name = "m", PERCEPTIONS(PERCEPTION(.range = 9, .time_to_notice = by_distance)),
              STATES(STATE(.name = "calm",
                           EDGES(EDGE(.when = SENSE(.kind = WITS_SENSE_AWARE, .filter = is_named),
                                      .to = "alert"))),
                     STATE(.name = "alert", .enter = note_memory))));
    wits_id guard = spawn(world, AGENT(.brain = "m")), thief = spawn_at(world, 5, 0, NULL);
    OK(wits_make_noise(world, AT(1, 0), 2, 0, 1));
    run(world, 4);
    ASSERT_DIARY("");
    run(world, 1);
    ASSERT_DIARY("2 at 5 by 0; ");

    wits_memory memories[64];
    OK(wits_despawn(world, thief));
    OK(wits_forget(world, guard, &(wits_id){0}));
    assert_int_equal(memories_of(world, guard, memories), 1);
    OK(wits_set_position(world, guard, AT(50, 0)));
    spawn(world, AGENT(.brain = "m", TAGS("friend")));
    OK(wits_tell_tagged(world, "friend", memories));
    run(world, 1);
    ASSERT_DIARY("2 at 5 by 2; ");
    spawn_at(world, 1, 0, "ghost");
    REFUSED(wits_step(world), WITS_FAULT, "time_to_notice must give a number");
}

static void refuses_bad_input(void **state) {
    wits_world *world = *state;
    REFUSED(DEFINE(.name = "m", PERCEPTIONS(PERCEPTION(.forget = -1)), STATES(STATE(.name = "a"))),
            WITS_INVALID, "wits_perception_desc.forget must be");
    REFUSED(DEFINE(.name = "m", .perception_count = 1, STATES(STATE(.name = "a"))), WITS_INVALID,
            "wits_perception_desc is NULL");
    REFUSED(wits_make_noise(world, AT(0, 0), NAN, 0, 1), WITS_INVALID, "range must be");
    REFUSED(wits_make_noise(world, AT(0, 0), 1, 7, 1), WITS_NO_AGENT, "there is no agent 7");
    REFUSED(wits_tell_tagged(world, NULL, NULL), WITS_INVALID, "memory is NULL");
    assert_int_equal(wits_make_noise(NULL, AT(0, 0), 1, 0, 1), WITS_INVALID);
    assert_int_equal(wits_tell(NULL, 1, NULL), WITS_INVALID);
    assert_int_equal(wits_forget(NULL, 1, NULL), WITS_INVALID);
}

enum { GUARDS = 5, THIEVES = 4, TICKS = 400 };
static const double TICK = 0.1, RANGE = 7, FOV = 2, NOTICE = 0.7, FORGET = 3.3, LEVEL = 0.41;

typedef struct model_memory {
    double awareness;
    wits_vector position;
    bool visible, is_fresh; /* fresh news does not fade in the next tick */
} model_memory;

typedef struct model {
    wits_world *world;
    uint32_t random;
    wits_id guards[GUARDS], thieves[THIEVES];
    model_memory memories[GUARDS][THIEVES];
} model;

static float draw(model *self, float most) {
    self->random = self->random * 1664525 + 1013904223;
    return most * (float)(self->random >> 8) / (1 << 24);
}

static wits_vector anywhere(model *self) {
    float x = draw(self, 40);
    return AT(x, draw(self, 40));
}

static wits_id add_walker(model *self, const char *brain, const char *tag) {
    wits_world *world = self->world;
    wits_body_desc body = WITS_BODY_INIT;
    body.position = anywhere(self);
    body.speed = draw(self, 1) < 0.3 ? 0 : draw(self, 4);
    wits_id agent = spawn(world, AGENT(.brain = brain, .body = &body, TAGS(tag)));
    OK(wits_give_order(world, agent, ORDER(.kind = WITS_ORDER_WANDER)));
    return agent;
}

static double distance_between(wits_vector a, wits_vector b) {
    return hypot((double)a.x - b.x, (double)a.y - b.y);
}

static void disturb(model *self) {
    wits_world *world = self->world;
    int index = (int)draw(self, THIEVES), kind = (int)draw(self, 40);
    wits_id thief = self->thieves[index];
    if (kind == 0) OK(wits_set_position(world, thief, anywhere(self)));
    if (kind == 1) OK(wits_set_tag(world, thief, "thief", !wits_has_tag(world, thief, "thief")));
    if (kind != 2) return;
    wits_vector place = anywhere(self);
    double awareness = draw(self, 1);
    OK(wits_make_noise(world, place, 12, thief, awareness));
    for (int i = 0; i < GUARDS && wits_has_tag(world, thief, "thief"); i++) {
        model_memory *memory = &self->memories[i][index];
        if (distance_between(place, position_of(world, self->guards[i])) > 12 * 1.5) continue;
        memory->is_fresh = awareness >= memory->awareness - TICK / FORGET && !memory->visible;
        memory->is_fresh |= awareness >= memory->awareness;
        memory->awareness = fmax(memory->awareness, awareness);
        if (!memory->visible) memory->position = place;
    }
}

static void look(const model *self, wits_id guard, wits_id thief, model_memory *memory) {
    wits_world *world = self->world;
    wits_body_desc body = WITS_BODY_INIT;
    OK(wits_get_body(world, guard, &body));
    wits_vector from = body.position, to = position_of(world, thief);
    double x = to.x - from.x, y = to.y - from.y;
    double bearing = remainder(atan2(y, x) - body.heading, 2 * acos(-1));
    memory->visible = wits_has_tag(world, thief, "thief") && distance_between(from, to) <= RANGE &&
                      (fabs(bearing) <= FOV / 2 || distance_between(from, to) == 0);
    if (memory->visible) memory->position = to;
    double change = memory->visible ? TICK / NOTICE : memory->is_fresh ? 0 : -TICK / FORGET;
    memory->awareness = fmin(1, memory->awareness + change);
    if (memory->awareness < 1e-7) memory->awareness = 0;
    memory->is_fresh = false;
}

static void compare(const model *self, int guard) {
    wits_memory actual[64];
    size_t count = memories_of(self->world, self->guards[guard], actual), expected = 0;
    double strongest = 0;
    for (int i = 0; i < THIEVES; i++) {
        expected += self->memories[guard][i].awareness > 0;
        strongest = fmax(strongest, self->memories[guard][i].awareness);
    }
    assert_int_equal(count, expected);
    for (size_t i = 0; i < count; i++) {
        const model_memory *memory = &self->memories[guard][actual[i].agent - self->thieves[0]];
        assert_true(fabs(actual[i].awareness - memory->awareness) < 1e-6);
        assert_true(i == 0 || actual[i].awareness <= actual[i - 1].awareness);
        assert_int_equal(actual[i].visible, memory->visible);
        assert_true(distance_between(actual[i].position, memory->position) == 0);
    }
    assert_string_equal(wits_get_state(self->world, self->guards[guard]),
                        strongest >= LEVEL ? "wary" : "calm");
}

static void play_against_model(uint32_t seed) {
    model self = {.random = seed};
    wits_create_world(
        &DESC(wits_world_desc, .seed = seed, .tick = TICK, .bounds = {{0, 0}, {40, 40}}),
        &self.world, NULL, 0);
    wits_world *world = self.world;
    const wits_sense_desc *aware = SENSE(.kind = WITS_SENSE_AWARE, .level = LEVEL);
    const wits_sense_desc *unaware =
        SENSE(.kind = WITS_SENSE_NO, .operands = aware, .operand_count = 1);
    OK(DEFINE(.name = "guard",
              PERCEPTIONS(PERCEPTION(.tag = "thief", .range = RANGE, .fov = FOV, .notice = NOTICE,
                                     .forget = FORGET, .hearing = 1.5F)),
              STATES(STATE(.name = "calm", EDGES(EDGE(.when = aware, .to = "wary"))),
                     STATE(.name = "wary", EDGES(EDGE(.when = unaware, .to = "calm"))))));
    for (int i = 0; i < GUARDS; i++) self.guards[i] = add_walker(&self, "guard", "guard");
    for (int i = 0; i < THIEVES; i++) self.thieves[i] = add_walker(&self, NULL, "thief");
    for (int tick = 0; tick < TICKS; tick++) {
        disturb(&self);
        for (int i = 0; i < GUARDS; i++)
            for (int j = 0; j < THIEVES; j++)
                look(&self, self.guards[i], self.thieves[j], &self.memories[i][j]);
        run(world, 1);
        for (int i = 0; i < GUARDS; i++) compare(&self, i);
    }
    wits_destroy_world(world);
}

static void agrees_with_a_model(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= trials(20); seed++) play_against_model((uint32_t)seed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(hands_memories_to_callbacks),
        WORLD_TEST(refuses_bad_input),
        cmocka_unit_test(agrees_with_a_model),
    };
    return cmocka_run_group_tests_name("perception", tests, NULL, NULL);
}
