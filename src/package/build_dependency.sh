#!/bin/sh
# build_dependency.sh FOLDER NAME, with PLATFORM and TOOLS set by dependencies.mk.
# Follows the recipe dependencies/NAME.sh, which installs a library in the prefix FOLDER/PLATFORM.
# A recipe runs in an empty folder, and has $prefix, $recipes and the functions below.
set -eu

recipes=$(realpath "${0%/*}/dependencies")
name=$2
mkdir -p "$1/$PLATFORM"
sources=$(realpath "$1")/sources prefix=$(realpath "$1/$PLATFORM")
work=$prefix/work/$name
unset MAKEFLAGS CFLAGS CPPFLAGS LDFLAGS # those are for wits and for this machine

# fetch PACKAGE: sets $source to a Debian source package, and keeps its licence.
fetch() {
    sh "$recipes/../debian_source.sh" "$sources" "$1"
    source=$sources/$1
    cp "$source/debian/copyright" "$prefix/licences/$1.txt"
}

# compile FLAG... FILE...
compile() { "${TOOLS}gcc" -O2 -fPIC -ffp-contract=off -w -I. -I"$prefix/include" -c "$@"; }

# archive NAME: makes libNAME.a of all that has been compiled.
archive() {
    rm -f "$prefix/lib/lib$1.a"
    "${TOOLS}ar" rcs "$prefix/lib/lib$1.a" ./*.o
}

# headers FILE...
headers() { cp -R "$@" "$prefix/include/"; }

# with_cmake FOLDER OPTION...: for libraries that have to be configured.
with_cmake() {
    folder=$1
    shift
    case $PLATFORM in windows) system=Windows ;; *) system=Linux ;; esac
    cmake -S "$folder" -B . -G Ninja -DCMAKE_SYSTEM_NAME=$system -DCMAKE_C_COMPILER="${TOOLS}gcc" \
        -DCMAKE_CXX_COMPILER="${TOOLS}g++" -DCMAKE_C_FLAGS='-O2 -w' -DCMAKE_BUILD_TYPE=None \
        -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib -DBUILD_SHARED_LIBS=OFF \
        -DCMAKE_POSITION_INDEPENDENT_CODE=ON "$@"
    ninja -j"$(nproc)" install
}

rm -rf "$work"
mkdir -p "$work" "$prefix/include" "$prefix/lib" "$prefix/bin" "$prefix/licences" "$prefix/built"
cd "$work"
exec 3>&2 >log 2>&1
trap '[ $? = 0 ] || tail -n 40 "$work/log" >&3' EXIT
# shellcheck source=/dev/null
. "$recipes/$name.sh"
rm -rf "$work"
touch "$prefix/built/$name"
