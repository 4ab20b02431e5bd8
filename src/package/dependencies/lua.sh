# shellcheck shell=sh disable=SC2154
# Lua 5.4, position-independent, so that a shared library can carry it.
fetch lua5.4
cp "$source"/src/*.[ch] "$source/src/lua.hpp" .
rm lua.c luac.c
echo '#define DEB_HOST_MULTIARCH "none"' >lua5.4-deb-multiarch.h
case $PLATFORM in
windows) compile -DLUA_COMPAT_5_3 ./*.c ;;
*) compile -DLUA_COMPAT_5_3 -DLUA_USE_POSIX ./*.c ;;
esac
archive lua
headers lua.h lua.hpp luaconf.h lualib.h lauxlib.h lua5.4-deb-multiarch.h
