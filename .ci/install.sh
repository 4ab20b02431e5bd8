#!/usr/bin/env bash
# Takes wits home as a user would: from the source archive into ~/.local, and with LuaRocks from a
# git URL. Then it deletes the source and uses what was installed. Needs lua-language-server.
set -euo pipefail
cd "$(dirname "$0")/.."

home=$(mktemp -d -t 'wits home.XXXXXX')
trap 'rm -rf "$home"' EXIT
readonly home prefix=$home/.local
readonly examples=$prefix/share/wits/docs/examples

# Runs a command with no privileges, and with no environment but a home and a PATH.
user() {
    local drop=()
    ((EUID != 0)) || drop=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
    "${drop[@]}" env -i HOME="$home" PATH="$prefix/bin:/usr/local/bin:/usr/bin:/bin" "$@"
}

fail() {
    echo "$*" >&2
    exit 1
}

unpack() { user tar -xzf "$home"/wits-*.tar.gz --one-top-level="$1" --strip-components=1; }

# This build is also the one that must be free of warnings when optimised.
install_from_archive() {
    unpack source
    user make -sC source -j"$(nproc)" all specs CFLAGS='-O2 -Werror' >/dev/null
    touch built
    user make -sC source install PREFIX=\~/.local
    [[ -z $(find source -newer built) ]] || fail "make install wrote into the source's folder"
    rm -r source
}

# A pkg-config that knows no SDL stands for a machine without it.
install_rock_from_git() {
    unpack repository
    user git -C repository init --quiet --initial-branch=main
    user git -C repository add .
    user git -C repository -c user.name=wits -c user.email= commit --quiet --message=wits
    luarocks lint repository/wits-dev-1.rockspec
    sed "s|git+file://\.|git+file://$home/repository|" repository/wits-dev-1.rockspec \
        >wits-dev-1.rockspec
    mkdir packages
    for name in expat zlib libzstd; do
        cp "$(pkg-config --variable=pcfiledir $name)/$name.pc" packages
    done
    user PKG_CONFIG_LIBDIR="$home/packages" MAKEFLAGS=-j"$(nproc)" \
        luarocks --lua-version 5.4 --local build wits-dev-1.rockspec CFLAGS=-O0 | tail -n 2
    rm -r repository
}

start_a_project() {
    user wits new project
    (cd project && user wits test)
}

use_the_commands() {
    user wits check project
    user wits sweep project --seeds 1..4 --seconds 5
    user xvfb-run -a wits run "$prefix/share/wits/scripts/stealth" --ticks 5 --screenshot window.png
    [[ -s window.png ]] || fail "the window left no screenshot"
}

# use_stock_lua PREFIX
use_stock_lua() {
    user LUA_PATH="$1/share/lua/5.4/?.lua;$1/share/lua/5.4/?/init.lua;;" \
        LUA_CPATH="$1/lib/lua/5.4/?.so;;" lua5.4 "$(command -v busted)" project/spec
}

check_types() {
    lua-language-server --check=project --logpath="$home/types" --metapath="$home/types" |
        tr '\r' '\n' | grep -v '^[ >=]\|^$'
}

use_the_editor() {
    check_types
    sed -i 's/self:seek(player)/self:seek("north")/' project/guard.lua
    [[ $(check_types) == *guard.lua*param-type-mismatch* ]] || fail "a wrong type was not noticed"
}

# check_programs MACHINE HASH, which were built from machine.c and hash.c
check_programs() {
    local scene=$prefix/share/wits/scripts/stealth hash
    user LD_LIBRARY_PATH="$prefix/lib" "$1" | diff source/docs/examples/machine.txt -
    hash=$(user LD_LIBRARY_PATH="$prefix/lib" "$2" "$scene" 60)
    [[ $(user wits run "$scene" --headless --ticks 60 --json) == *"${hash% *}"* ]] ||
        fail "$2 gave the hash $hash"
}

# compile SOURCE PROGRAM PACKAGES [--static]
compile() {
    local flags
    # shellcheck disable=SC2162 # pkg-config writes a space in a path with a backslash
    read -a flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config "${@:4}" --cflags --libs "$3")
    cc -Wall -Wextra -Werror "${@:4}" "$1" -o "$2" "${flags[@]}"
}

# use_pkg_config [--static]
use_pkg_config() {
    compile "$examples/machine.c" machine wits "$@"
    compile source/spec/c/embed/hash.c hash 'wits-lua lua5.4' "$@"
    check_programs ./machine ./hash
}

# The installation is moved away meanwhile, so no path may lead to where it was made.
use_cmake() {
    mv "$prefix" 'moved prefix'
    cmake -S source/spec/embed/cmake -B cmake -DCMAKE_PREFIX_PATH="$home/moved prefix" >/dev/null
    cmake --build cmake >/dev/null
    mv 'moved prefix' "$prefix"
    check_programs cmake/machine cmake/hash
    check_programs cmake/machine-static cmake/hash-static
    [[ $(readelf --dynamic cmake/*-static) != *libwits* ]] || fail "a static target was shared"
}

uninstall() {
    user make -sC source uninstall PREFIX="$prefix"
    [[ -z $(ls -A "$prefix") ]] || fail "make uninstall left $(find "$prefix" -mindepth 1)"
}

announce() {
    printf '\n-- %s (at %d s)\n' "${*//_/ }" "$SECONDS"
    "$@"
}

announce make setup example # which also brings CMake
make dist BUILD=build/dist
mv build/dist/wits-*.tar.gz "$home"
((EUID != 0)) || chown -R nobody "$home"
cd "$home"

announce install_from_archive
announce install_rock_from_git
announce start_a_project
announce use_the_commands
announce use_stock_lua "$prefix"
announce use_stock_lua "$home/.luarocks"
announce use_the_editor
unpack source
announce use_pkg_config
announce use_pkg_config --static
announce use_cmake
announce uninstall
