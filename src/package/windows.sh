#!/bin/sh
# windows.sh LUA_FILE..., for `make windows`, which sets BUILD and VERSION. Gathers what has been
# cross-built into BUILD/windows, and makes the zip.
set -eu

prefix=$BUILD/cross/windows tree=$BUILD/windows name=wits-$VERSION-windows
data=$tree/share/wits

# put FOLDER FILE...
put() {
    mkdir -p "$1"
    folder=$1
    shift
    cp -RL "$@" "$folder/"
}

rm -rf "$tree" "$BUILD/$name.zip"
put "$tree/bin" "$prefix/bin/wits.exe" "$prefix"/bin/*.dll
put "$tree/lib" "$prefix"/lib/*.dll.a "$prefix/lib/lua"
put "$tree/include" include/wits "$prefix"/include/lua*.h* "$prefix/include/lauxlib.h"
put "$tree/share" "$prefix/share/lua"
tar -cC "$BUILD/lua" "$@" | tar -xC "$tree/share/lua/5.4"
put "$data" README.md docs scripts assets "$prefix/licences"
put "$data/spec/bench" spec/bench/README.md

put "$tree" "$BUILD/love"

fonts=/usr/share/fonts/truetype
put "$data/fonts" $fonts/dejavu/DejaVuSans.ttf $fonts/dejavu/DejaVuSans-Bold.ttf \
    $fonts/dejavu/DejaVuSansMono.ttf $fonts/wqy/wqy-microhei.ttc
for package in fonts-dejavu-core fonts-wqy-microhei mingw-w64-common gcc-mingw-w64-base; do
    cp "/usr/share/doc/$package/copyright" "$data/licences/$package.txt"
done
# Debian's files refer to these.
for text in Apache-2.0 GPL-2 GPL-3 LGPL-2.1; do
    cp "/usr/share/common-licenses/$text" "$data/licences/$text.txt"
done

# The zip holds one folder, which is named after the release.
cd "$BUILD"
ln -sfn windows "$name"
zip -qr "$name.zip" "$name"
rm "$name"
