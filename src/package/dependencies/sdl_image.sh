# shellcheck shell=sh disable=SC2154
# The formats that it reads with no other library's help.
fetch libsdl2-image
compile -DUSE_STBIMAGE -DLOAD_PNG -DLOAD_JPG -DLOAD_BMP -DLOAD_GIF -DLOAD_TGA -DLOAD_PNM -DLOAD_QOI \
    -DLOAD_SVG -DSDL_IMAGE_SAVE_JPG=0 -I"$prefix/include/SDL2" "$source"/IMG*.c
archive SDL2_image
headers "$source/SDL_image.h"
