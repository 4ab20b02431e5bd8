# shellcheck shell=sh disable=SC2154
# Only what decompresses.
fetch libzstd
compile -DZSTD_DISABLE_ASM "$source"/lib/common/*.c "$source"/lib/decompress/*.c
archive zstd
headers "$source/lib/zstd.h" "$source/lib/zstd_errors.h"
