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

# build_example FILE [--static]
build_example() {
    local compiler=cc packages=(wits) arguments=() flags
    [[ $1 != *.cpp ]] || compiler=c++
    if grep -q 'wits/lua\.h' "$1"; then
        packages=(wits-lua lua5.4) arguments=("$examples/sentry.lua")
    fi
    # shellcheck disable=SC2162 # pkg-config writes a space in a path with a backslash
    read -a flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig \
        pkg-config "${@:2}" --cflags --libs "${packages[@]}")
    echo "${1##*/}" "${@:2}"
    "$compiler" -Wall -Wextra -Werror "${@:2}" "$1" -o example "${flags[@]}"
    user LD_LIBRARY_PATH="$prefix/lib" ./example "${arguments[@]}" | diff "${1%.*}.txt" -
}

build_examples() {
    for file in "$examples"/*.c "$examples"/*.cpp; do
        build_example "$file"
        build_example "$file" --static
    done
}

uninstall() {
    unpack source
    user make -sC source uninstall PREFIX="$prefix"
    [[ -z $(ls -A "$prefix") ]] || fail "make uninstall left $(find "$prefix" -mindepth 1)"
}

announce() {
    printf '\n-- %s (at %d s)\n' "${*//_/ }" "$SECONDS"
    "$@"
}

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
announce build_examples
announce uninstall
