# shellcheck shell=sh disable=SC2154
# The Lua libraries that the executable and busted need, for Windows. Those that are all Lua come
# from this machine's own packages.
mkdir -p "$prefix/lib/lua/5.4/term" "$prefix/share/lua/5.4"

# module SOURCE DLL
module() {
    "${TOOLS}gcc" -O2 -w -s -shared -static-libgcc -I"$prefix/include" "$1" \
        -o "$prefix/lib/lua/5.4/$2" -L"$prefix/lib" -llua54
}

fetch lua-filesystem
module "$source/src/lfs.c" lfs.dll
fetch lua-term
module "$source/core.c" term/core.dll

for part in argparse.lua dkjson.lua busted busted.lua cliargs cliargs.lua luassert mediator.lua pl \
    say term; do
    cp -RL "/usr/share/lua/5.4/$part" "$prefix/share/lua/5.4/"
done
for package in argparse dkjson busted cliargs luassert mediator penlight say; do
    cp "/usr/share/doc/lua-$package/copyright" "$prefix/licences/lua-$package.txt"
done
cp "$recipes/lua_system.lua" "$prefix/share/lua/5.4/system.lua"
