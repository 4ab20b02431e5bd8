#!/usr/bin/env bash
# `make example`: builds the game in docs/examples/heist against an installation, and plays it.
set -euo pipefail

source=$PWD/docs/examples/heist
readonly source wits=$PWD/$1/prefix/bin/wits

fail() {
    echo "$*" >&2
    exit 1
}

# Its status is 1 if a guard has frozen. Its last line has the tick and the score.
heist() { ./heist --fast "$@"; }

build() {
    cmake -S "$source" -B . -DCMAKE_PREFIX_PATH="$PWD/prefix" \
        -DCMAKE_C_FLAGS='-O2 -Wall -Wextra -Werror' >/dev/null
    MAKEFLAGS='' cmake --build . >/dev/null
}

nobody_freezes_in_five_minutes() {
    local output
    for seed in {1..12}; do
        output=$(heist --seed "$seed" --seconds 300) || fail "seed $seed: $output"
        [[ $output =~ tick\ 18000:\ [1-9][0-9]*\ gems,\ [1-9] ]] || fail "seed $seed: $output"
    done
}

zip_and_folder_play_alike() {
    heist --seconds 60 --save zip.save >/dev/null
    heist --seconds 60 --save folder.save --data "$source/data" >/dev/null
    cmp zip.save folder.save
}

a_loaded_game_goes_on_and_replays() {
    local before after gems='tick ([0-9]+): ([0-9]+) gems'
    before=$(heist --seconds 100 --save game.save --record before.wits)
    after=$(heist --seconds 100 --load game.save --record after.wits)
    [[ $before =~ $gems ]]
    local taken=${BASH_REMATCH[2]}
    [[ $after =~ $gems && ${BASH_REMATCH[1]} == 12000 && ${BASH_REMATCH[2]} -gt $taken ]] ||
        fail "after $before came $after"
    "$wits" replay before.wits --headless
    "$wits" replay after.wits --headless
}

# The bug of docs/embedding.md, which also shows that the game does notice a frozen guard.
the_planted_bug_is_found() {
    rm -rf buggy
    cp -R "$source/data" buggy
    patch --quiet buggy/ai/guard.lua "$source/bug.patch"
    for seed in {1..200}; do
        [[ $(heist --seed "$seed" --data buggy --record bug.wits) == *"has not got"* ]] || continue
        [[ $("$wits" replay bug.wits --headless --scene "$source/data/ai" 2>&1) == *"first difference"* ]]
        return
    done
    fail "no guard froze"
}

cd "$1"
for check in build nobody_freezes_in_five_minutes zip_and_folder_play_alike \
    a_loaded_game_goes_on_and_replays the_planted_bug_is_found; do
    printf -- '-- %s\n' "${check//_/ }"
    "$check"
done
