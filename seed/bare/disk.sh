# shellcheck shell=sh
# Writes the boot disk, for `./bootstrap.sh --disk FILE`, which defines `fail`, `say`, `walk_source` and `source_hash`.
#
#   the boot sector    sector.hex0, made by the shell as the first hex0 is; all the rest is text
#   the index          as sector.hex0 describes it
#   the source         its files, one after another, and blanks up to the end of a block
#   results.tar        16 MiB of blanks, where the kernel leaves what it has built

SECTOR_BYTES=512
BLOCK_BYTES=16384
ROOM_BYTES=16777216

# Prints SIZE PATH for each file. sha256sum would spell a backslash or a control character in another way than the
# kernel does, and the hashes of the source would differ.
list_sizes() {
    for path in "$@"; do
        case $path in
            *[[:cntrl:]\\]*) fail "the disk cannot hold $path: its name has a backslash or a control character" ;;
        esac
        size=$(wc -c <"$path") || fail "cannot read $path"
        say "$((size)) $path"
    done
}

# blanks COUNT: so many bytes, as lines.
blanks() {
    left=$1
    while [ "$left" -gt 0 ]; do
        length=$((left < BLOCK_BYTES ? left : BLOCK_BYTES))
        printf "%$((length - 1))s\n" ''
        left=$((left - length))
    done
}

index_line() {
    printf '%9d %9d %s\n' "$1" "$2" "$3"
}

# index PLACE: the index of the files in `sizes`, if the first starts there. Leaves where the last ends in `text_end`,
# and where the room for results starts in `room`.
index() {
    text_end=$1
    while IFS= read -r line; do
        index_line "$text_end" "${line%% *}" "${line#* }"
        text_end=$((text_end + ${line%% *}))
    done <<END
$sizes
END
    room=$(((text_end + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES))
    index_line "$room" "$ROOM_BYTES" results.tar
    say ''
}

write_disk() {
    # Renaming a file onto a device or a link would replace that, and writing through it could ruin a disk in use.
    if [ -L "$1" ] || { [ -e "$1" ] && [ ! -f "$1" ]; }; then fail "$1 is no plain file; --disk writes only those" 2; fi
    draft=${1%/*}/.${1##*/}.$$
    trap 'rm -f "$draft"' EXIT
    trap 'exit 1' HUP INT PIPE TERM
    true >"$draft" || fail "cannot write $1" 2

    source_before=$(source_hash)
    sizes=$(walk_source list_sizes)
    index_bytes=$(index 0 | wc -c)
    {
        unhex <seed/bare/sector.hex0
        index $((SECTOR_BYTES + index_bytes))
        walk_source cat
        blanks $((room - text_end + ROOM_BYTES))
    } >"$draft"
    [ "$(source_hash)" = "$source_before" ] || fail "the source changed while it was being written"
    [ $(($(wc -c <"$draft"))) -eq $((room + ROOM_BYTES)) ] || fail "sector.hex0 does not spell $SECTOR_BYTES bytes"
    mv -f "$draft" "$1"
    say "$source_before  the source"
    say "Wrote $1. docs/bootstrap.md shows how to boot it."
}
