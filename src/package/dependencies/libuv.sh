# shellcheck shell=sh disable=SC2154
# For Windows alone.
fetch libuv1
compile -DWIN32_LEAN_AND_MEAN -D_WIN32_WINNT=0x0602 -fno-strict-aliasing -I"$source/include" \
    -I"$source/src" "$source"/src/*.c "$source"/src/win/*.c
archive uv
headers "$source"/include/*
