#include "host/module_cache.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { LUA_FILE_SEARCHER = 2 }; /* its place in package.searchers */

typedef struct module {
    struct module *next;
    size_t size;
    char *bytecode;
    char name[];
} module;

static module *modules; /* kept until the process ends */

static int count_bytes(lua_State *L, const void *bytes, size_t size, void *total) {
    (void)L, (void)bytes;
    *(size_t *)total += size;
    return 0;
}

static int append_bytes(lua_State *L, const void *bytes, size_t size, void *destination) {
    (void)L;
    module *entry = destination;
    memcpy(entry->bytecode + entry->size, bytes, size);
    entry->size += size;
    return 0;
}

/* The chunk is on top of the stack. Without memory, it is compiled again the next time. */
static void remember(lua_State *L, const char *name) {
    size_t name_size = strlen(name) + 1, size = 0;
    lua_dump(L, count_bytes, &size, false);
    module *entry = malloc(sizeof *entry + name_size + size);
    if (!entry) return;
    *entry = (module){.next = modules, .bytecode = entry->name + name_size};
    memcpy(entry->name, name, name_size);
    lua_dump(L, append_bytes, entry, false);
    modules = entry;
}

/* Its upvalue is Lua's own searcher. */
static int search(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    for (const module *entry = modules; entry; entry = entry->next) {
        if (strcmp(entry->name, name) != 0) continue;
        int status = luaL_loadbufferx(L, entry->bytecode, entry->size, name, "b");
        return status == LUA_OK ? 1 : lua_error(L);
    }
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    if (lua_isfunction(L, -1)) remember(L, name);
    return 1;
}

void wits_use_module_cache(lua_State *L) {
    lua_getglobal(L, LUA_LOADLIBNAME);
    lua_getfield(L, -1, "searchers");
    lua_geti(L, -1, LUA_FILE_SEARCHER);
    lua_pushcclosure(L, search, 1);
    lua_seti(L, -2, LUA_FILE_SEARCHER);
    lua_pop(L, 2);
}
