/* Joins a world to its recorder (wits/recording/). */
#ifndef WITS_BIND_RECORDING_H
#define WITS_BIND_RECORDING_H

#include "lua/bind/binding.h"

void wits_call_recorder(lua_State *L, const wits_binding *binding, const char *method);

/* Calls a method of the world's recorder, if it has one. Never raises. */
static inline void wits_tell_recorder(lua_State *L, const wits_binding *binding,
                                      const char *method) {
    if (binding->journal) wits_call_recorder(L, binding, method);
}

#endif
