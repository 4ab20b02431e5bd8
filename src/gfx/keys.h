/* Names keys so that games and Ctrl chords work on every keyboard layout. */
#ifndef WITS_GFX_KEYS_H
#define WITS_GFX_KEYS_H

#include <SDL_keyboard.h>
#include <stdbool.h>

/* For a scene: a letter, digit or sign is named by what a US keyboard has in its place. */
const char *wits_key_name(SDL_Keysym key);

/* For a Ctrl chord: the character on the key, with "+" as "=". A character that the layout lacks
 * is in its US place. */
const char *wits_chord_name(SDL_Keysym key);

bool wits_is_chord(SDL_Keysym key);

#endif
