/* What the files behind wits/wits.h share.
 *
 * They decode their arguments and call the core, the same for both kinds of world. What depends on
 * the language of the brains goes through a backend: native/ for C, or src/lua/embed for Lua.
 * A function here that returns false has left a status and a message in the `wits_api`, which may
 * be NULL. So a public function is a series of them, joined by && inside wits_status_of. */
#ifndef WITS_API_API_H
#define WITS_API_API_H

#include "core/world/requests.h"
#include "wits/wits.h"

typedef struct wits_api wits_api;

typedef struct wits_backend {
    bool (*is_busy)(const wits_api *api); /* whether a callback is under way */
    bool (*step)(wits_api *api);
    bool (*flush)(wits_api *api); /* drains the queue; not called while busy */
    bool (*keep)(wits_api *api, const wits_variant *variant, wits_value *value);
    bool (*sweep_names)(wits_api *api);
    bool (*add_name)(wits_api *api, const char *text, wits_name *name);
    bool (*add_tag)(wits_api *api, const char *text, wits_tag *tag);
    bool (*find_machine)(wits_api *api, const char *name, wits_machine **machine);
    /* Follows wits_world_reserve, and delivers the first `enter`. */
    bool (*spawn)(wits_api *api, const wits_spawn_request *request, const wits_field *fields,
                  size_t field_count);
    bool (*despawn)(wits_api *api, uint32_t slot); /* leaves the exits in the queue */
    bool (*hash)(wits_api *api, uint64_t *hash);
    bool (*save)(wits_api *api); /* ends with wits_keep_save */
    void (*destroy)(wits_api *api);
} wits_backend;

/* The engine's pointer for an agent. Scripts despawn agents without telling the API, so the pointer
 * is valid only while the slot still has this id. */
typedef struct wits_agent_data {
    wits_id id;
    void *data;
} wits_agent_data;

enum { WITS_LONGEST_MESSAGE = 1024 };

/* A backend's own struct starts with this. */
struct wits_api {
    const wits_backend *backend;
    wits_world *world;
    wits_allocator allocator;
    void (*on_transition)(const wits_transition *transition);
    void (*on_fault)(const wits_fault *fault);
    void *user;
    WITS_ARRAY(wits_agent_data) agent_data; /* by slot */
    WITS_ARRAY(char) save;                  /* the latest, which the engine borrows */
    struct wits_journal *journal;           /* NULL unless the world is recording */
    uint32_t hint;                          /* for wits_world_slot_from */
    wits_status status;
    char message[WITS_LONGEST_MESSAGE];
};

static inline wits_api *wits_api_of(const wits_world *world) {
    return world ? world->api : NULL;
}

static inline wits_status wits_status_of(const wits_api *api, bool ok) {
    return ok ? WITS_OK : api ? api->status : WITS_INVALID;
}

/* checks.c. `what` names the argument in the message. */
__attribute__((format(printf, 3, 4))) void wits_set_error(wits_api *api, wits_status status,
                                                          const char *format, ...);
#define WITS_REFUSE(...) (wits_set_error(__VA_ARGS__), false)
/* For a call that has no world to leave its message in. */
wits_status wits_status_with_message(const wits_api *api, bool ok, char *message, size_t capacity);
/* Words an error of the core's, and returns false. `type` is the descriptor at fault, or NULL. */
bool wits_report(wits_api *api, const wits_error *error, const char *type);
/* Words a bare status from the core. `limit` follows "past the limit of". */
bool wits_need_ok(wits_api *api, wits_status status, const char *limit);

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
/* Frees unused names and tags, so the caller must not yet hold the number of any. */
bool wits_sweep_names_if_due(wits_api *api);
/* The number of a tag, or WITS_ANYONE for NULL. The second sweeps first. */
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

/* world.c: delivers what is queued, unless a callback is under way. */
bool wits_deliver(wits_api *api);
bool wits_keep_save(wits_api *api, const char *bytes, size_t size);
/* Frees what the struct itself holds. */
void wits_api_release(wits_api *api);

/* agents.c */
void *wits_data_at(const wits_api *api, uint32_t slot);

typedef WITS_ARRAY(wits_handle) wits_handles;
/* Lists the agents with the tag in order of id. The caller releases the list. */
bool wits_list_tagged(wits_api *api, const char *tag, wits_handles *agents);

/* level.c. Of the `api`, this one needs only the world. */
bool wits_replace_walls(wits_api *api, wits_extent extent, const uint8_t *cells);
/* NULL is plain ground. */
bool wits_need_terrain(wits_api *api, const char *name, uint8_t *terrain);
/* wits_level_intern_costs says how long the number lasts. */
bool wits_need_costs(wits_api *api, const wits_terrain_cost *given, size_t count,
                     wits_costs *costs);
/* Fills in the settings' cell size and terrains, for which `terrains` is the storage. */
bool wits_read_terrains(wits_api *api, const wits_world_desc *desc,
                        wits_terrain terrains[WITS_MOST_TERRAINS], wits_level_settings *settings);

/* bodies.c */
/* Reads a descriptor over the settings, which keep whatever the caller's release lacks. */
bool wits_read_body(wits_api *api, wits_body_settings *settings, const wits_body_desc *given);

#endif
