# shellcheck shell=sh disable=SC2154
fetch libsdl2-ttf
compile -DTTF_USE_HARFBUZZ=1 -I"$prefix/include/SDL2" -I"$prefix/include/freetype2" "$source/SDL_ttf.c"
archive SDL2_ttf
headers "$source/SDL_ttf.h"
