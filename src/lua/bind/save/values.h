/* Scripts' values in a saved game. docs/save-format.md describes the bytes.
 *
 * Values are a graph, which takes two sections. One lists the objects in order of creation, so that
 * a reader makes them in that order and `pairs` visits them as it did. The other has the root and
 * what each object holds. Neither direction recurses.
 *
 * An *external* is an object that the Lua half describes (wits/save/): one that belongs to the
 * scripts or the map, or a handle that is written in Lua. Here it is only a number and a value. */
#ifndef WITS_BIND_SAVE_VALUES_H
#define WITS_BIND_SAVE_VALUES_H

#include "core/world/save.h"
#include "lua/bind/address_map.h"
#include "lua/bind/binding.h"

/* How a value starts. From WITS_CODE_REFERENCE on, even codes are strings and odd ones objects. */
enum {
    WITS_CODE_NIL,
    WITS_CODE_FALSE,
    WITS_CODE_TRUE,
    WITS_CODE_INTEGER,
    WITS_CODE_FLOAT,
    WITS_CODE_NEW_STRING,
    WITS_CODE_REFERENCE
};

/* These numbers are in saves, so a new kind goes at the end. */
typedef enum wits_object_kind {
    WITS_OBJECT_TABLE,
    WITS_OBJECT_AGENT,
    WITS_OBJECT_DESPAWNED_AGENT,
    WITS_OBJECT_TIMER,
    WITS_OBJECT_CLAIM,
    WITS_OBJECT_DISTANCES,
    WITS_OBJECT_EXTERNAL,
    WITS_OBJECT_KINDS
} wits_object_kind;

typedef struct wits_saved_object {
    uint32_t number; /* from 1, in the order in which the fields' section has them */
    wits_object_kind kind;
    uint32_t items, fields; /* of a table or an agent: the keys from 1 to `#`, and the others */
    uint64_t id;      /* an agent's, the serial of a timer or claim, or an external's number */
    uint64_t address; /* what `tostring` has shown for it, or 0 */
} wits_saved_object;

typedef struct wits_value_sections {
    const char *objects, *fields;
    const char *key_orders; /* a private section, or NULL to do without */
    bool has_agents;        /* every one, whether or not the root leads to it */
} wits_value_sections;

/* A save that is being written or read. It is a userdata, so an error cannot leak it. */
typedef struct wits_lua_save {
    wits_save core;
    wits_allocator allocator;
    wits_binding *binding; /* NULL where only plain data may occur */
    WITS_ARRAY(wits_saved_object) objects;
    /* When writing. */
    wits_address_map numbers;    /* of the objects */
    WITS_ARRAY(uint64_t) ranked; /* for each, its rank in the order of creation above its number */
    WITS_ARRAY(struct wits_key) keys; /* of the table being written */
} wits_lua_save;

/* Writes or reads an object's entry in the list, after that of the object numbered `previous`. */
void wits_archive_object(wits_archive *archive, wits_saved_object *object, uint32_t previous);

/* Writes the value at `root`. `policy` is where the stack has the table that `wits.SavePolicy`
 * describes. Returns false, and pushes the object, if it meets one that cannot be saved. */
bool wits_write_values(lua_State *L, wits_lua_save *save, wits_value_sections sections, int root,
                       int policy);

/* Pushes the root, and the objects in a list that matches `save->objects`. `links` is where the
 * stack has the table that `wits.SaveLinks` describes. Agents are not in the world yet, and timers
 * and claims have only their serials. Failures are left in the archive. */
void wits_read_values(lua_State *L, wits_lua_save *save, wits_value_sections sections, int links);

#endif
