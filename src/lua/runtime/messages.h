/* Turns Lua values into the items of a message, and back. Both directions raise. */
#ifndef WITS_RUNTIME_MESSAGES_H
#define WITS_RUNTIME_MESSAGES_H

#include "lua/embed/embed.h"
#include "wits/runtime.h"

struct wits_runtime {
    lua_State *L;
    wits_allocator allocator;
    wits_world *world;
    wits_host *host;
    WITS_ARRAY(wits_item) items; /* of the latest message to the host */
    lua_State *anchor;           /* a thread whose stack holds that message's values */
    uint32_t last_handle;
    int answers;  /* under way */
    bool is_shut; /* to finalizers that would call the host: a message is half done, or it closes */

    /* References into the registry. The tables are those of wits/runtime.lua. */
    int requests, handles, host_values, host_metatable;
};

/* What becomes of a table that has no metatable. */
typedef enum wits_table_mode {
    WITS_TABLES_BY_HANDLE,
    WITS_TABLES_COPIED,
    WITS_TABLES_COPIED_WITH_HANDLES
} wits_table_mode;

static inline wits_runtime *wits_runtime_of(lua_State *L) {
    return *(wits_runtime **)lua_getextraspace(L);
}

/* Pops the whole stack into a message, which lasts until the next is written. */
wits_message wits_write_message(lua_State *L, wits_table_mode mode);
/* Pushes the values, and gives their number. */
int wits_read_message(lua_State *L, const wits_message *message);

/* runtime.c: ask(request, ...) gives the host's reply. */
int wits_ask_host(lua_State *L);

#endif
