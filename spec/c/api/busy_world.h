/* A seeded game that uses all that a world of C machines can do, for the specs of saves. What it
 * does depends only on the seed, the tick and the world, so a loaded world can take it over. */
#ifndef WITS_SPEC_API_BUSY_WORLD_H
#define WITS_SPEC_API_BUSY_WORLD_H

#include "stage.h"

enum { WIDTH = 48, HEIGHT = 32, ROOM = 12, MOST_AGENTS = 4096 };

typedef struct dice {
    uint64_t state;
} dice;

static inline uint32_t roll(dice *self, uint32_t sides) {
    uint64_t bits = self->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return (uint32_t)(bits >> 33) % sides;
}

static inline dice dice_for(uint64_t seed, const wits_world *world) {
    return (dice){seed * 1000003 + (uint64_t)wits_get_ticks(world) * 7919};
}

static inline wits_vector somewhere(dice *luck) {
    float x = 1.5F + (float)roll(luck, 100 * (WIDTH - 3)) / 100;
    return AT(x, 1.5F + (float)roll(luck, 100 * (HEIGHT - 3)) / 100);
}

static inline wits_id someone(wits_world *world, dice *luck) {
    static wits_id agents[MOST_AGENTS];
    size_t count = 0;
    wits_list_agents(world, NULL, agents, MOST_AGENTS, &count);
    return count ? agents[roll(luck, count < MOST_AGENTS ? (uint32_t)count : MOST_AGENTS)] : 0;
}

static inline void give_any_order(wits_world *world, wits_id agent, dice *luck) {
    static const wits_vector ROUTES[2][3] = {{{3, 3}, {40, 5}, {20, 28}},
                                             {{5, 25}, {30, 20}, {44, 28}}};
    wits_order_desc order = DESC(wits_order_desc, .point = somewhere(luck));
    order.kind =
        roll(luck, 2) ? WITS_ORDER_GO_TO : (wits_order_kind)roll(luck, WITS_ORDER_FLOCK + 1);
    bool needs_target = order.kind == WITS_ORDER_PURSUE || order.kind == WITS_ORDER_EVADE;
    if (needs_target || roll(luck, 5) == 0) order.target = someone(world, luck);
    else if (roll(luck, 2)) order.point = AT(42.5F, 27.5F); /* a crowd's goal */
    order.within = (float)roll(luck, 3) / 2;
    order.partial = roll(luck, 3) == 0;
    order.loop = roll(luck, 2);
    order.route = ROUTES[roll(luck, 2)], order.route_count = 3;
    order.tag = "red", order.range = 4;
    wits_give_order(world, agent, &order);
}

static inline void set_off(const wits_context *context) {
    dice luck = dice_for(context->agent, context->world);
    give_any_order(context->world, context->agent, &luck);
}

static inline void look_round(const wits_context *context) {
    wits_face(context->world, context->agent,
              context->payload.type == WITS_TYPE_POINT ? &context->payload
                                                       : VARIANT(NUMBER, .number = 1));
    wits_fire_after(context->world, context->agent, 1.5, "calm",
                    VARIANT(STRING, .string = "at last"));
}

static inline void let_go(const wits_context *context) {
    wits_face(context->world, context->agent, NULL);
}

static inline void define_guard(wits_world *world) {
    OK(DEFINE(.name = "guard", .think = 0.2,
              LIST(wits_perception_desc, perceptions, perception_count,
                   DESC(wits_perception_desc, .tag = "red", .range = 6, .fov = 2, .forget = 3)),
              EDGES(EDGE(.on = "stun", .to = "stunned"), EDGE(.on = "calm")),
              STATES(
                  STATE(.name = "duty", .parallel = true,
                        EDGES(EDGE(.when = SENSE(.kind = WITS_SENSE_AWARE), .to = "alert"))),
                  STATE(.name = "resume", .parent = "duty", .history = WITS_HISTORY_DEEP),
                  STATE(.name = "legs", .parent = "duty"), STATE(.name = "mood", .parent = "duty"),
                  STATE(.name = "walk", .parent = "legs", .enter = set_off,
                        EDGES(EDGE(.when = SENSE(.kind = WITS_SENSE_ARRIVED), .to = "rest"),
                              EDGE(.when = SENSE(.kind = WITS_SENSE_HELD, .seconds = 1,
                                                 .operand_count = 1,
                                                 .operands = SENSE(.kind = WITS_SENSE_BLOCKED)),
                                   .to = "rest"),
                              EDGE(.when = SENSE(.kind = WITS_SENSE_AFTER, .seconds = 4,
                                                 .max_seconds = 12),
                                   .to = "rest"))),
                  STATE(.name = "rest", .parent = "legs",
                        EDGES(EDGE(.when = SENSE(.kind = WITS_SENSE_AFTER, .seconds = 0.1,
                                                 .max_seconds = 1),
                                   .to = "walk"))),
                  STATE(.name = "easy", .parent = "mood",
                        EDGES(EDGE(.when = SENSE(.kind = WITS_SENSE_TOUCHING), .to = "cross"))),
                  STATE(.name = "cross", .parent = "mood",
                        EDGES(EDGE(.when = SENSE(.kind = WITS_SENSE_ON_TERRAIN, .terrain = "mud"),
                                   .to = "easy"),
                              EDGE(.when = SENSE(.kind = WITS_SENSE_AFTER, .seconds = 2),
                                   .to = "easy"))),
                  STATE(.name = "alert", .enter = look_round, .exit = let_go,
                        EDGES(EDGE(.on = "calm", .to = "resume"))),
                  STATE(.name = "stunned", .interrupt = true,
                        EDGES(EDGE(.when = SENSE(.kind = WITS_SENSE_AFTER, .seconds = 1),
                                   .back = true))))));
}

