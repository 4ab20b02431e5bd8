/* XML text to a tree of tables, by expat. */
#include <expat.h>
#include <limits.h>
#include <string.h>

#include "core/base/memory.h"
#include "lua/codec/codec.h"

/* The open elements lie on the Lua stack, above a table that receives the root. */
typedef struct reader {
    lua_State *L;
    XML_Parser parser;
    wits_allocator heap;
    WITS_ARRAY(char) text; /* since the last tag */
    const char *tag, **attributes;
    lua_Integer depth, deepest;
    bool in_tile_data, in_tile;
    const char *refusal;
    bool raised; /* a Lua error waits on top of the stack */
} reader;

static void refuse(reader *r, const char *why) {
    r->refusal = why;
    XML_StopParser(r->parser, XML_FALSE);
}

/* Runs a step on the innermost element. A Lua error must not jump through expat. */
static void build(reader *r, lua_CFunction step, int results) {
    lua_pushcfunction(r->L, step);
    lua_pushlightuserdata(r->L, r);
    lua_pushvalue(r->L, -3);
    r->raised = lua_pcall(r->L, 2, results, 0) != LUA_OK;
    if (r->raised) refuse(r, "not enough memory");
}

/* expat 2.9 deprecates the older function, and earlier releases lack the newer. */
static lua_Integer current_line(const reader *r) {
#if XML_MAJOR_VERSION * 100 + XML_MINOR_VERSION >= 209
    return (lua_Integer)XML_GetCurrentLineNumber64(r->parser);
#else
    return (lua_Integer)XML_GetCurrentLineNumber(r->parser);
#endif
}

static int add_element(lua_State *L) {
    const reader *r = lua_touserdata(L, 1);
    lua_createtable(L, 0, 4);
    lua_pushstring(L, r->tag);
    lua_setfield(L, -2, "tag");
    lua_pushinteger(L, current_line(r));
    lua_setfield(L, -2, "line");
    lua_createtable(L, 0, XML_GetSpecifiedAttributeCount(r->parser) / 2);
    for (const char **pair = r->attributes; *pair; pair += 2) {
        lua_pushstring(L, pair[1]);
        lua_setfield(L, -2, pair[0]);
    }
    lua_setfield(L, -2, "attributes");
    lua_pushvalue(L, -1);
    lua_rawseti(L, 2, (lua_Integer)lua_rawlen(L, 2) + 1);
    return 1;
}

static int add_text(lua_State *L) {
    const reader *r = lua_touserdata(L, 1);
    if (lua_rawlen(L, 2) > 0) return 0;
    lua_pushlstring(L, r->text.items, r->text.count);
    lua_setfield(L, 2, "text");
    return 0;
}

static void on_text(void *user, const char *text, int length) {
    reader *r = user;
    if (r->refusal || length == 0) return;
    if (!WITS_RESERVE(&r->heap, &r->text, (size_t)r->text.count + (size_t)length)) {
        refuse(r, "not enough memory");
        return;
    }
    memcpy(r->text.items + r->text.count, text, (size_t)length);
    r->text.count += (uint32_t)length;
}

/* A table for each <tile> of a layer would take a hundred times the room. */
static void add_tile_as_text(reader *r, const char **attributes) {
    while (*attributes && strcmp(*attributes, "gid") != 0) attributes += 2;
    const char *gid = *attributes ? attributes[1] : "0";
    on_text(r, gid, (int)strlen(gid));
    on_text(r, ",", 1);
    r->in_tile = true;
}

static void on_start(void *user, const char *tag, const char **attributes) {
    reader *r = user;
    if (r->refusal) return;
    if (r->in_tile) {
        refuse(r, "a layer's <tile> holds another element");
    } else if (r->in_tile_data && strcmp(tag, "tile") == 0) {
        add_tile_as_text(r, attributes);
    } else if (++r->depth > r->deepest) {
        refuse(r, "the nesting is too deep");
    } else {
        r->in_tile_data = strcmp(tag, "data") == 0 || strcmp(tag, "chunk") == 0;
        r->tag = tag, r->attributes = attributes;
        r->text.count = 0;
        build(r, add_element, 1);
    }
}

static void on_end(void *user, const char *tag) {
    (void)tag;
    reader *r = user;
    if (r->refusal) return;
    if (r->in_tile) {
        r->in_tile = false;
        return;
    }
    if (r->text.count > 0) build(r, add_text, 0);
    if (r->raised) return;
    lua_pop(r->L, 1);
    r->depth--;
    r->text.count = 0;
    r->in_tile_data = false;
}

/* Entities and default attributes could make a small file grow without bound. */
static void on_doctype(void *user, const char *name, const char *system_id, const char *public_id,
                       int has_declarations) {
    (void)name, (void)system_id, (void)public_id;
    if (has_declarations) refuse(user, "a DOCTYPE may not declare entities or anything else");
}

int wits_codec_xml(lua_State *L) {
    size_t length;
    const char *text = luaL_checklstring(L, 1, &length);
    reader r = {.L = L, .heap = wits_system_allocator(), .deepest = luaL_checkinteger(L, 2)};
    luaL_argcheck(L, length <= INT_MAX, 1, "too long");
    luaL_checkstack(L, (int)r.deepest + LUA_MINSTACK, NULL);
    lua_newtable(L);

    r.parser = XML_ParserCreate(NULL);
    if (!r.parser) return wits_codec_refuse(L, "not enough memory");
    XML_SetUserData(r.parser, &r);
    XML_SetElementHandler(r.parser, on_start, on_end);
    XML_SetCharacterDataHandler(r.parser, on_text);
    XML_SetStartDoctypeDeclHandler(r.parser, on_doctype);
    if (XML_Parse(r.parser, text, (int)length, XML_TRUE) != XML_STATUS_OK && !r.refusal)
        r.refusal = XML_ErrorString(XML_GetErrorCode(r.parser));
    lua_Integer line = current_line(&r);
    XML_ParserFree(r.parser);
    WITS_RELEASE(&r.heap, &r.text);

    if (r.raised) return lua_error(L);
    if (!r.refusal) {
        lua_rawgeti(L, -1, 1);
        return 1;
    }
    wits_codec_refuse(L, r.refusal);
    lua_pushinteger(L, line);
    return 3;
}
