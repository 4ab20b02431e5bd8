/* wits.gfx.font: the desktop finds a face, and SDL_ttf draws with it. */
#include <SDL_ttf.h>

#include "gfx/desktop.h"
#include "gfx/gfx.h"

#define FONT "wits.font"

typedef struct font {
    TTF_Font *face;
    int size;
} font;

static int font_find(lua_State *L) {
    static const char *const FACES[] = {"sans", "bold", "mono", NULL};
    wits_face face = (wits_face)luaL_checkoption(L, 1, NULL, FACES);
    return wits_push_font_file(L, face, (uint32_t)luaL_optinteger(L, 2, 0));
}

static int font_open(lua_State *L) {
    const char *file = luaL_checkstring(L, 1);
    long index = (long)luaL_checkinteger(L, 2);
    font *self = lua_newuserdatauv(L, sizeof *self, 0);
    *self = (font){.size = 12};
    luaL_setmetatable(L, FONT);
    if (TTF_WasInit() || TTF_Init() == 0) self->face = TTF_OpenFontIndex(file, self->size, index);
    if (!self->face) return wits_push_sdl_failure(L);
    TTF_SetFontHinting(self->face, TTF_HINTING_LIGHT_SUBPIXEL);
    return 1;
}

static int font_close(lua_State *L) {
    font *self = luaL_checkudata(L, 1, FONT);
    TTF_CloseFont(self->face);
    self->face = NULL;
    return 0;
}

static int font_has(lua_State *L) {
    const font *self = luaL_checkudata(L, 1, FONT);
    lua_pushboolean(L, TTF_GlyphIsProvided32(self->face, (Uint32)luaL_checkinteger(L, 2)));
    return 1;
}

/* One face serves every size, so that animated text cannot use up file handles. */
static TTF_Font *check_sized_face(lua_State *L) {
    font *self = luaL_checkudata(L, 1, FONT);
    int size = (int)luaL_checkinteger(L, 3);
    if (size != self->size && TTF_SetFontSize(self->face, size) == 0) self->size = size;
    return self->face;
}

static int font_render(lua_State *L) {
    TTF_Font *face = check_sized_face(L);
    TTF_SetFontScriptName(face, luaL_checkstring(L, 4));
    TTF_SetFontDirection(face, lua_toboolean(L, 5) ? TTF_DIRECTION_RTL : TTF_DIRECTION_LTR);
    SDL_Color white = {255, 255, 255, 255};
    if (wits_push_surface(L, TTF_RenderUTF8_Blended(face, luaL_checkstring(L, 2), white)) > 1)
        return 2;
    lua_pushinteger(L, TTF_FontAscent(face));
    return 2;
}

int wits_open_font(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"has", font_has}, {"render", font_render}, {"__gc", font_close}, {NULL, NULL}};
    static const luaL_Reg functions[] = {{"find", font_find}, {"open", font_open}, {NULL, NULL}};
    wits_define_type(L, FONT, methods);
    luaL_newlib(L, functions);
    return 1;
}
