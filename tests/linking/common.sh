# shellcheck shell=sh disable=SC2034
# What the scripts here share. Each runs in an empty folder, once with LINKER=moth-cc and once with LINKER=gcc, so what
# it expects is also what GNU ld does. gcc compiles the objects.
set -eu
here=$(dirname "$0")

# object NAME SOURCE [FLAG..]
object() {
    printf '%s\n' "$2" >"$1.c"
    name=$1
    shift 2
    gcc -w -O1 -fPIC -include stdio.h "$@" -c "$name.c"
}

# prints TEXT FLAG..: the linked program prints this, with spaces between its lines.
prints() {
    wanted=$1
    shift
    "$LINKER" "$@" -o program
    same "$wanted" "$(LD_LIBRARY_PATH=. ./program | xargs)"
}

same() {
    [ "$1" = "$2" ] || { echo "wanted '$1', got '$2'" >&2; exit 1; }
}

# refused TEXT FLAG..: the link fails, and moth-cc's message holds the text.
refused() {
    wanted=$1
    shift
    if "$LINKER" "$@" -o unwanted 2>said; then same "a refusal" "a link of $*"; fi
    [ "$LINKER" = gcc ] || grep -qF -- "$wanted" said || same "$wanted" "$(cat said)"
}

exports() {
    nm -D --defined-only "$1" | awk '$2 != "A" { print $3 }' | sort | xargs
}
