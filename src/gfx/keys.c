/* The two names of a key. SDL's scan codes are places, and its key codes follow the layout. */
#include "gfx/keys.h"

static bool is_digit_key(SDL_Scancode place) {
    return place >= SDL_SCANCODE_1 && place <= SDL_SCANCODE_0;
}

static bool is_character_key(SDL_Scancode place) {
    return (place >= SDL_SCANCODE_A && place <= SDL_SCANCODE_Z) || is_digit_key(place) ||
           (place >= SDL_SCANCODE_MINUS && place <= SDL_SCANCODE_SLASH);
}

/* Whether some key of the layout gives this character without Shift. SDL_GetScancodeFromKey
 * would count shifted characters too under sdl2-compat. */
static bool layout_has(char character) {
    for (int place = SDL_SCANCODE_A; place <= SDL_SCANCODE_SLASH; place++)
        if (SDL_GetKeyFromScancode((SDL_Scancode)place) == SDL_tolower(character)) return true;
    return false;
}

const char *wits_key_name(SDL_Keysym key) {
    /* The other keys follow the layout, so that a Caps Lock turned into Escape is Escape. */
    return is_character_key(key.scancode) ? SDL_GetScancodeName(key.scancode)
                                          : SDL_GetKeyName(key.sym);
}

const char *wits_chord_name(SDL_Keysym key) {
    if (key.sym == SDLK_KP_PLUS) return "=";
    if (key.sym == SDLK_KP_MINUS) return "-";
    if (!is_character_key(key.scancode) || (key.sym >= 'a' && key.sym <= 'z'))
        return SDL_GetKeyName(key.sym);

    /* SDL does not tell what Shift makes of a key. A layout with no key for "=" has it on a shifted
     * digit or sign (German, Swiss, Japanese); the others may need Shift for digits (French). */
    const char *place = SDL_GetScancodeName(key.scancode);
    bool shift = key.mod & KMOD_SHIFT;
    if (shift && !layout_has('=')) return "=";
    if (shift && is_digit_key(key.scancode)) return place;
    if (key.sym == '+' || key.sym == '=') return "=";
    /* SDL reports the top row of a French layout as digits, which hides the "-" under the 6. */
    if (key.sym == '-' || (key.sym == '6' && !layout_has('-'))) return "-";
    bool is_digit = key.sym >= '0' && key.sym <= '9';
    return is_digit || layout_has(*place) ? SDL_GetKeyName(key.sym) : place;
}

bool wits_is_chord(SDL_Keysym key) {
    /* Remote desktops and X servers on Windows send AltGr as the left Ctrl with the right Alt. */
    return (key.mod & KMOD_CTRL) && !(key.mod & (KMOD_RALT | KMOD_MODE));
}
