# shellcheck shell=sh disable=SC2154
# Lua 5.4, position-independent, so that a shared library can carry it. Windows also gets lua54.dll,
# and both other platforms get an interpreter for `make platforms`.

# musl has the `pow` that glibc has, and glibc too builds it with and without fused multiply-add.
compile_pow() {
    fetch musl
    mkdir musl
    touch musl/endian.h musl/features.h musl/fp_arch.h
    cp "$source/src/internal/libm.h" musl
    set -- -Imusl -Dhidden= -D__BYTE_ORDER=1 -D__LITTLE_ENDIAN=1
    for part in pow_data exp_data __math_invalid __math_oflow __math_uflow __math_xflow; do
        compile "$@" "$source/src/math/$part.c"
    done
    compile "$@" -Dpow=luai_pow_plain "$source/src/math/pow.c" -o pow_plain.o
    compile "$@" -Dpow=luai_pow_fused -mfma -ffp-contract=fast "$source/src/math/pow.c" -o pow_fused.o
}

fetch lua5.4
cp "$source"/src/*.[ch] "$source/src/lua.hpp" .
mkdir programs
mv lua.c luac.c programs
echo '#define DEB_HOST_MULTIARCH "none"' >lua5.4-deb-multiarch.h
case $PLATFORM in
windows)
    sed -i 's/\*size = sizeof(long);/*size = 8;/' lstrlib.c # string.pack's "l", as on Linux
    compile -DLUA_COMPAT_5_3 -DLUA_USER_H="\"$recipes/lua_windows.h\"" -D__USE_MINGW_ANSI_STDIO \
        -D__USE_MINGW_SETJMP_NON_SEH ./*.c
    compile -D__USE_MINGW_ANSI_STDIO "$recipes/lua_windows.c"
    compile_pow
    echo '{ global: lua_*; luaL_*; luaopen_*; local: *; };' >exports.map
    "${TOOLS}gcc" -shared -s -static-libgcc ./*.o -o "$prefix/bin/lua54.dll" \
        -Wl,--version-script=exports.map,--out-implib="$prefix/lib/liblua54.dll.a"
    "${TOOLS}gcc" -s -I. programs/lua.c -o "$prefix/bin/lua.exe" "$prefix/lib/liblua54.dll.a"
    ;;
arm64) # as Debian builds it there, with fused multiply-add
    compile -DLUA_COMPAT_5_3 -DLUA_USE_LINUX -ffp-contract=fast ./*.c
    "${TOOLS}gcc" -Wl,-E -I. programs/lua.c ./*.o -o "$prefix/bin/lua" -lm
    ;;
*) compile -DLUA_COMPAT_5_3 -DLUA_USE_POSIX ./*.c ;;
esac
archive lua
headers lua.h lua.hpp luaconf.h lualib.h lauxlib.h lua5.4-deb-multiarch.h
