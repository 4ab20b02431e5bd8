/* Reads what a plan's `facts` function returned. */
#include "lua/bind/callbacks.h"

enum { DECODED = 2, FACTS, NAMES, NAME, VALUE };

static int decode_facts(lua_State *L) {
    wits_situation *situation = lua_touserdata(L, DECODED);
    *situation = 0;
    if (!lua_istable(L, FACTS)) {
        lua_pushfstring(L, "facts must return a table, not %s", wits_push_description(L, FACTS));
        return 1;
    }
    for (int i = 0; i < WITS_MOST_FACTS && lua_rawgeti(L, NAMES, i + 1) != LUA_TNIL; i++) {
        lua_pushvalue(L, NAME);
        if (lua_gettable(L, FACTS) == LUA_TNUMBER) { /* a count of 0 would pass for true */
            lua_pushfstring(L, "the fact '%s' must be true or false, not %s", lua_tostring(L, NAME),
                            wits_push_description(L, VALUE));
            return 1;
        }
        *situation |= (wits_situation)lua_toboolean(L, VALUE) << i;
        lua_settop(L, NAMES);
    }
    return 0;
}

bool wits_read_facts(wits_binding *binding, const wits_call *call, wits_reply *reply) {
    return wits_decode_result(binding, call, decode_facts, &reply->facts);
}
