# shellcheck shell=sh disable=SC2154
# Only what inflates and makes checksums.
fetch zlib
for part in adler32 crc32 inffast inflate inftrees zutil; do compile "$source/$part.c"; done
archive z
headers "$source/zlib.h" "$source/zconf.h"
