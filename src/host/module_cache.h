/* Every run loads the same modules of the library, and compiling them is most of what it costs to
 * start one. So a process compiles each once, and later runs load the bytecode. */
#ifndef WITS_HOST_MODULE_CACHE_H
#define WITS_HOST_MODULE_CACHE_H

#include <lua.h>

/* Has `require` use the cache. All such states must have one `package.path`, and one thread. */
void wits_use_module_cache(lua_State *L);

#endif