/* With its machine, and nothing else. The allocator may be NULL. */
static inline wits_world *empty_world(uint64_t seed, uint32_t threads,
                                      const wits_allocator *allocator) {
    wits_world_desc desc =
        DESC(wits_world_desc, .seed = seed, .tick = 0.05, .threads = threads,
             LIST(wits_terrain_desc, terrains, terrain_count,
                  DESC(wits_terrain_desc, .name = "mud", .cost = 3, .speed = 0.5F),
                  DESC(wits_terrain_desc, .name = "water", .cost = INFINITY),
                  DESC(wits_terrain_desc, .name = "smoke", .opaque = true)));
    if (allocator) desc.allocator = *allocator;
    wits_world *world;
    assert_int_equal(WITS_OK, wits_create_world(&desc, &world, NULL, 0));
    define_guard(world);
    return world;
}

static inline void spawn_anyone(wits_world *world, dice *luck) {
    static const wits_terrain_cost SWIMMER[] = {{"water", 2}, {"mud", 1}};
    wits_body_desc body = WITS_BODY_INIT;
    body.position = somewhere(luck);
    body.speed = 2 + (float)roll(luck, 3);
    body.radius = roll(luck, 10) ? 0.3F : 0.6F;
    body.avoid = roll(luck, 2) ? WITS_AVOID_STEER : (wits_avoidance)roll(luck, 2);
    body.driven = roll(luck, 8) == 0;
    body.non_solid = roll(luck, 20) == 0;
    body.color = roll(luck, 2) * 0xff8800ffU;
    if (roll(luck, 5) == 0) body.turn_rate = 5, body.acceleration = 8;
    if (roll(luck, 5) == 0) body.costs = SWIMMER, body.cost_count = COUNT(SWIMMER);
    const char *tags[] = {body.driven ? "driven" : "free", roll(luck, 6) ? "blue" : "red"};
    const char *brain = roll(luck, 3) ? "guard" : NULL;
    wits_id agent = 0;
    wits_spawn(world,
               AGENT(.brain = brain, .name = roll(luck, 8) ? NULL : "Åsa", .body = &body,
                     .tags = tags, .tag_count = 2),
               &agent);
    if (!brain) give_any_order(world, agent, luck);
}

static inline void paint_somewhere(wits_world *world, dice *luck) {
    static const char *const TERRAINS[] = {"mud", "mud", "water", "smoke", NULL};
    wits_vector at = somewhere(luck);
    const char *terrain = TERRAINS[roll(luck, COUNT(TERRAINS))];
    for (int i = 0; i < 4; i++)
        wits_set_terrain(world, (int)at.x + i % 2, (int)at.y + i / 2, terrain);
}

static inline void link_somewhere(wits_world *world, dice *luck) {
    wits_link_desc link = DESC(wits_link_desc, .from = somewhere(luck));
    link.to = somewhere(luck);
    link.one_way = roll(luck, 2);
    link.length = 3;
    wits_add_link(world, &link, NULL);
}

/* Rooms with a door in each side. One seed in four has open ground, and one has walls alone. */
static inline void build_level(wits_world *world, uint64_t seed, dice *luck) {
    if (seed % 4 == 0) return;
    uint8_t cells[HEIGHT][WIDTH];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            cells[y][x] =
                (x % ROOM == 0 && y % ROOM / 2 != 2) || (y % ROOM == 0 && x % ROOM / 2 != 3);
    OK(wits_set_walls(world, 0, 0, WIDTH, HEIGHT, cells[0]));
    for (int i = 0; seed % 4 > 1 && i < 30; i++) paint_somewhere(world, luck);
    for (int i = 0; seed % 4 > 1 && i < 3; i++) link_somewhere(world, luck);
}

