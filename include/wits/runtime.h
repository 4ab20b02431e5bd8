/* libwits-runtime: scenes for a host that has no Lua 5.4, such as LuaJIT, C# or Python.
 *
 * The library carries its own Lua, and exports only names that start with wits_. A runtime is one
 * Lua state with one scene. The host and the scene ask things of each other by messages, which are
 * lists of Lua values. docs/love.md lists the requests. Use a runtime on one thread at a time. */
#ifndef WITS_RUNTIME_H
#define WITS_RUNTIME_H

#include "lua.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wits_runtime wits_runtime;

typedef enum wits_item_type {
    WITS_ITEM_NIL,
    WITS_ITEM_FALSE,
    WITS_ITEM_TRUE,
    WITS_ITEM_INTEGER, /* `integer`; the runtime also gives it as `number` */
    WITS_ITEM_NUMBER,  /* `number` */
    WITS_ITEM_STRING,  /* `size` bytes at `text` */
    /* A copy of a table: `size` pairs of a key and a value follow. In the arguments of a host's
     * function, `handle` is that of the original. */
    WITS_ITEM_TABLE,
    WITS_ITEM_SAME_TABLE, /* the message's earlier table, whose item has the index `size` */
    /* The scene's values, by `handle`. Each keeps its handle until the host releases it. */
    WITS_ITEM_WORLD,
    WITS_ITEM_AGENT, /* the runtime also gives its id as `integer` */
    WITS_ITEM_FUNCTION,
    WITS_ITEM_OBJECT,
    /* The host's values, by a `handle` of its own choosing. */
    WITS_ITEM_HOST_FUNCTION,
    WITS_ITEM_HOST_OBJECT
} wits_item_type;

typedef struct wits_item {
    int32_t type; /* a wits_item_type */
    uint32_t handle;
    uint32_t size;
    int64_t integer;
    double number;
    const char *text;
} wits_item;

/* One from the runtime lasts until the host next calls the library. Its items may be sent back, as
 * a reply or as the arguments of that next request. */
typedef struct wits_message {
    const wits_item *items;
    size_t count;
} wits_message;

/* Where the scene leaves its requests for the host. The host keeps it until the runtime closes. */
typedef struct wits_host {
    /* Reads the request and, last of all, sets `reply`, whose items must outlast the return. With
     * false, the reply is an error for the script. It may make requests itself, but not throw or
     * jump out. */
    bool (*answer)(struct wits_host *host);
    void *user;
    const char *request;
    wits_message arguments, reply;
} wits_host;

/* NULL if there is no memory. `host` may be NULL if it offers no values of its own. */
WITS_API wits_runtime *wits_runtime_open(wits_host *host);
/* Destroys the world too, and completes its recording. Refused during an answer. */
WITS_API wits_status wits_runtime_close(wits_runtime *runtime);
/* With WITS_LUA_ERROR, the reply is the error. */
WITS_API wits_status wits_runtime_request(wits_runtime *runtime, const char *request,
                                          const wits_message *arguments, wits_message *reply);
/* The world of the request "load", for the calls of wits/wits.h; else NULL. */
WITS_API wits_world *wits_runtime_world(const wits_runtime *runtime);

#ifdef __cplusplus
}
#endif

#endif
