/* wits.gfx.image: pictures in memory, and drawing on them in points. */
#include <SDL_image.h>
#include <errno.h>
#include <math.h>
#include <string.h>

#include "gfx/gfx.h"

#define IMAGE "wits.image"

enum { LONGEST_SIDE = 16384, MOST_LOADED_PIXELS = 8192 * 8192 };

static void define_images(lua_State *L);

wits_image *wits_check_image(lua_State *L, int index) {
    return luaL_checkudata(L, index, IMAGE);
}

static size_t byte_count(const wits_image *image) {
    return (size_t)image->width * (size_t)image->height * sizeof *image->pixels;
}

static void unclip(wits_image *image) {
    image->clip.left = image->clip.top = 0;
    image->clip.right = image->width;
    image->clip.bottom = image->height;
}

/* The pixels are part of the userdata, so the collector knows what an image costs. */
static wits_image *push_image(lua_State *L, int width, int height, double density) {
    wits_image header = {.width = width, .height = height, .density = density};
    wits_image *image = lua_newuserdatauv(L, sizeof header + byte_count(&header), 0);
    *image = header;
    unclip(image);
    define_images(L);
    luaL_setmetatable(L, IMAGE);
    return image;
}

int wits_push_sdl_failure(lua_State *L) {
    lua_pushnil(L);
    lua_pushstring(L, SDL_GetError());
    return 2;
}

int wits_push_surface(lua_State *L, SDL_Surface *surface) {
    SDL_Surface *plain = NULL;
    if (surface && (surface->w < 1 || surface->h < 1)) SDL_SetError("the picture is empty");
    else if (surface) plain = SDL_ConvertSurfaceFormat(surface, SDL_PIXELFORMAT_ARGB8888, 0);
    bool is_short = surface && !plain && errno == ENOMEM;
    SDL_FreeSurface(surface);
    if (is_short) return luaL_error(L, "not enough memory");
    if (!plain) return wits_push_sdl_failure(L);
    wits_image *image = push_image(L, plain->w, plain->h, 1);
    SDL_ConvertPixels(plain->w, plain->h, SDL_PIXELFORMAT_ARGB8888, plain->pixels, plain->pitch,
                      SDL_PIXELFORMAT_ARGB8888, image->pixels, plain->w * 4);
    SDL_FreeSurface(plain);
    return 1;
}

static int image_new(lua_State *L) {
    wits_image *image = push_image(L, (int)wits_between(luaL_checknumber(L, 1), 1, LONGEST_SIDE),
                                   (int)wits_between(luaL_checknumber(L, 2), 1, LONGEST_SIDE),
                                   luaL_optnumber(L, 3, 1));
    memset(image->pixels, 0, byte_count(image));
    return 1;
}

static bool is_too_large(uint64_t width, uint64_t height) {
    if (width * height <= MOST_LOADED_PIXELS) return false;
    SDL_SetError("the picture has more than the limit of %d pixels", MOST_LOADED_PIXELS);
    return true;
}

/* A small PNG can unpack to gigabytes, and SDL_image tells a size only after unpacking. */
static bool is_too_large_png(const char *path) {
    enum { SIZE_OFFSET = 16 };
    SDL_RWops *file = SDL_RWFromFile(path, "rb");
    if (!file) return false;
    bool is_png = IMG_isPNG(file) && SDL_RWseek(file, SIZE_OFFSET, RW_SEEK_SET) == SIZE_OFFSET;
    uint32_t width = SDL_ReadBE32(file), height = SDL_ReadBE32(file);
    SDL_RWclose(file);
    return is_png && is_too_large(width, height);
}

static SDL_Surface *load_surface(const char *path) {
    SDL_Surface *surface = is_too_large_png(path) ? NULL : IMG_Load(path);
    if (!surface || !is_too_large((uint64_t)surface->w, (uint64_t)surface->h)) return surface;
    SDL_FreeSurface(surface);
    return NULL;
}

