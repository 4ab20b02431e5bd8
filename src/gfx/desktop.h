/* What SDL does not tell of the user's desktop. */
#ifndef WITS_GFX_DESKTOP_H
#define WITS_GFX_DESKTOP_H

#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum wits_face { WITS_FACE_SANS, WITS_FACE_BOLD, WITS_FACE_MONO } wits_face;

bool wits_has_desktop(void);

/* Pixels to a point, as the user has set it. */
double wits_desktop_scale(void);

/* Pushes the file of the best font for a character, or for any if that is 0, and the font's index
 * in the file. Returns how many values it pushed: none if there is no font. */
int wits_push_font_file(lua_State *L, wits_face face, uint32_t character);

#endif
