/* A claim as scripts hold it. */
#ifndef WITS_BIND_CLAIMS_H
#define WITS_BIND_CLAIMS_H

#include "lua/bind/binding.h"

/* Pushes one that has ended, for the caller to give an id. */
wits_claim_id *wits_push_claim(lua_State *L);

#endif
