/* A layer's data, from each of Tiled's encodings to packed tile numbers. */
#define ZLIB_CONST

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "lua/codec/codec.h"

static const char TOO_MANY[] = "there are more tiles than its size allows";

static bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static int refuse_at(lua_State *L, const char *why, const char *text, const char *fault) {
    lua_Integer lines = 0;
    for (; text < fault; text++) lines += *text == '\n';
    wits_codec_refuse(L, why);
    lua_pushinteger(L, lines);
    return 3;
}

static size_t check_size(lua_State *L, int index) {
    lua_Integer size = luaL_checkinteger(L, index);
    luaL_argcheck(L, size >= 0 && size <= INT32_MAX, index, "out of range");
    return (size_t)size;
}

int wits_codec_csv(lua_State *L) {
    size_t length, size = 0, most = check_size(L, 2);
    const char *text = luaL_checklstring(L, 1, &length), *end = text + length;
    luaL_Buffer buffer;
    char *gids = luaL_buffinitsize(L, &buffer, most);
    for (const char *next = text; next < end;) {
        if (is_space(*next)) {
            next++;
            continue;
        }
        uint64_t number = is_digit(*next) ? 0 : UINT64_MAX;
        while (is_digit(*next) && number <= UINT32_MAX) number = number * 10 + (*next++ & 15);
        if (number > UINT32_MAX) return refuse_at(L, "a tile's number is not valid", text, next);
        if (size + WITS_GID_SIZE > most) return refuse_at(L, TOO_MANY, text, next);
        memcpy(gids + size, &(uint32_t){(uint32_t)number}, WITS_GID_SIZE);
        size += WITS_GID_SIZE;
        while (is_space(*next)) next++;
        next += *next == ',';
    }
    luaL_pushresultsize(&buffer, size);
    return 1;
}

int wits_codec_base64(lua_State *L) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t ranks[UINT8_MAX + 1] = {0};
    for (uint8_t i = 0; digits[i]; i++) ranks[(uint8_t)digits[i]] = i + 1;

    size_t length, size = 0;
    const char *text = luaL_checklstring(L, 1, &length);
    luaL_Buffer buffer;
    char *bytes = luaL_buffinitsize(L, &buffer, length / 4 * 3 + 2);
    uint32_t bits = 0, bit_count = 0;
    for (const char *next = text; next < text + length; next++) {
        uint32_t rank = ranks[(uint8_t)*next];
        if (!rank && (is_space(*next) || *next == '=')) continue;
        if (!rank) return refuse_at(L, "the data is not base64", text, next);
        bits = bits << 6 | (rank - 1);
        bit_count += 6;
        if (bit_count >= 8) bytes[size++] = (char)(bits >> (bit_count -= 8));
    }
    luaL_pushresultsize(&buffer, size);
    return 1;
}

/* Each gives NULL and the size that it wrote, or a reason. */
typedef const char *decompressor(const char *packed, size_t length, char *bytes, size_t *size);

static const char *from_deflate(const char *packed, size_t length, char *bytes, size_t *size) {
    enum { ZLIB_OR_GZIP = 32 };
    z_stream stream = {.avail_in = (uInt)length, .avail_out = (uInt)*size};
    stream.next_in = (const Bytef *)packed;
    stream.next_out = (Bytef *)bytes;
    if (inflateInit2(&stream, MAX_WBITS + ZLIB_OR_GZIP) != Z_OK) return "not enough memory";
    int status = inflate(&stream, Z_FINISH);
    *size = stream.total_out;
    inflateEnd(&stream);
    if (status == Z_STREAM_END) return NULL;
    if (status == Z_BUF_ERROR && stream.avail_in > 0) return TOO_MANY;
    return "the compressed data is cut short or corrupt";
}

static const char *from_zstd(const char *packed, size_t length, char *bytes, size_t *size) {
    *size = ZSTD_decompress(bytes, *size, packed, length);
    if (!ZSTD_isError(*size)) return NULL;
    if (ZSTD_getErrorCode(*size) == ZSTD_error_dstSize_tooSmall) return TOO_MANY;
    return "the compressed data is cut short or corrupt";
}

int wits_codec_decompress(lua_State *L) {
    static const char *const names[] = {"zlib", "gzip", "zstd", NULL};
    static decompressor *const methods[] = {from_deflate, from_deflate, from_zstd};
    size_t length, size = check_size(L, 3);
    const char *packed = luaL_checklstring(L, 1, &length);
    decompressor *method = methods[luaL_checkoption(L, 2, NULL, names)];
    luaL_Buffer buffer;
    char *bytes = luaL_buffinitsize(L, &buffer, size);
    const char *refusal = method(packed, length, bytes, &size);
    if (refusal) return wits_codec_refuse(L, refusal);
    luaL_pushresultsize(&buffer, size);
    return 1;
}

int wits_codec_crc32(lua_State *L) {
    size_t length;
    const char *bytes = luaL_checklstring(L, 1, &length);
    uLong before = (uint32_t)luaL_checkinteger(L, 2);
    lua_pushinteger(L, (lua_Integer)crc32_z(before, (const Bytef *)bytes, length));
    return 1;
}
