/* The parts of reading a map that need a C library or touch every cell. Each function finishes in
 * one call and holds nothing afterwards. src/types/codec.lua describes them. */
#ifndef WITS_CODEC_CODEC_H
#define WITS_CODEC_CODEC_H

#include <lauxlib.h>
#include <lua.h>

/* A tile's number and flips, as Tiled packs them: four bytes, the lowest first. */
enum { WITS_GID_SIZE = 4 };

int wits_codec_xml(lua_State *L);
int wits_codec_csv(lua_State *L);
int wits_codec_base64(lua_State *L);
int wits_codec_decompress(lua_State *L);
int wits_codec_crc32(lua_State *L);
int wits_codec_index(lua_State *L);
int wits_codec_tally(lua_State *L);
int wits_codec_paint(lua_State *L);

static inline int wits_codec_refuse(lua_State *L, const char *why) {
    luaL_pushfail(L);
    lua_pushstring(L, why);
    return 2;
}

#endif
