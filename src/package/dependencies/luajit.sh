# shellcheck shell=sh disable=SC2154
# LuaJIT for Windows, only to test the LÖVE folder's DLL. It is kept apart from all that is shipped.
sh "$recipes/../debian_source.sh" "$sources" luajit
cp -R "$sources/luajit/src" "$sources/luajit/dynasm" .
make -C src -j"$(nproc)" luajit.exe CROSS="$TOOLS" TARGET_SYS=Windows BUILDMODE=static CCOPT=-O1
mkdir -p "$prefix/testing"
cp src/luajit.exe "$prefix/testing/"
