/* What the files behind wits/wits.h share.
 *
 * They check every argument and then work on the core, the same for both kinds of world. What
 * depends on the language of the brains goes through a backend: native/, or src/lua/embed for Lua.
 * A function here that gives false has left a status and a message in the `wits_api`, which may be
 * NULL, and so a public function is one chain of them inside wits_answer. */
#ifndef WITS_API_API_H
#define WITS_API_API_H

#include "core/base/error.h"
#include "core/world/world.h"
#include "wits/wits.h"

typedef struct wits_api wits_api;

typedef struct wits_backend {
    bool (*is_busy)(const wits_api *api); /* with a callback */
    bool (*step)(wits_api *api);
    bool (*flush)(wits_api *api); /* drains the queue; not called while busy */
    bool (*keep)(wits_api *api, const wits_variant *variant, wits_value *value);
    bool (*sweep_names)(wits_api *api);
    bool (*add_name)(wits_api *api, const char *text, wits_name *name);
    bool (*add_tag)(wits_api *api, const char *text, wits_tag *tag);
    /* The descriptor and its body are whole and checked, and the core has room. */
    bool (*spawn)(wits_api *api, const wits_agent_desc *desc);
    bool (*despawn)(wits_api *api, uint32_t slot); /* leaves the exits in the queue */
    wits_id (*find)(wits_api *api, const char *name);
    const char *(*name_of)(wits_api *api, uint32_t slot);
    bool (*hash)(wits_api *api, uint64_t *hash);
    void (*destroy)(wits_api *api);
} wits_backend;

/* Scripts spawn and despawn unseen, so the pointer counts only while the slot has this id. */
typedef struct wits_link {
    wits_id id;
    void *data;
} wits_link;

enum { WITS_LONGEST_MESSAGE = 1024 };

/* A backend's own struct starts with this. */
struct wits_api {
    const wits_backend *backend;
    wits_world *world;
    wits_allocator allocator;
    void (*on_transition)(const wits_transition *transition);
    void (*on_fault)(const wits_fault *fault);
    void *user;
    WITS_ARRAY(wits_link) links; /* by slot */
    uint32_t hint;               /* for wits_world_slot_from */
    wits_status status;
    char message[WITS_LONGEST_MESSAGE];
};

static inline wits_api *wits_api_of(const wits_world *world) {
    return world ? world->api : NULL;
}

static inline wits_status wits_answer(const wits_api *api, bool fine) {
    return fine ? WITS_OK : api ? api->status : WITS_INVALID;
}

/* checks.c. `what` names the argument in the message. */
__attribute__((format(printf, 3, 4))) void wits_complain(wits_api *api, wits_status status,
                                                         const char *format, ...);
#define WITS_REFUSE(...) (wits_complain(__VA_ARGS__), false)
/* For a call that has no world to leave its message in. */
wits_status wits_answer_into(const wits_api *api, bool fine, char *message, size_t capacity);
/* Words an error of the core's, and returns false. `type` is the descriptor at fault, or NULL. */
bool wits_report(wits_api *api, const wits_error *error, const char *type);
/* Takes a status from the core. `limit` follows "past the limit of". */
bool wits_accept(wits_api *api, wits_status status, const char *limit);
bool wits_accept_count(wits_api *api, wits_status status, const char *things, uint32_t limit);

static inline bool wits_need(wits_api *api, const void *pointer, const char *what) {
    return api && (pointer || WITS_REFUSE(api, WITS_INVALID, "%s is NULL", what));
}

static inline bool wits_need_array(wits_api *api, const void *items, size_t count,
                                   const char *what) {
    return api && (count == 0 || wits_need(api, items, what));
}

static inline bool wits_need_memory(wits_api *api, bool granted) {
    return granted || WITS_REFUSE(api, WITS_NO_MEMORY, "not enough memory");
}

bool wits_need_idle(wits_api *api, const char *function);
bool wits_need_text(wits_api *api, const char *text, const char *what);
bool wits_need_number(wits_api *api, double number, const wits_range *range, const char *what);
bool wits_need_point(wits_api *api, wits_vector point, const char *what);
bool wits_need_choice(wits_api *api, int choice, int last, const char *what);
bool wits_need_variant(wits_api *api, const wits_variant *variant, const char *what);
bool wits_need_fields(wits_api *api, const wits_field *fields, size_t count, const char *what);
bool wits_need_agent(wits_api *api, wits_id agent, uint32_t *slot);
bool wits_need_state(wits_api *api, wits_machine *machine, const char *state, wits_name *name);
/* NULL is anyone. The second may first sweep, so its caller must not yet hold the number of any
 * name or tag. */
bool wits_number_tag(wits_api *api, const char *text, wits_tag *tag);
bool wits_need_tag(wits_api *api, const char *text, wits_tag *tag);
/* 0 for a name that the world has not met. */
wits_name wits_known_name(const wits_world *world, const char *text);
/* NULL for 0. The text lasts as long as the world, as engines are promised. */
const char *wits_name_text(const wits_world *world, wits_name name);

/* descriptors.c: copies one of an array of descriptors, of any release, over `whole`. Fields that
 * the caller's release lacks stay as they are. Earlier items must have been read before. */
bool wits_need_size(wits_api *api, const void *desc, const char *type);
bool wits_read_desc(wits_api *api, void *whole, size_t size, const void *array, size_t index,
                    const char *type);
#define WITS_READ(api, type, whole, array, index)                                                  \
    wits_read_desc(api, whole, sizeof(type), array, index, #type)

/* world.c */
bool wits_deliver(wits_api *api);

/* agents.c */
void *wits_data_at(const wits_api *api, uint32_t slot);

typedef WITS_ARRAY(wits_handle) wits_handles;
/* Those with the tag, by id, for the caller to release. */
bool wits_gather(wits_api *api, const char *tag, wits_handles *agents);

/* bodies.c */
bool wits_read_body(wits_api *api, wits_body_desc *whole, const wits_body_desc *given);
wits_body wits_core_body(const wits_body_desc *body);
void wits_set_looks(wits_world *world, uint32_t slot, const wits_body_desc *body);

#endif
