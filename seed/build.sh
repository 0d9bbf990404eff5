#!/bin/sh
# Climbs the ladder alone: `sh seed/build.sh FOLDER` leaves hex0, hex1, wordc and seedc in FOLDER.
set -eu
export LC_ALL=C

fail() {
    printf 'seed: %s\n' "$1" >&2
    exit 1
}

built() {
    printf '%s %s\n' "${1##*/}" "$2"
}

if [ $# -ne 1 ] || [ -z "$1" ]; then
    echo "usage: sh seed/build.sh FOLDER" >&2
    exit 2
fi
case $1 in
    /*) folder=$1 ;;
    *) folder=./$1 ;;
esac
here=$(dirname -- "$0")
mkdir -p "$folder"
# shellcheck source=/dev/null # it is checked on its own
. "$here/ladder.sh"
climb "$here" "$folder"
