/* wits.gfx.window: shows an image, and reports keys and the pointer. */
#include <SDL.h>
#include <math.h>

#include "gfx/desktop.h"
#include "gfx/gfx.h"
#include "gfx/keys.h"

#define WINDOW "wits.window"

static bool driver_is(const char *name) {
    return SDL_strcmp(SDL_GetCurrentVideoDriver(), name) == 0;
}

/* With no display SDL falls back on a driver that shows nothing, which only its user may ask for.
 */
static bool start_video(void) {
    bool chosen = SDL_getenv("SDL_VIDEODRIVER") != NULL;
    if (!chosen && !wits_has_desktop()) return false;
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    /* sdl2-compat would hide a Wayland desktop's scale, and so shrink the window. */
    SDL_SetHintWithPriority("SDL_VIDEO_WAYLAND_SCALE_TO_DISPLAY", "0", SDL_HINT_OVERRIDE);
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return false;
    /* These take pixels through shared memory, far sooner than OpenGL does without a GPU. */
    if (driver_is("x11") || driver_is("windows"))
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    SDL_StopTextInput(); /* or an input method would swallow keys */
    return chosen || !(driver_is("offscreen") || driver_is("dummy"));
}

/* Pixels to a point, or 0 where SDL's window units are points already, as on Wayland. */
static double fixed_density(void) {
    const char *wanted = SDL_getenv("WITS_SCALE");
    if (wanted && SDL_atof(wanted) > 0) return wits_between(SDL_atof(wanted), 1, 4);
    return driver_is("x11") || driver_is("windows") ? wits_between(wits_desktop_scale(), 1, 4) : 0;
}

typedef struct window {
    SDL_Window *handle;
    double fixed_density;
} window;

/* It changes when the window moves to another screen. */
static double pixels_per_unit(const window *self) {
    const SDL_Surface *surface = SDL_GetWindowSurface(self->handle);
    int width;
    SDL_GetWindowSize(self->handle, &width, NULL);
    return surface ? (double)surface->w / width : 1;
}

static double units_per_point(const window *self) {
    return self->fixed_density > 0 ? self->fixed_density / pixels_per_unit(self) : 1;
}

static window *check_window(lua_State *L) {
    window *self = luaL_checkudata(L, 1, WINDOW);
    luaL_argcheck(L, self->handle, 1, "the window is closed");
    return self;
}

static int window_available(lua_State *L) {
    lua_pushboolean(L, start_video());
    return 1;
}

static int window_open(lua_State *L) {
    const char *title = luaL_checkstring(L, 1);
    double width = luaL_checknumber(L, 2), height = luaL_checknumber(L, 3);
    window *self = lua_newuserdatauv(L, sizeof *self, 0);
    *self = (window){0};
    luaL_setmetatable(L, WINDOW);

    SDL_Rect room;
    if (!start_video() || SDL_GetDisplayUsableBounds(0, &room) != 0)
        return wits_push_sdl_failure(L);
    self->fixed_density = fixed_density();
    double scale = fmax(self->fixed_density, 1);
    self->handle = SDL_CreateWindow(
        title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, (int)fmin(width * scale, room.w),
        (int)fmin(height * scale, room.h), SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!self->handle) return wits_push_sdl_failure(L);
    SDL_SetWindowMinimumSize(self->handle, 320, 240);
    return 1;
}

static int window_close(lua_State *L) {
    window *self = luaL_checkudata(L, 1, WINDOW);
    if (!self->handle) return 0;
    SDL_DestroyWindow(self->handle);
    self->handle = NULL;
    SDL_Quit();
    return 0;
}

static int window_size(lua_State *L) {
    const window *self = check_window(L);
    const SDL_Surface *surface = SDL_GetWindowSurface(self->handle);
    if (!surface) return luaL_error(L, "%s", SDL_GetError());
    lua_pushinteger(L, surface->w);
    lua_pushinteger(L, surface->h);
    lua_pushnumber(L, self->fixed_density > 0 ? self->fixed_density : pixels_per_unit(self));
    return 3;
}

static int window_refresh_rate(lua_State *L) {
    SDL_DisplayMode mode;
    int display = SDL_GetWindowDisplayIndex(check_window(L)->handle);
    bool known = SDL_GetCurrentDisplayMode(display, &mode) == 0 && mode.refresh_rate > 0;
    lua_pushinteger(L, known ? mode.refresh_rate : 60);
    return 1;
}

