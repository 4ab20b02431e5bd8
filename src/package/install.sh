#!/bin/sh
# `make install` and `make uninstall`, which set BUILD, VERSION, PREFIX, LIBDIR and DESTDIR.
# An installation keeps a list of the files and folders that it made, so that they can be taken
# away by any later release, and nothing else with them.
set -eu
umask 022

# absolute PATH BASE, with no slash at the end. Only some shells expand the tilde in `PREFIX=~/.local`.
absolute() {
    case $1 in
    '') return ;;
    /*) path=$1 ;;
    \~ | \~/*) path=$HOME${1#\~} ;;
    *) path=$2/$1 ;;
    esac
    realpath --canonicalize-missing --no-symlinks "$path" | sed 's,/$,,'
}

prefix=$(absolute "${PREFIX?}" "$PWD")
libdir=$(absolute "${LIBDIR:?}" "$prefix")
root=$(absolute "${DESTDIR-}" "$PWD")
data=$prefix/share/wits
list=$root$data/installed.txt

# The list has paths from the prefix, so that a copy's list does not name the original's files.
note() { printf '%s\n' "${1#"$prefix"/}"; }

# Each of these takes paths as they will be without DESTDIR, and notes the ones that it made.

# make_folder FOLDER
make_folder() {
    [ ! -d "$root$1/" ] || return 0
    make_folder "${1%/*}"
    mkdir -p "$root$1"
    note "$1/"
}

# put MODE SOURCE FILE
put() {
    make_folder "${3%/*}"
    install -T -m "$1" "$2" "$root$3"
    note "$3"
}

# put_tree SOURCE FOLDER, with one `install` for each folder
put_tree() {
    find "$1" -type f ! -name '.*' ! -name '*~' -printf '%h\n' | sort -u | while IFS= read -r source; do
        folder=$2${source#"$1"}
        make_folder "$folder"
        for file in "$source"/*; do
            case $file in *~) ;; *) [ ! -f "$file" ] || note "$folder/${file##*/}" ;; esac
        done
        find "$source" -maxdepth 1 -type f ! -name '.*' ! -name '*~' \
            -exec install -m 644 -t "$root$folder" {} +
    done
}

# put_link TARGET LINK
put_link() {
    ln -sfT "$1" "$root$2"
    note "$2"
}

# put_library NAME
put_library() {
    put 644 "$BUILD/lib$1.a" "$libdir/lib$1.a"
    put 755 "$BUILD/lib$1.so.1" "$libdir/lib$1.so.$VERSION"
    put_link "lib$1.so.$VERSION" "$libdir/lib$1.so.1"
    put_link "lib$1.so.1" "$libdir/lib$1.so"
    pkg_config_file "$1" | put 644 /dev/stdin "$libdir/pkgconfig/$1.pc"
}

# pkg_config_file NAME
pkg_config_file() {
    case $libdir in
    "$prefix"/*) libraries=\$\{prefix\}${libdir#"$prefix"} ;;
    *) libraries=$libdir ;;
    esac
    printf 'prefix=%s\nlibdir=%s\n' "$prefix" "$libraries" | sed "s/[ \"'#\\\\]/\\\\&/g"
    sed "s/@VERSION@/$VERSION/" "src/package/$1.pc.in"
}

# put_cmake_file NAME
put_cmake_file() {
    way=$(realpath --canonicalize-missing --no-symlinks --relative-to="$libdir" "$prefix/")
    way=$(printf '%s\n' "$way" | sed 's/["$\\]/\\&/g; s/[|&\\]/\\&/g') # for CMake, then for sed
    sed "s/@VERSION@/$VERSION/; s|@LIBDIR_TO_PREFIX@|$way|" "src/package/$1.in" |
        put 644 /dev/stdin "$libdir/cmake/wits/$1"
}

put_everything() {
    put 755 "$BUILD/wits" "$prefix/bin/wits"
    put_tree "$BUILD/lua/wits" "$prefix/share/lua/5.4/wits" # where main.c looks
    put 755 "$BUILD/lua/wits.so" "$libdir/lua/5.4/wits.so"
    put_library wits
    put_library wits-lua
    put_cmake_file wits-config.cmake
    put_cmake_file wits-config-version.cmake
    # runtime.h goes with its library, which `make love` builds.
    for header in include/wits/*; do
        [ "$header" = include/wits/runtime.h ] || put 644 "$header" "$prefix/$header"
    done
    printf '%s\n' "$man_page" | put 644 /dev/stdin "$prefix/share/man/man1/wits.1"
    for page in README.md spec/bench/README.md; do put 644 "$page" "$data/$page"; done
    for tree in docs scripts assets; do put_tree "$tree" "$data/$tree"; done
}

# listed_paths: the list's entries as they are on disk, the newest first
listed_paths() {
    tac "$list" | while IFS= read -r path; do
        case $path in
        /*) printf '%s\n' "$root$path" ;;
        *) printf '%s\n' "$root$prefix/$path" ;;
        esac
    done
}

# Files go first, so a folder is empty by its turn unless it holds something that is not ours.
remove_listed() {
    paths=$(listed_paths)
    printf '%s\n' "$paths" | sed '\,/$,d' | xargs -r -d '\n' rm -f
    printf '%s\n' "$paths" | sed '\,/$,!d' | xargs -r -d '\n' rmdir 2>/dev/null || true
}

refresh_library_cache() {
    if [ -z "$root" ] && [ -w /etc/ld.so.cache ]; then PATH=$PATH:/sbin ldconfig; fi
}

check_permission() {
    nearest=$root$data
    until [ -e "$nearest/." ]; do nearest=${nearest%/*}; done
    [ ! -w "$nearest/" ] || return 0
    printf 'Cannot write to %s/. Use sudo, or another PREFIX such as ~/.local.\n' "$nearest" >&2
    exit 1
}

install_wits() {
    check_permission
    man_page=$(lua5.4 src/package/man_page.lua "$BUILD/wits" "$data")
    [ ! -f "$list" ] || remove_listed
    mkdir -p "$root$prefix/"
    first_entries=$(make_folder "$data" && note "$data/installed.txt")
    printf '%s\n' "$first_entries" >"$list"
    put_everything >>"$list"
    refresh_library_cache
    printf 'Installed wits %s in %s\n' "$VERSION" "$root$prefix"
    if [ -z "$root" ] && [ "$(command -v wits)" != "$prefix/bin/wits" ]; then
        printf 'To start it as "wits", put %s first on your PATH.\n' "$prefix/bin"
    fi
}

uninstall_wits() {
    if [ -f "$list" ]; then
        check_permission
        remove_listed
        refresh_library_cache
        printf 'Removed wits from %s\n' "$root$prefix"
    else
        printf 'wits is not installed in %s\n' "$root$prefix"
    fi
}

"$1_wits"
