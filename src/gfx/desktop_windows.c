#include "gfx/desktop.h"

#include <SDL_ttf.h>
#include <windows.h>

/* The zip has the fonts that Debian would choose, so that panels are laid out alike. */
static const char *const OWN_FONTS[] = {
    [WITS_FACE_SANS] = "DejaVuSans.ttf",
    [WITS_FACE_BOLD] = "DejaVuSans-Bold.ttf",
    [WITS_FACE_MONO] = "DejaVuSansMono.ttf",
};
static const char *const OWN_FALLBACKS[] = {"DejaVuSans.ttf", "wqy-microhei.ttc", NULL};
/* Those that Windows has for other scripts and for symbols. */
static const char *const SYSTEM_FALLBACKS[] = {
    "segoeui.ttf", "msyh.ttc",   "malgun.ttf",  "Nirmala.ttf", "Nirmala.ttc",  "LeelawUI.ttf",
    "ebrima.ttf",  "gadugi.ttf", "mmrtext.ttf", "simsunb.ttf", "seguisym.ttf", NULL};

bool wits_has_desktop(void) {
    return true;
}

double wits_desktop_scale(void) {
    HDC screen = GetDC(NULL);
    double scale = GetDeviceCaps(screen, LOGPIXELSX) / (double)USER_DEFAULT_SCREEN_DPI;
    ReleaseDC(NULL, screen);
    return scale;
}

/* Pushes the font's file and index if it has the character. */
static bool try_font(lua_State *L, const char *folder, const char *name, uint32_t character) {
    TTF_Font *font = TTF_OpenFont(lua_pushfstring(L, "%s/%s", folder, name), 12);
    bool suits = font && (!character || TTF_GlyphIsProvided32(font, character));
    TTF_CloseFont(font);
    if (suits) lua_pushinteger(L, 0);
    else lua_pop(L, 1);
    return suits;
}

int wits_push_font_file(lua_State *L, wits_face face, uint32_t character) {
    if (!TTF_WasInit() && TTF_Init() != 0) return 0;
    char *bin = SDL_GetBasePath();
    const char *own = lua_pushfstring(L, "%s../share/wits/fonts", bin);
    SDL_free(bin);
    const char *system = lua_pushfstring(L, "%s/Fonts", SDL_getenv("WINDIR"));

    if (try_font(L, own, OWN_FONTS[face], character)) return 2;
    for (const char *const *name = OWN_FALLBACKS; *name; name++)
        if (try_font(L, own, *name, character)) return 2;
    for (const char *const *name = SYSTEM_FALLBACKS; *name; name++)
        if (try_font(L, system, *name, character)) return 2;
    return 0;
}
