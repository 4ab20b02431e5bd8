#include "lua/codec/codec.h"

#include "core/nav/walls.h"
#include "lua/base/modules.h"

int luaopen_wits_codec(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"xml", wits_codec_xml},
        {"csv", wits_codec_csv},
        {"base64", wits_codec_base64},
        {"decompress", wits_codec_decompress},
        {"crc32", wits_codec_crc32},
        {"index", wits_codec_index},
        {"paint", wits_codec_paint},
        {"tally", wits_codec_tally},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    lua_pushinteger(L, WITS_WIDEST_MAP);
    lua_setfield(L, -2, "widest_map");
    return 1;
}
