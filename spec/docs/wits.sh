#!/bin/sh
# The `wits` that the manual's commands find: the real one, but it never waits for a person, and a
# sweep, or the check of an example scene, is cut down to a moment.
words=" $* "
has() { case $words in *" $1 "*) ;; *) false ;; esac }

case $1 in
run) has --headless || has --seconds || set -- "$@" --ticks 2 ;;
check) case $2 in scripts/*) set -- "$@" --seconds 1 ;; esac ;;
replay) set -- "$@" --json ;;
sweep) set -- "$@" --seeds 1..2 --seconds 0.1 ;;
test) for word; do shift; [ "$word" = --watch ] || set -- "$@" "$word"; done ;;
esac
SDL_VIDEODRIVER=dummy exec "$WITS" "$@"
