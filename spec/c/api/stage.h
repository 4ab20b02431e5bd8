/* What the specs of the public API share. They see the public headers alone. */
#ifndef WITS_SPEC_API_STAGE_H
#define WITS_SPEC_API_STAGE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "wits/wits.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define DESC(type, ...) ((type){.size = sizeof(type), __VA_ARGS__})
#define AGENT(...) (&DESC(wits_agent_desc, __VA_ARGS__))
#define ORDER(...) (&DESC(wits_order_desc, __VA_ARGS__))
#define SENSE(...) (&DESC(wits_sense_desc, __VA_ARGS__))
#define STATE(...) DESC(wits_state_desc, __VA_ARGS__)
#define EDGE(...) DESC(wits_edge_desc, __VA_ARGS__)
#define LIST(type, items, count, ...)                                                              \
    .items = (type[]){__VA_ARGS__}, .count = COUNT(((type[]){__VA_ARGS__}))
#define STATES(...) LIST(wits_state_desc, states, state_count, __VA_ARGS__)
#define EDGES(...) LIST(wits_edge_desc, edges, edge_count, __VA_ARGS__)
#define TAGS(...) LIST(const char *, tags, tag_count, __VA_ARGS__)
#define VARIANT(kind, ...) (&(wits_variant){WITS_TYPE_##kind, .as = {__VA_ARGS__}})
#define AT(x, y) ((wits_vector){x, y})

#define ASSERT_HAS(text, part)                                                                     \
    if (!strstr(text, part)) fail_msg("'%s' is not in '%s'", part, text)
/* Both of these use the variable `world`. */
#define OK(call)                                                                                   \
    if ((call) != WITS_OK) fail_msg("%s", wits_last_error(world))
#define REFUSED(call, status, part)                                                                \
    do {                                                                                           \
        assert_int_equal(call, status);                                                            \
        ASSERT_HAS(wits_last_error(world), part);                                                  \
    } while (0)
#define DEFINE(...) wits_define_machine(world, &DESC(wits_machine_desc, __VA_ARGS__))

static char diary[4096];

__attribute__((format(printf, 1, 2))) static inline void note(const char *format, ...) {
    size_t length = strlen(diary);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(diary + length, sizeof diary - length, format, arguments);
    va_end(arguments);
}

#define ASSERT_DIARY(expected) (assert_string_equal(diary, expected), diary[0] = '\0')

static inline const char *or_dash(const char *text) {
    return text ? text : "-";
}

static inline void note_transition(const wits_transition *change) {
    note("%u:%s>%s(%s) ", change->agent, change->from, change->to, or_dash(change->event));
}

static inline void note_fault(const wits_fault *fault) {
    note("fault of %u: %s", fault->agent, fault->message);
}

static inline wits_id spawn(wits_world *world, const wits_agent_desc *desc) {
    wits_id agent;
    OK(wits_spawn(world, desc, &agent));
    return agent;
}

static inline wits_id spawn_at(wits_world *world, float x, float y, const char *tag) {
    wits_body_desc body = WITS_BODY_INIT;
    body.position = AT(x, y);
    return spawn(world, AGENT(.body = &body, .tags = &tag, .tag_count = tag != NULL));
}

static inline void run(wits_world *world, int ticks) {
    for (int i = 0; i < ticks; i++) OK(wits_step(world));
}

static inline wits_vector position_of(wits_world *world, wits_id agent) {
    wits_vector position = {0};
    OK(wits_get_position(world, agent, &position));
    return position;
}

static inline uint64_t hash_of(wits_world *world) {
    uint64_t hash = 0;
    OK(wits_get_hash(world, &hash));
    return hash;
}

/* Ten ticks a second. */
static inline int open_world(void **state) {
    diary[0] = '\0';
    return wits_create_world(&DESC(wits_world_desc, .tick = 0.1), (wits_world **)state, NULL, 0);
}

static inline int close_world(void **state) {
    return wits_destroy_world(*state);
}

#define WORLD_TEST(test) cmocka_unit_test_setup_teardown(test, open_world, close_world)

/* An allocator that grants some requests, and then refuses some. */
typedef struct heap {
    long grants, refusals;
    size_t bytes;
} heap;

static inline void *resize(void *user, void *block, size_t old_size, size_t new_size) {
    heap *self = user;
    if (!block) old_size = 0;
    if (new_size > old_size && self->refusals > 0 && self->grants-- <= 0) {
        self->refusals--;
        return NULL;
    }
    self->bytes += new_size - old_size;
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

#endif
