/* The Lua modules that open a window and draw shapes, pictures and text. */
#ifndef WITS_GFX_GFX_H
#define WITS_GFX_GFX_H

#include <lauxlib.h>

#include "gfx/raster.h"
#include "lua/base/userdata.h"

struct SDL_Surface;

int wits_open_image(lua_State *L);
int wits_open_bidi(lua_State *L);
int wits_open_font(lua_State *L);
int wits_open_window(lua_State *L);

wits_image *wits_check_image(lua_State *L, int index);

/* Pushes a copy as an image and frees the surface. For NULL it is wits_push_sdl_failure. */
int wits_push_surface(lua_State *L, struct SDL_Surface *surface);

/* Pushes nil and SDL's last error, and returns 2. */
int wits_push_sdl_failure(lua_State *L);

#endif