static int image_load(lua_State *L) {
    lua_Integer clear = luaL_optinteger(L, 2, -1);
    errno = 0;
    SDL_Surface *surface = load_surface(luaL_checkstring(L, 1));
    if (!surface && errno == ENOMEM) return luaL_error(L, "not enough memory");
    if (surface && clear >= 0) {
        SDL_SetColorKey(surface, SDL_TRUE,
                        SDL_MapRGB(surface->format, (Uint8)(clear >> 24), (Uint8)(clear >> 16),
                                   (Uint8)(clear >> 8)));
    }
    return wits_push_surface(L, surface);
}

static int image_save(lua_State *L) {
    wits_image *image = wits_check_image(L, 1);
    const char *path = luaL_checkstring(L, 2);
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormatFrom(
        image->pixels, image->width, image->height, 32, image->width * 4, SDL_PIXELFORMAT_ARGB8888);
    /* On Windows, SDL itself would not open a draft that its maker still has open. */
    FILE *stream = surface ? fopen(path, "wb") : NULL;
    SDL_RWops *file = stream ? SDL_RWFromFP(stream, SDL_TRUE) : NULL;
    if (file) errno = 0;
    bool saved = file && IMG_SavePNG_RW(surface, file, false) == 0;
    /* SDL_image reports success, having written nothing, when its encoder runs out of memory. */
    if (errno == ENOMEM) saved = false;
    if (file && SDL_RWclose(file) != 0) saved = false;
    if (!saved && errno) SDL_SetError("%s", strerror(errno));
    SDL_FreeSurface(surface);
    if (!saved) return wits_push_sdl_failure(L);
    lua_pushboolean(L, true);
    return 1;
}

static wits_rgba check_color(lua_State *L, int index) {
    return (wits_rgba)luaL_checkinteger(L, index);
}

static wits_point check_point(lua_State *L, int index, double scale) {
    return (wits_point){luaL_checknumber(L, index) * scale, luaL_checknumber(L, index + 1) * scale};
}

static wits_area check_area(lua_State *L, int index, double scale) {
    wits_point corner = check_point(L, index, scale), size = check_point(L, index + 2, scale);
    return (wits_area){corner.x, corner.y, size.x, size.y};
}

static int image_size(lua_State *L) {
    const wits_image *image = wits_check_image(L, 1);
    lua_pushnumber(L, image->width / image->density);
    lua_pushnumber(L, image->height / image->density);
    lua_pushnumber(L, image->density);
    return 3;
}

static int image_pixel(lua_State *L) {
    wits_image *image = wits_check_image(L, 1);
    wits_point at = check_point(L, 2, image->density);
    const uint32_t *row = wits_pixel_row(image, (int)wits_between(at.y, 0, image->height - 1));
    uint32_t pixel = row[(int)wits_between(at.x, 0, image->width - 1)];
    lua_pushinteger(L, pixel << 8 | pixel >> 24);
    return 1;
}

static int image_clip(lua_State *L) {
    wits_image *image = wits_check_image(L, 1);
    unclip(image);
    if (lua_isnoneornil(L, 2)) return 0;
    wits_area box = check_area(L, 2, image->density);
    image->clip.left = wits_column_at(image, round(box.x));
    image->clip.top = wits_row_at(image, round(box.y));
    image->clip.right = wits_column_at(image, round(box.x + box.width));
    image->clip.bottom = wits_row_at(image, round(box.y + box.height));
    return 0;
}

static int image_copy(lua_State *L) {
    wits_image *image = wits_check_image(L, 1);
    wits_image *source = wits_check_image(L, 2);
    luaL_argcheck(L, source != image, 2, "the same image");
    double x = (double)luaL_optinteger(L, 3, 0), y = (double)luaL_optinteger(L, 4, 0);
    int left = wits_column_at(image, x), right = wits_column_at(image, x + source->width);
    int bottom = wits_row_at(image, y + source->height);
    for (int row = wits_row_at(image, y); row < bottom && left < right; row++) {
        memcpy(wits_pixel_row(image, row) + left,
               wits_pixel_row(source, (int)(row - y)) + (int)(left - x),
               (size_t)(right - left) * sizeof *image->pixels);
    }
    return 0;
}

