#!/usr/bin/env bash
# spec/all.sh WITS [C_SPEC...]: what `make test` runs. Each C spec and each folder of Lua specs is a
# suite, and suites run side by side. One that passes prints its totals; one that fails prints all
# that it said, at the end. SUITES may name the ones to run.
set -uo pipefail

export wits=$1
shift
logs=$(mktemp -d) || exit
export logs
trap 'rm -r "$logs"' EXIT

# The longest start first, so that no processor is left with one of them at the end.
list_suites() {
    [[ -z ${SUITES-} ]] || { xargs -n 1 <<<"$SUITES"; return; }
    {
        printf '%s\n' spec/{app,timeline,window,world,workbench,sweep}
        printf '%s\n' "$@" | grep /embed/
        printf '%s\n' spec/{docs,scene}
        find spec -name '*_spec.lua' | cut -d / -f 1,2 | sort
        printf '%s\n' "$@"
    } | awk 'NF && !seen[$0]++'
}

run_suite() {
    local log=$logs/log-${1//\//-} command=("$1")
    [[ $1 == spec/* ]] && command=("$wits" test "$1")
    if "${command[@]}" >"$log" 2>&1; then
        awk -v suite="$1" '/^\[  PASSED  \]|^[0-9]+ success/ { printf "%-72s %s\n", $0, suite }' "$log"
    else
        printf '%-72s %s\n' "FAILED: see below" "$1"
        { printf '\n== %s\n' "$1"; cat "$log"; } >"$log.failed"
        rm "$log"
        return 1
    fi
}
export -f run_suite

# Some suites mostly wait, hence one more than there are processors.
# shellcheck disable=SC2016 # the inner shell expands it
list_suites "$@" | xargs -r -d '\n' -n 1 -P $(($(nproc) + 1)) bash -c 'run_suite "$0"'
status=$?

find "$logs" -name '*.failed' -exec cat {} +
awk '/^\[  PASSED  \] [0-9]+ test/ { passed += $4 }
     /^\[  FAILED  \] [0-9]+ test/ { failed += $4 }
     /^[0-9]+ success(es)? \/ / { passed += $1; failed += $4 + $7 }
     END { printf "\nSpecs in all: %d passed, %d failed\n", passed, failed }' "$logs"/*
((status == 0)) || echo "Suites that failed: $(sed -s -n '2s/^== //p' "$logs"/*.failed | xargs)"
((status == 0))
