# shellcheck shell=sh disable=SC2154
fetch fribidi
sed -E 's/@SIZEOF_INT@/4/; s/@[A-Z_]*@//' \
    "$source/lib/fribidi-config.h.in" >fribidi-config.h
compile -DFRIBIDI_LIB_STATIC -DHAVE_STDLIB_H -DHAVE_STRING_H -DHAVE_STRINGIZE -DSTDC_HEADERS \
    -I"$source/lib" "$source"/lib/*.c
archive fribidi
headers fribidi-config.h "$source"/lib/fribidi*.h