static inline wits_world *busy_world(uint64_t seed, int agents) {
    wits_world *world = empty_world(seed, 1, NULL);
    dice luck = dice_for(seed, world);
    build_level(world, seed, &luck);
    for (int i = 0; i < agents; i++) spawn_anyone(world, &luck);
    return world;
}

static inline void move_driven_bodies(wits_world *world) {
    static wits_id agents[MOST_AGENTS];
    size_t count = 0;
    wits_list_agents(world, "driven", agents, MOST_AGENTS, &count);
    for (size_t i = 0; i < count && i < MOST_AGENTS; i++) {
        wits_vector at = position_of(world, agents[i]), velocity;
        wits_get_velocity(world, agents[i], &velocity);
        wits_set_position(world, agents[i],
                          AT(at.x + velocity.x * 0.05F, at.y + velocity.y * 0.05F));
    }
}

/* Calls that the world refuses, such as a link into a wall, are part of the game. */
static inline void meddle(wits_world *world, uint64_t seed, dice *luck) {
    wits_id agent = someone(world, luck);
    wits_vector at = somewhere(luck);
    bool has_terrain = seed % 4 > 1;
    switch (roll(luck, 40)) {
    case 0: wits_despawn(world, agent); break;
    case 1: spawn_anyone(world, luck); break;
    case 2:
        wits_set_wall(world, ROOM * (int)(1 + roll(luck, 3)), 4 + (int)at.y % 2, (int)at.x % 2);
        break;
    case 3: wits_fire(world, agent, "stun", VARIANT(INTEGER, .integer = -7)); break;
    case 4: wits_fire_after(world, agent, at.x / 8, "stun", VARIANT(POINT, .point = at)); break;
    case 5: wits_make_noise(world, at, 5, agent, 1); break;
    case 6: wits_set_position(world, agent, at); break;
    case 7: wits_set_tag(world, agent, "red", roll(luck, 2)); break;
    case 8: give_any_order(world, agent, luck); break;
    case 9: wits_face(world, agent, VARIANT(AGENT, .agent = someone(world, luck))); break;
    case 10:
        if (has_terrain) paint_somewhere(world, luck);
        break;
    case 11:
        if (has_terrain && at.x < 12) link_somewhere(world, luck);
        break;
    case 12:
        if (at.x < 12) wits_remove_link(world, 1 + roll(luck, 8));
        break;
    default: break;
    }
}

/* One tick, and then what the engine does before the next. */
static inline void play(wits_world *world, uint64_t seed) {
    wits_step(world);
    dice luck = dice_for(seed, world);
    move_driven_bodies(world);
    meddle(world, seed, &luck);
}

typedef struct save {
    uint8_t *bytes; /* the caller frees them */
    size_t size;
} save;

static inline save save_of(wits_world *world) {
    const void *bytes;
    size_t size;
    OK(wits_save_world(world, &bytes, &size));
    return (save){memcpy(malloc(size), bytes, size), size};
}

/* The container, as docs/save-format.md has it. */
enum { HEADER = 24, WORD = 8 };

static inline uint64_t word_at(const uint8_t *bytes) {
    uint64_t word = 0;
    for (int i = 0; i < WORD; i++) word |= (uint64_t)bytes[i] << 8 * i;
    return word;
}

static inline void put_word(uint8_t *bytes, uint64_t word) {
    for (int i = 0; i < WORD; i++) bytes[i] = (uint8_t)(word >> 8 * i);
}

static inline void mend_checksum(save file) {
    uint64_t sum = file.size - WORD;
    put_word(file.bytes + file.size - WORD, 0);
    for (size_t i = 0; i <= file.size - WORD; i += WORD) {
        sum = (sum ^ word_at(file.bytes + i)) * 0x9e3779b97f4a7c15U;
        sum ^= sum >> 32;
    }
    put_word(file.bytes + file.size - WORD, sum);
}

/* Both take the offset of a section. */
static inline size_t body_of(save file, size_t section) {
    return section + 1 + file.bytes[section] + WORD;
}

static inline size_t end_of(save file, size_t section) {
    return body_of(file, section) + word_at(file.bytes + body_of(file, section) - WORD);
}

/* Makes it look as it will to another release. */
static inline void disguise_private_section(save file) {
    size_t section = HEADER;
    while (memcmp(file.bytes + section + 1, "private", 7) != 0) section = end_of(file, section);
    file.bytes[section + file.bytes[section]] = 'x';
    mend_checksum(file);
}

#endif
