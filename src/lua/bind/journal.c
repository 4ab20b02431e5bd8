/* The module wits.journal: what recording a host, and standing in for one, need of C. */
#include <zlib.h>

#include "api/journal.h"
#include "core/base/os.h"
#include "lua/base/modules.h"
#include "lua/base/table_stamp.h"
#include "lua/base/tables.h"
#include "lua/base/userdata.h"
#include "lua/bind/arguments.h"

#define JOURNAL "wits.journal"

static int new_journal(lua_State *L) {
    wits_journal *journal = lua_newuserdatauv(L, sizeof *journal, 0);
    *journal = (wits_journal){0};
    journal->allocator.resize = lua_getallocf(L, &journal->allocator.user);
    luaL_setmetatable(L, JOURNAL);
    return 1;
}

static int journal_add(lua_State *L) {
    size_t length;
    const char *bytes = luaL_checklstring(L, 2, &length);
    wits_journal_bytes(luaL_checkudata(L, 1, JOURNAL), bytes, length);
    return 0;
}

static int journal_length(lua_State *L) {
    const wits_journal *journal = luaL_checkudata(L, 1, JOURNAL);
    if (journal->failed) wits_raise_no_memory(L);
    lua_pushinteger(L, journal->bytes.count);
    return 1;
}

static int journal_checksum(lua_State *L) {
    const wits_journal *journal = luaL_checkudata(L, 1, JOURNAL);
    uLong before = (uint32_t)luaL_checkinteger(L, 2);
    const Bytef *bytes = (const Bytef *)journal->bytes.items;
    lua_pushinteger(L, (lua_Integer)crc32_z(before, bytes, journal->bytes.count));
    return 1;
}

/* A string of each step's bytes would keep the host's garbage collector busy. */
static int journal_move_to(lua_State *L) {
    wits_journal *journal = luaL_checkudata(L, 1, JOURNAL);
    const luaL_Stream *file = luaL_checkudata(L, 2, LUA_FILEHANDLE);
    luaL_argcheck(L, file->closef, 2, "the file is closed");
    size_t length = journal->bytes.count;
    bool written = fwrite(journal->bytes.items, 1, length, file->f) == length;
    wits_journal_clear(journal);
    return luaL_fileresult(L, written, NULL);
}

static int journal_give_control(lua_State *L) {
    wits_journal *journal = luaL_checkudata(L, 1, JOURNAL);
    journal->host_has_control = lua_toboolean(L, 2);
    return 0;
}

static int journal_close(lua_State *L) {
    wits_journal *journal = luaL_checkudata(L, 1, JOURNAL);
    WITS_RELEASE(&journal->allocator, &journal->bytes);
    journal->failed = true;
    return 0;
}

static int stamp(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_pushinteger(L, wits_table_stamp(L, 1));
    return 1;
}

/* next_changed(tables, stamps, after, last) gives the next position whose table has another stamp,
 * or has been collected. */
static int next_changed(lua_State *L) {
    enum { TABLES = 1, STAMPS, AFTER, LAST };
    luaL_checktype(L, TABLES, LUA_TTABLE);
    luaL_checktype(L, STAMPS, LUA_TTABLE);
    lua_Integer last = luaL_checkinteger(L, LAST);
    for (lua_Integer i = luaL_checkinteger(L, AFTER) + 1;; i++, lua_settop(L, LAST)) {
        i = wits_skip_unchanged(L, TABLES, STAMPS, i);
        if (i > last) return 0;
        lua_rawgeti(L, STAMPS, i);
        if (lua_rawgeti(L, TABLES, i) == LUA_TTABLE &&
            wits_table_stamp(L, -1) == lua_tointeger(L, -2))
            continue;
        lua_pushinteger(L, i);
        return 1;
    }
}

/* A stand-in for one of the host's, with the metatable that is given, if any. */
static int new_userdata(lua_State *L) {
    lua_newuserdatauv(L, 0, 0);
    if (lua_istable(L, 1)) {
        lua_pushvalue(L, 1);
        lua_setmetatable(L, -2);
    }
    return 1;
}

static int address_of(lua_State *L) {
    if (!lua_islightuserdata(L, 1)) return 0;
    lua_pushinteger(L, (lua_Integer)(uintptr_t)lua_touserdata(L, 1));
    return 1;
}

static int pointer_to(lua_State *L) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): nothing follows it */
    lua_pushlightuserdata(L, (void *)(uintptr_t)luaL_checkinteger(L, 1));
    return 1;
}

int luaopen_wits_journal(lua_State *L) {
    static const luaL_Reg METHODS[] = {{"add", journal_add},
                                       {"length", journal_length},
                                       {"checksum", journal_checksum},
                                       {"move_to", journal_move_to},
                                       {"give_control", journal_give_control},
                                       {"__gc", journal_close},
                                       {NULL, NULL}};
    static const luaL_Reg FUNCTIONS[] = {{"new", new_journal},
                                         {"stamp", stamp},
                                         {"next_changed", next_changed},
                                         {"new_userdata", new_userdata},
                                         {"address_of", address_of},
                                         {"pointer_to", pointer_to},
                                         {NULL, NULL}};
    wits_define_type(L, JOURNAL, METHODS);
    luaL_newlib(L, FUNCTIONS);
    char platform[256];
    wits_describe_platform(platform, sizeof platform);
    wits_put_string(L, "platform", platform);
    return 1;
}
