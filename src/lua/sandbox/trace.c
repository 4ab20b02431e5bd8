#include "lua/sandbox/trace.h"

#include <lauxlib.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* Finding a level takes time in proportion to it, so a search for Lua frames has to give up. */
enum { DEEPEST_LEVEL = 200 };

int wits_trace_levels(lua_State *L) {
    lua_Debug frame;
    int present = 0;
    int absent = 1;
    while (lua_getstack(L, absent - 1, &frame)) {
        present = absent;
        absent *= 2;
    }
    while (absent - present > 1) {
        int middle = present + (absent - present) / 2;
        if (lua_getstack(L, middle - 1, &frame)) present = middle;
        else absent = middle;
    }
    return present;
}

static void add_place(wits_trace *trace, const lua_Debug *frame, int level) {
    wits_trace_place *place = &trace->places[trace->count++];
    bool has_path = frame->source[0] == '@' && frame->srclen < sizeof place->file;
    (void)snprintf(place->file, sizeof place->file, "%s",
                   has_path ? frame->source + 1 : frame->short_src);
    (void)snprintf(place->function, sizeof place->function, "%s", frame->name ? frame->name : "");
    place->line = frame->currentline;
    place->defined = frame->linedefined;
    place->level = level;
}

void wits_trace_capture(wits_trace *trace, lua_State *L) {
    trace->count = 0;
    trace->thread = L;
    trace->levels = wits_trace_levels(L);
    lua_Debug frame;
    for (int level = 0; level < DEEPEST_LEVEL && lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Sln", &frame);
        if (frame.currentline > 0) add_place(trace, &frame, level);
        if (trace->count == WITS_TRACE_PLACES) break;
    }
}

void wits_trace_trim(wits_trace *trace, int levels) {
    trace->levels -= levels;
    while (trace->count > 0 && trace->places[trace->count - 1].level >= trace->levels)
        trace->count--;
}

void wits_trace_function(wits_trace *trace, lua_State *L, int index) {
    trace->count = 0;
    trace->levels = 1;
    if (!lua_isfunction(L, index) || lua_iscfunction(L, index)) return;
    lua_Debug frame = {0};
    lua_pushvalue(L, index);
    lua_getinfo(L, ">S", &frame);
    frame.currentline = frame.linedefined > 0 ? frame.linedefined : 1;
    add_place(trace, &frame, 0);
}

/* Pushes the folder that the library's own Lua files were loaded from, or "" if none were. */
static const char *push_library_folder(lua_State *L) {
    int top = lua_gettop(L);
    lua_Debug function = {.source = ""};
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    if (lua_getfield(L, -1, "wits.misuse") == LUA_TTABLE &&
        lua_getfield(L, -1, "raise") == LUA_TFUNCTION)
        lua_getinfo(L, ">S", &function);
    lua_settop(L, top);
    const char *slash = strrchr(function.source, '/');
    return lua_pushlstring(L, function.source + 1, slash ? (size_t)(slash - function.source) : 0);
}

static bool is_in(const char *folder, const char *file) {
    return folder[0] != '\0' && strncmp(file, folder, strlen(folder)) == 0;
}

/* Whether `text` starts with "FILE:LINE:", for a Lua file or the file of `place`. */
static bool has_position(const char *text, const wits_trace_place *place) {
    const char *colon = text + strcspn(text, ":\n");
    if (*colon != ':') return false;
    size_t digits = strspn(colon + 1, "0123456789");
    size_t length = (size_t)(colon - text);
    if (digits == 0 || colon[digits + 1] != ':') return false;
    if (length >= 4 && memcmp(colon - 4, ".lua", 4) == 0) return true;
    return strlen(place->file) == length && memcmp(text, place->file, length) == 0;
}

static int call_tostring(lua_State *L) {
    if (lua_isstring(L, 1) || luaL_getmetafield(L, 1, "__tostring") != LUA_TNIL) {
        luaL_tolstring(L, 1, NULL);
        return 1;
    }
    lua_pushliteral(L, "message");
    return lua_istable(L, 1) && lua_rawget(L, 1) == LUA_TSTRING;
}

static const char *push_text(lua_State *L, int index) {
    lua_pushcfunction(L, call_tostring);
    lua_pushvalue(L, index);
    if (lua_pcall(L, 1, 1, 0) == LUA_OK && lua_isstring(L, -1)) return lua_tostring(L, -1);
    lua_pop(L, 1);
    return lua_pushfstring(L, "error raised with a %s value", luaL_typename(L, index));
}

/* Lua cuts a long file name down to "..." and its end. This mends the text on top of the stack. */
static const char *restore_file_name(const wits_trace *trace, lua_State *L, const char *text) {
    if (strncmp(text, "...", 3) != 0) return text;
    size_t kept = strcspn(text + 3, ":");
    for (int i = 0; i < trace->count && kept > 0; i++) {
        const char *file = trace->places[i].file;
        size_t length = strlen(file);
        if (length < kept || memcmp(file + length - kept, text + 3, kept) != 0) continue;
        text = lua_pushfstring(L, "%s%s", file, text + 3 + kept);
        lua_remove(L, -2);
        break;
    }
    return text;
}

static void push_message(const wits_trace *trace, lua_State *L, int index, const char *library) {
    const char *text = restore_file_name(trace, L, push_text(L, index));
    for (int i = 0; i < trace->count; i++) {
        const wits_trace_place *place = &trace->places[i];
        if (is_in(library, place->file)) continue;
        if (has_position(text, place) && !is_in(library, text)) return;
        lua_pushfstring(L, "%s:%d: ", place->file, place->line);
        lua_insert(L, -2);
        lua_concat(L, 2);
        return;
    }
}

static void push_traceback(const wits_trace *trace, lua_State *L, const char *library) {
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    luaL_addstring(&text, "stack traceback:");
    for (int i = 0; i < trace->count; i++) {
        const wits_trace_place *place = &trace->places[i];
        if (is_in(library, place->file)) continue;
        lua_pushfstring(L, "\n\t%s:%d: in ", place->file, place->line);
        luaL_addvalue(&text);
        if (place->defined == 0) lua_pushliteral(L, "main chunk");
        else if (place->function[0]) lua_pushfstring(L, "function '%s'", place->function);
        else lua_pushfstring(L, "function <%s:%d>", place->file, place->defined);
        luaL_addvalue(&text);
    }
    if (trace->count == WITS_TRACE_PLACES) luaL_addstring(&text, "\n\t...");
    luaL_pushresult(&text);
}

void wits_trace_describe(const wits_trace *trace, lua_State *L, int index) {
    index = lua_absindex(L, index);
    const char *library = push_library_folder(L);
    push_message(trace, L, index, library);
    push_traceback(trace, L, library);
    lua_remove(L, -3);
}
