#!/usr/bin/env bash
# What `make test-platforms` runs, with BUILD and VERSION set. It unpacks the zip into a folder with
# an awkward name. From there it runs specs that need no window under Wine, and then the tests
# in this folder, which compare the platforms. Their names keep them out of `make test`.
set -euo pipefail

# Of the others, some need a shell, a compiler, X11 or Graphviz, and some are slow under Wine.
readonly SPECS=(app/{command_line,headless,new,outputs,check,screenshot,drawing}_spec.lua
    timeline/{recording,file_commands,reload,rewind,redo,version_1}_spec.lua workbench/text_spec.lua
    scene recording save explore sweep crowd machine map host debug statechart tree coroutine)

scratch=$(mktemp -d)
export WINEPREFIX=$scratch/wine WINEDEBUG=-all LC_ALL=C.UTF-8
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' # no add-ons, and no desktop menus
export UNPACKED="$scratch/守卫 games/wits-$VERSION-windows"
unset DISPLAY WAYLAND_DISPLAY

# This ends only the server of our own prefix, and its programs.
stop_wine() {
    wineserver --kill || true
    timeout 60 wineserver --wait || true
}
trap 'stop_wine; [[ -z ${x_server-} ]] || kill "$x_server"; rm -rf "$scratch"' EXIT

# Wine's services would hold on to the output of whichever program started them, and they get their
# display from it too.
start_wine() {
    mkdir -p "$WINEPREFIX"
    { wineserver --persistent && timeout 300 wine wineboot --init; } </dev/null >"$scratch/log" 2>&1 ||
        { cat "$scratch/log"; exit 1; }
}

unzip -q "$BUILD/wits-$VERSION-windows.zip" -d "${UNPACKED%/*}"
cat >"$scratch/wits" <<'END'
#!/bin/sh
exec timeout 600 wine "$UNPACKED/bin/wits.exe" "$@" --exclude-tags=posix --suppress-pending </dev/null
END
chmod +x "$scratch/wits"

start_wine
status=0
SUITES="${SPECS[*]/#/spec/}" bash spec/all.sh "$scratch/wits" || status=1

stop_wine
exec {screen}< <(exec Xvfb -displayfd 1 -screen 0 1280x800x24 -nolisten tcp -noreset 2>/dev/null)
x_server=$!
read -r -t 60 -u "$screen" display
export DISPLAY=:$display
start_wine
timeout 1200 "$BUILD/wits" test --pattern=_test spec/platforms || status=1
exit $status
