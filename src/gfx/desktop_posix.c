#include "gfx/desktop.h"

#include <SDL.h>
#include <X11/Xlib.h>
#include <fontconfig/fontconfig.h>

bool wits_has_desktop(void) {
    return SDL_getenv("DISPLAY") || SDL_getenv("WAYLAND_DISPLAY");
}

/* An X11 desktop states its scale as Xft.dpi. SDL_GetDisplayDPI gives the hardware's figure. */
double wits_desktop_scale(void) {
    Display *display = XOpenDisplay(NULL);
    if (!display) return 1;
    const char *dots = XGetDefault(display, "Xft", "dpi");
    double scale = dots ? SDL_atof(dots) / 96 : 1;
    XCloseDisplay(display);
    return scale;
}

static FcPattern *best_match(const char *description, uint32_t character) {
    FcPattern *pattern = FcNameParse((const FcChar8 *)description);
    if (!pattern) return NULL;
    FcCharSet *needed = character ? FcCharSetCreate() : NULL;
    if (needed) {
        FcCharSetAddChar(needed, character);
        FcPatternAddCharSet(pattern, FC_CHARSET, needed);
        FcCharSetDestroy(needed);
    }
    FcConfigSubstitute(NULL, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcResult result;
    FcPattern *match = FcFontMatch(NULL, pattern, &result);
    FcPatternDestroy(pattern);
    return match;
}

int wits_push_font_file(lua_State *L, wits_face face, uint32_t character) {
    static const char *const PATTERNS[] = {
        [WITS_FACE_SANS] = "sans-serif:scalable=true:color=false",
        [WITS_FACE_BOLD] = "sans-serif:bold:scalable=true:color=false",
        [WITS_FACE_MONO] = "monospace:scalable=true:color=false",
    };
    FcPattern *match = best_match(PATTERNS[face], character);
    if (!match) return 0;
    FcChar8 *file = NULL;
    int index = 0;
    FcPatternGetString(match, FC_FILE, 0, &file);
    FcPatternGetInteger(match, FC_INDEX, 0, &index);
    lua_pushstring(L, (const char *)file);
    lua_pushinteger(L, index);
    FcPatternDestroy(match);
    return 2;
}
