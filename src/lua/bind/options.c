/* Choices among names, and tables of options. The order of lua_next differs between processes, so
 * it never decides which of several mistakes is reported. */
#include <string.h>

#include "core/base/suggestion.h"
#include "lua/bind/arguments.h"

/* The position of the string among the names, or -1. */
static int find_choice(lua_State *L, int index, const char *const *names) {
    if (lua_type(L, index) != LUA_TSTRING) return -1;
    size_t length;
    const char *given = lua_tolstring(L, index, &length);
    for (int i = 0; names[i]; i++)
        if (*names[i] == *given && strcmp(names[i], given) == 0)
            return strlen(given) == length ? i : -1;
    return -1;
}

static const char *push_choices(lua_State *L, const char *const *names) {
    luaL_Buffer buffer;
    luaL_buffinit(L, &buffer);
    for (int i = 0; names[i]; i++) {
        if (i > 0) luaL_addstring(&buffer, names[i + 1] ? ", " : " or ");
        luaL_addstring(&buffer, names[i]);
    }
    luaL_pushresult(&buffer);
    return lua_tostring(L, -1);
}

static _Noreturn void raise_unknown(lua_State *L, int index, const char *what,
                                    const char *const *names) {
    index = lua_absindex(L, index);
    if (lua_type(L, index) != LUA_TSTRING) wits_raise_wrong(L, index, what, push_choices(L, names));
    wits_suggestion suggestion = {.given = lua_tostring(L, index)};
    for (int i = 0; names[i]; i++) wits_suggestion_offer(&suggestion, names[i]);
    const char *unknown = wits_push_unknown(L, what, suggestion.given, suggestion.best);
    if (suggestion.best) wits_raise(L, "%s", unknown);
    wits_raise(L, "%s (try %s)", unknown, push_choices(L, names));
}

int wits_check_choice(lua_State *L, int index, const char *what, const char *const *names) {
    int choice = find_choice(L, index, names);
    if (choice < 0) raise_unknown(L, index, what, names);
    return choice;
}

/* Strings go by their bytes, and before other keys, which go by how a message would show them. */
static bool goes_before(lua_State *L, int key, int other) {
    bool is_string = lua_type(L, key) == LUA_TSTRING;
    if (is_string != (lua_type(L, other) == LUA_TSTRING)) return is_string;
    const char *first = is_string ? lua_tostring(L, key) : wits_push_description(L, key);
    const char *second = is_string ? lua_tostring(L, other) : wits_push_description(L, other);
    bool before = strcmp(first, second) < 0;
    if (!is_string) lua_pop(L, 2);
    return before;
}

void wits_push_first_key(lua_State *L, int table, wits_key_test *test, const void *context) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_pushnil(L);
    int first = lua_gettop(L), key = first + 1;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        if (test(L, key, context) && (lua_isnil(L, first) || goes_before(L, key, first)))
            lua_copy(L, key, first);
}

static bool is_unknown(lua_State *L, int key, const void *names) {
    return find_choice(L, key, names) < 0;
}

/* For the key that lua_next has just given. */
static int check_key(lua_State *L, int table, const char *what, const char *const *names) {
    int choice = find_choice(L, -2, names);
    if (choice >= 0) return choice;
    wits_push_first_key(L, table, is_unknown, names);
    raise_unknown(L, -1, what, names);
}

void wits_check_options(lua_State *L, int index, const char *const *names) {
    if (lua_isnoneornil(L, index)) return;
    wits_check_table(L, index, "options");
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) check_key(L, index, "key", names);
}

uint32_t wits_unpack_options(lua_State *L, int index, const char *what, const char *const *names,
                             int *places) {
    uint32_t given = 0;
    int place = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, index); lua_insert(L, -2)) {
        int key = check_key(L, index, what, names);
        given |= 1U << key;
        places[key] = ++place;
        luaL_checkstack(L, LUA_MINSTACK, NULL);
    }
    return given;
}

double wits_number_option(lua_State *L, int options, const char *key, const wits_range *range,
                          double otherwise) {
    if (lua_isnoneornil(L, options)) return otherwise;
    bool given = lua_getfield(L, options, key) != LUA_TNIL;
    double number = given ? wits_check_number(L, -1, key, range) : otherwise;
    lua_pop(L, 1);
    return number;
}
