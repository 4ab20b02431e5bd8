/* Joins a world to its recorder (wits/recording/). */
#ifndef WITS_BIND_RECORDING_H
#define WITS_BIND_RECORDING_H

#include "lua/bind/binding.h"

void wits_call_recorder(lua_State *L, const wits_binding *binding, const char *method);

/* What takes a method's place while a world records. Its upvalues are the method, the function that
 * records it, and perhaps a journal, which tells when scripts may go straight to the method. */
int wits_call_recorded_method(lua_State *L);

/* Finds the frame of the running method as its caller named it, past any that record it. */
bool wits_find_method_call(lua_State *L, lua_Debug *call);

/* Calls a method of the world's recorder, if it has one. Never raises. */
static inline void wits_tell_recorder(lua_State *L, const wits_binding *binding,
                                      const char *method) {
    if (binding->journal) wits_call_recorder(L, binding, method);
}

#endif
