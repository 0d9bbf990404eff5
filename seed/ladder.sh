# shellcheck shell=sh
# The steps from hex to seedc, for bootstrap.sh and build.sh. docs/bootstrap.md explains the rungs.
# bare/kernel/ladder.word takes the same steps on the boot disk.
#
# Beyond the shell it needs cmp, chmod and rm. The script that reads this file defines `fail MESSAGE`, and
# `built FILE HOW`, which hears of each rung.

# Does hex0's job with the shell alone. Octal is the only escape that every shell's printf knows.
unhex() {
    while read -r line || [ -n "$line" ]; do
        for pair in ${line%%[!0-9A-F ]*}; do
            byte=$((0x$pair))
            # shellcheck disable=SC2059 # the format is the escape
            printf "\\$((byte / 64))$((byte / 8 % 8))$((byte % 8))"
        done
    done
}

# rung FILE COMMAND..: what the command writes becomes the program FILE.
rung() {
    program=$1
    shift
    if ! "$@" >"$program"; then
        rm -f "$program"
        fail "could not build ${program##*/}"
    fi
    chmod +x "$program"
}

# rebuilds FILE SOURCE: the program must make its own bytes of its source.
rebuilds() {
    "$1" <"$2" >"$1-again" || fail "${1##*/} failed on its own source; can programs run in ${1%/*}?"
    cmp "$1" "$1-again" >&2 || fail "${1##*/} does not rebuild itself"
    rm "$1-again"
}

# climb SEED FOLDER: builds the four rungs of the sources in SEED, and leaves them in FOLDER.
climb() {
    seed=$1
    rungs=$2
    rm -f "$rungs/hex0" "$rungs/hex1" "$rungs/wordc" "$rungs/seedc"

    rung "$rungs/hex0" unhex <"$seed/hex0.hex0"
    rebuilds "$rungs/hex0" "$seed/hex0.hex0"
    built "$rungs/hex0" "by the shell's printf; rebuilds itself"

    rung "$rungs/hex1" "$rungs/hex0" <"$seed/hex1.hex0"
    rebuilds "$rungs/hex1" "$seed/hex1.hex0"
    built "$rungs/hex1" "by hex0; rebuilds itself"

    rung "$rungs/wordc" "$rungs/hex1" <"$seed/wordc.hex1"
    built "$rungs/wordc" "by hex1"

    rung "$rungs/seedc" "$rungs/wordc" "$seed"/seedc/*.word
    built "$rungs/seedc" "by wordc"
}
