/* The Lua module `meter`: fine clocks, and a count of what Lua and the core allocate. */
#include <lauxlib.h>
#include <time.h>

static struct {
    lua_Alloc resize;
    void *user;
    lua_Integer allocations, bytes;
} heap;

static void *resize_and_count(void *user, void *block, size_t old_size, size_t new_size) {
    (void)user;
    heap.allocations += new_size > 0;
    heap.bytes += (lua_Integer)new_size - (lua_Integer)(block ? old_size : 0);
    return heap.resize(heap.user, block, old_size, new_size);
}

static int push_time(lua_State *L, clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    lua_pushnumber(L, (double)now.tv_sec + (double)now.tv_nsec * 1e-9);
    return 1;
}

static int thread_clock(lua_State *L) {
    return push_time(L, CLOCK_THREAD_CPUTIME_ID);
}

static int wall_clock(lua_State *L) {
    return push_time(L, CLOCK_MONOTONIC);
}

static int allocations(lua_State *L) {
    lua_pushinteger(L, heap.allocations);
    return 1;
}

static int bytes(lua_State *L) {
    lua_pushinteger(L, heap.bytes);
    return 1;
}

/* A world keeps the allocator that it was made with, so this comes first. */
__attribute__((visibility("default"))) int luaopen_meter(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"thread_clock", thread_clock},
                                         {"wall_clock", wall_clock},
                                         {"allocations", allocations},
                                         {"bytes", bytes},
                                         {NULL, NULL}};
    if (!heap.resize) {
        heap.resize = lua_getallocf(L, &heap.user);
        lua_setallocf(L, resize_and_count, NULL);
    }
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