static int image_box(lua_State *L) {
    wits_image *image = wits_check_image(L, 1);
    wits_draw_box(image, check_area(L, 2, image->density), luaL_optnumber(L, 7, 0) * image->density,
                  check_color(L, 6));
    return 0;
}

static int image_circle(lua_State *L) {
    wits_image *image = wits_check_image(L, 1);
    double radius = luaL_checknumber(L, 4) * image->density;
    double half_width = luaL_optnumber(L, 6, 0) * image->density / 2;
    wits_draw_ring(image, check_point(L, 2, image->density),
                   half_width > 0 ? radius - half_width : 0, radius + half_width,
                   check_color(L, 5));
    return 0;
}

static int image_line(lua_State *L) {
    wits_image *image = wits_check_image(L, 1);
    wits_draw_line(image, check_point(L, 2, image->density), check_point(L, 4, image->density),
                   luaL_optnumber(L, 7, 1) * image->density, check_color(L, 6));
    return 0;
}

static int image_polygon(lua_State *L) {
    wits_image *image = wits_check_image(L, 1);
    luaL_checktype(L, 2, LUA_TTABLE);
    wits_rgba color = check_color(L, 3);
    size_t count = lua_rawlen(L, 2) / 2;
    wits_point *points = lua_newuserdatauv(L, count * sizeof *points, 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 2, (lua_Integer)i * 2 + 1);
        lua_rawgeti(L, 2, (lua_Integer)i * 2 + 2);
        points[i] = check_point(L, -2, image->density);
        lua_pop(L, 2);
    }
    return wits_draw_polygon(image, points, count, color) ? 0 : luaL_error(L, "not enough memory");
}

static int image_image(lua_State *L) {
    wits_image *image = wits_check_image(L, 1);
    const wits_image *source = wits_check_image(L, 2);
    wits_area whole = {0, 0, source->width, source->height};
    wits_sprite sprite = {.image = source,
                          .tint = check_color(L, 7),
                          .part = lua_isnoneornil(L, 8) ? whole : check_area(L, 8, 1),
                          .angle = luaL_optnumber(L, 12, 0),
                          .flip_x = lua_toboolean(L, 13),
                          .flip_y = lua_toboolean(L, 14)};
    wits_draw_sprite(image, check_area(L, 3, image->density), &sprite);
    return 0;
}

static int image_cells(lua_State *L) {
    wits_image *image = wits_check_image(L, 1);
    size_t size;
    const char *cells = luaL_checklstring(L, 2, &size);
    lua_Integer columns = luaL_checkinteger(L, 3);
    luaL_argcheck(L, columns > 0 && (size_t)columns <= size && size <= INT_MAX, 3, "no such grid");
    luaL_checktype(L, 8, LUA_TTABLE);
    wits_rgba palette[256];
    for (int value = 0; value < 256; value++) {
        lua_rawgeti(L, 8, value);
        palette[value] = (wits_rgba)lua_tointeger(L, -1);
        lua_pop(L, 1);
    }
    wits_draw_cells(image, check_area(L, 4, image->density), (const uint8_t *)cells, (int)columns,
                    (int)size / (int)columns, palette);
    return 0;
}

/* Fonts make images too, perhaps before this module is opened. */
static void define_images(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"size", image_size},     {"pixel", image_pixel}, {"save", image_save},
        {"clip", image_clip},     {"copy", image_copy},   {"box", image_box},
        {"circle", image_circle}, {"line", image_line},   {"polygon", image_polygon},
        {"image", image_image},   {"cells", image_cells}, {NULL, NULL}};
    wits_define_type(L, IMAGE, methods);
}

int wits_open_image(lua_State *L) {
    static const luaL_Reg functions[] = {{"new", image_new}, {"load", image_load}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