static int window_show(lua_State *L) {
    SDL_Window *handle = check_window(L)->handle;
    const wits_image *image = wits_check_image(L, 2);
    SDL_Surface *surface = SDL_GetWindowSurface(handle);
    if (!surface) return 0;
    SDL_ConvertPixels(SDL_min(image->width, surface->w), SDL_min(image->height, surface->h),
                      SDL_PIXELFORMAT_RGB888, image->pixels, image->width * 4,
                      surface->format->format, surface->pixels, surface->pitch);
    SDL_UpdateWindowSurface(handle);
    return 0;
}

static int window_toggle_fullscreen(lua_State *L) {
    SDL_Window *handle = check_window(L)->handle;
    bool full = SDL_GetWindowFlags(handle) & SDL_WINDOW_FULLSCREEN;
    SDL_SetWindowFullscreen(handle, full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
    return 0;
}

static int window_set_typing(lua_State *L) {
    check_window(L);
    bool wanted = lua_toboolean(L, 2), active = SDL_IsTextInputActive();
    if (wanted && !active) SDL_StartTextInput();
    if (active && !wanted) SDL_StopTextInput();
    return 0;
}

static int window_clipboard(lua_State *L) {
    check_window(L);
    char *text = SDL_GetClipboardText();
    lua_pushstring(L, text ? text : "");
    SDL_free(text);
    return 1;
}

static int push_motion(lua_State *L, int x, int y, double scale) {
    lua_pushliteral(L, "motion");
    lua_pushnumber(L, x / scale);
    lua_pushnumber(L, y / scale);
    return 3;
}

/* X11 reports no motion when it is the window that moves, as it does to fill the screen. */
static int push_window_event(lua_State *L, const SDL_WindowEvent *event, double scale) {
    bool moved =
        event->event == SDL_WINDOWEVENT_MOVED || event->event == SDL_WINDOWEVENT_SIZE_CHANGED;
    if (!moved || !driver_is("x11") || !SDL_GetMouseFocus()) return 0;
    int x, y, left, top;
    SDL_GetGlobalMouseState(&x, &y);
    SDL_GetWindowPosition(SDL_GetMouseFocus(), &left, &top);
    return push_motion(L, x - left, y - top, scale);
}

/* Pushes the event's kind and details, and returns how many values that made. */
static int push_event(lua_State *L, const SDL_Event *event, double scale) {
    switch (event->type) {
    case SDL_QUIT: lua_pushliteral(L, "quit"); return 1;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        lua_pushliteral(L, "key");
        lua_pushstring(L, wits_key_name(event->key.keysym));
        lua_pushboolean(L, event->type == SDL_KEYDOWN);
        lua_pushboolean(L, wits_is_chord(event->key.keysym));
        lua_pushboolean(L, event->key.repeat);
        lua_pushstring(L, wits_chord_name(event->key.keysym));
        return 6;
    case SDL_TEXTINPUT:
        lua_pushliteral(L, "text");
        lua_pushstring(L, event->text.text);
        return 2;
    case SDL_WINDOWEVENT: return push_window_event(L, &event->window, scale);
    case SDL_MOUSEMOTION: return push_motion(L, event->motion.x, event->motion.y, scale);
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        lua_pushliteral(L, "button");
        lua_pushnumber(L, event->button.x / scale);
        lua_pushnumber(L, event->button.y / scale);
        lua_pushinteger(L, event->button.button);
        lua_pushboolean(L, event->type == SDL_MOUSEBUTTONDOWN);
        return 5;
    case SDL_MOUSEWHEEL:
        lua_pushliteral(L, "wheel");
        lua_pushnumber(L, event->wheel.preciseY);
        return 2;
    default: return 0;
    }
}

static int window_poll(lua_State *L) {
    const window *self = check_window(L);
    int count = 0;
    for (SDL_Event event; count == 0 && SDL_PollEvent(&event);)
        count = push_event(L, &event, units_per_point(self));
    return count;
}

int wits_open_window(lua_State *L) {
    static const luaL_Reg methods[] = {{"size", window_size},
                                       {"refresh_rate", window_refresh_rate},
                                       {"show", window_show},
                                       {"poll", window_poll},
                                       {"toggle_fullscreen", window_toggle_fullscreen},
                                       {"set_typing", window_set_typing},
                                       {"clipboard", window_clipboard},
                                       {"__close", window_close},
                                       {"__gc", window_close},
                                       {NULL, NULL}};
    static const luaL_Reg functions[] = {
        {"available", window_available}, {"open", window_open}, {NULL, NULL}};
    wits_define_type(L, WINDOW, methods);
    luaL_newlib(L, functions);
    return 1;
}
