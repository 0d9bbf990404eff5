#!/bin/sh
# Climbs the ladder: `sh seed/build.sh FOLDER` leaves hex0, hex1, wordc and seedc in FOLDER.
#
# Beyond the shell it needs chmod, cmp, dirname, mkdir and rm. After each rung it prints the rung's name and how it
# was made. docs/bootstrap.md explains the rungs.
set -eu

if [ $# -ne 1 ]; then
    echo "usage: sh seed/build.sh FOLDER" >&2
    exit 2
fi
seed=$(dirname -- "$0")
case $1 in /*) out=$1 ;; *) out=./$1 ;; esac
mkdir -p "$out"
rm -f "$out/hex0" "$out/hex1" "$out/wordc" "$out/seedc"

# Does hex0's job with the shell alone. printf knows only octal escapes in every shell.
unhex() {
    while read -r line || [ -n "$line" ]; do
        for pair in ${line%%[!0-9A-F ]*}; do
            byte=$((0x$pair))
            # shellcheck disable=SC2059 # the format is the escape
            printf "\\$((byte / 64))$((byte / 8 % 8))$((byte % 8))"
        done
    done
}

# rung NAME COMMAND..: what the command writes becomes the program NAME.
rung() {
    name=$1
    shift
    if ! "$@" >"$out/$name"; then
        rm -f "$out/$name"
        echo "seed: could not build $name" >&2
        exit 1
    fi
    chmod +x "$out/$name"
}

# rebuilds NAME SOURCE: the program must make its own bytes of its source.
rebuilds() {
    if ! "$out/$1" <"$2" | cmp - "$out/$1" >&2; then
        echo "seed: $1 does not rebuild itself" >&2
        exit 1
    fi
}

rung hex0 unhex <"$seed/hex0.hex0"
rebuilds hex0 "$seed/hex0.hex0"
echo "hex0 by the shell's printf; rebuilds itself"

rung hex1 "$out/hex0" <"$seed/hex1.hex0"
rebuilds hex1 "$seed/hex1.hex0"
echo "hex1 by hex0; rebuilds itself"

rung wordc "$out/hex1" <"$seed/wordc.hex1"
echo "wordc by hex1"

# The files are named one by one: a pattern's order would depend on the locale.
set --
for part in main support lexer parser modules types machine evaluate image \
    expressions operators sequences calls builtins statements; do
    set -- "$@" "$seed/seedc/$part.word"
done
rung seedc "$out/wordc" "$@"
echo "seedc by wordc"
