# shellcheck shell=sh disable=SC2154
# OpenType shaping alone, without Apple's tables or variable fonts. It needs no C++ library.
fetch harfbuzz
compile -Os -fno-exceptions -fno-rtti -fno-threadsafe-statics -DHB_TINY -DHAVE_FREETYPE \
    -I"$prefix/include/freetype2" "$source/src/harfbuzz.cc"
archive harfbuzz
headers "$source"/src/hb*.h
