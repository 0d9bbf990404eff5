#!/bin/sh
# Builds Moth from its two roots, and checks that they reach the same bytes. docs/bootstrap.md explains it.
#
# rustc is one of the suspects, so nothing that it built gets to judge. The seed root runs first and to the end, its
# hashes stay in this shell's variables, and the verdict comes from cmp and sha256sum. moth-verify only explains.
set -eu
export LC_ALL=C
unset CDPATH

usage() {
    cat <<'END'
usage: ./bootstrap.sh [--root rust|seed|both] [--out DIR] [--expect SHA256SUMS] [--install PREFIX]
                      [--until moth1|moth|tcc] [--userland SOURCES]
       ./bootstrap.sh --disk FILE

  --root ROOT         start from stage0 in Rust, from the seed in hex, or from both; default: all that can run here
  --out DIR           where the results go; default: build, beside this script
  --until NAME        stop at moth1, before the optimiser; at moth, before the C compiler; or at the userland's tcc
  --userland SOURCES  go on to a system with a C library, a shell, make and binutils; userland/fetch fills SOURCES
  --expect FILE       fail unless the results have the hashes that FILE publishes
  --install PREFIX    also put moth, moth-cc and moth-verify in PREFIX/bin
  --disk FILE         only write a disk image, which climbs from the seed on a PC with no operating system

Status: 0 if all was built and agrees, 1 if not, 2 for a wrong call or a machine that cannot do it.
END
}

# ---- Messages ----

say() {
    printf '%s\n' "$*"
}

fail() {
    say "bootstrap: $1" >&2
    exit "${2:-1}"
}

# Whole seconds only, where date has no %N.
milliseconds() {
    set -- "$(date +%s.%N)"
    case ${1#*.} in
        [0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9]) say $((${1%.*} * 1000 + 1${1#*.} / 1000000 - 1000)) ;;
        *) say $((${1%.*} * 1000)) ;;
    esac
}

hash_of() {
    digest=$(sha256sum <"$1") || return
    say "${digest%% *}"
}

# built FILE HOW: prints a step's line.
built() {
    now=$(milliseconds)
    printf '  %-17s %8d bytes %6d ms  %.12s  %s\n' \
        "${1##*/}" $(($(wc -c <"$1"))) $((now - step_start)) "$(hash_of "$1")" "$2"
    step_start=$now
}

# ---- The call ----

absolute() {
    case $1 in
        /*) say "$1" ;;
        *) say "$PWD/$1" ;;
    esac
}

read_options() {
    source=$(cd -- "$(dirname -- "$0")" && pwd -P)
    root='' out=$source/build until='' expect='' prefix='' tarballs='' disk='' other=''
    while [ $# -gt 0 ]; do
        case $1 in
            -h | --help) usage; exit 0 ;;
            --*=*) option=${1%%=*} value=${1#*=} ;;
            *) option=$1 value=${2-}; [ $# -eq 1 ] || shift ;;
        esac
        shift
        case $option in
            --root) root=$value ;;
            --out) out=$(absolute "$value") ;;
            --until) until=$value ;;
            --expect) expect=$(absolute "$value") ;;
            --install) prefix=$(absolute "$value") ;;
            --userland) tarballs=$(absolute "$value") ;;
            --disk) disk=$(absolute "$value") ;;
            *) fail "unknown option $option; see --help" 2 ;;
        esac
        [ -n "$value" ] || fail "$option needs a value" 2
        [ "$option" = --disk ] || other=$option
    done
    [ -z "$disk" ] || [ -z "$other" ] || fail "--disk builds nothing here, so it does not go with $other" 2
    case $root in '' | rust | seed | both) ;; *) fail "--root takes rust, seed or both, not $root" 2 ;; esac
    choose_results
    [ -z "$prefix" ] || [ "$until" != moth1 ] || fail "--install needs moth, which --until moth1 leaves out" 2
    stages=$out/stages
}

# Each root builds the `compared` results. The others follow from those and the source, so the first root's are enough.
choose_results() {
    compared='moth1 moth'
    case $until:${tarballs:+userland} in
        moth1:) compared=moth1 results=moth1 ;;
        moth:) results=$compared ;;
        : | tcc:userland) results="$compared moth-cc" ;;
        :userland) results="$compared moth-cc userland.tar" ;;
        tcc:) fail "--until tcc needs --userland" 2 ;;
        moth1:* | moth:*) fail "--until $until stops before the userland" 2 ;;
        *) fail "--until takes moth1, moth or tcc, not $until" 2 ;;
    esac
}

lower_case_hex() (
    rest=$1
    while [ -n "$rest" ]; do
        printf %x "0x${rest%"${rest#?}"}"
        rest=${rest#?}
    done
)

# Keeps the published hashes of the results in `published`, as words NAME=HASH.
read_published() {
    published=''
    [ -n "$expect" ] || return 0
    if [ -d "$expect" ] || [ ! -r "$expect" ]; then fail "cannot read $expect" 2; fi
    byte_order_mark=$(printf '\357\273\277')
    blanks=$(printf ' \t\r')
    while IFS=$blanks read -r hash file || [ -n "$hash" ]; do
        hash=${hash#"$byte_order_mark"}
        file=${file%"${file##*[!"$blanks"]}"}
        file=${file##*[/*]}
        case $hash in '#'*) continue ;; esac
        for name in $results; do
            [ "$file" = "$name" ] || continue
            case ${#hash}:$hash in
                *[!0-9a-fA-F:]* | *:*:*) ;;
                64:*) published="$published $name=$(lower_case_hex "$hash")"; continue ;;
            esac
            fail "$expect gives $name no SHA-256 hash" 2
        done
    done <"$expect"
    [ -n "$published" ] || fail "$expect lists none of: $results; it should read as sha256sum prints" 2
}

require_tools() {
    for tool in "$@"; do
        command -v "$tool" >/dev/null || fail "$tool is needed, and is not on the PATH" 2
    done
}

# read_script FILE: takes in the functions of another part of this script.
read_script() {
    [ -f "$1" ] || fail "$1 is missing" 2
    # shellcheck source=/dev/null # each is checked on its own
    . "./$1"
}

check_machine() {
    require_tools chmod cmp cp date mkdir mv sha256sum uname wc
    platform="$(uname -s) $(uname -m)"
    [ "$platform" = "Linux x86_64" ] || fail "Moth needs Linux on x86-64, and this is $platform" 2
}

# Nothing of Rust's is run to find out: the seed comes first.
choose_roots() {
    no_rust=''
    for member in tests verify stage0; do
        [ -f $member/Cargo.toml ] || no_rust="$member/ is missing"
    done
    command -v cargo >/dev/null || no_rust="cargo is not on the PATH"
    if [ -z "$root" ] && [ -n "$no_rust" ]; then
        say "Running the seed root alone: $no_rust."
        root=seed
    fi
    root=${root:-both}
    [ "$root" = seed ] || [ -z "$no_rust" ] || fail "the Rust root cannot run: $no_rust; --root seed needs no Rust" 2
    # The results that are kept are the first root's.
    case $root in
        both) roots='seed rust' first=seed ;;
        *) roots=$root first=$root ;;
    esac
}

# ---- The output folder ----

make_folder() {
    if ! mkdir -p "$1" || [ ! -w "$1" ]; then fail "cannot write in $1" 2; fi
}

remove_results() {
    for name in moth moth1 moth-cc moth0 moth-verify SHA256SUMS ${tarballs:+userland.tar}; do
        rm -f "$out/$name" "$out/.$name.$$"
    done
}

# Removes by name, since the folder may hold other people's files.
clear_output() {
    remove_results
    rm -f "$out/report.json" "$out/report.html"
    for name in hex0 hex1 wordc seedc kit moth0 moth-verify published SHA256SUMS; do
        rm -f "$stages/$name"
    done
    for name in stage1 moth1 moth1-again stage2 moth moth-again moth-cc userland.tar; do
        rm -f "$stages/seed-$name" "$stages/rust-$name"
    done
}

# place FILE FOLDER NAME: the copy appears whole or not at all, even over a program that is running.
place() {
    if [ -d "$2/$3" ] || ! cp "$1" "$2/.$3.$$" || ! mv -f "$2/.$3.$$" "$2/$3"; then
        rm -f "$2/.$3.$$"
        fail "cannot write $2/$3"
    fi
}

# ---- The chain ----

# compile NAME SOURCE COMPILER [build]: the compiler makes the stage NAME of the source.
compile() {
    "$stages/$3" ${4:+"$4"} "$2" -o "$stages/$1" --std std || fail "$3 could not compile $2"
    [ -x "$stages/$1" ] || fail "$3 made no program of $2"
    built "$stages/$1" "$2 by $3"
}

# require_same A B MESSAGE
require_same() {
    (cd "$stages" && cmp "$1" "$2" >&2) && return
    explain
    fail "$3"
}

# chain ROOT COMPILER: from a root's Core compiler to the results. A later root is compared with the first as early as
# can be, so that no more is run of a compiler that differs.
chain() {
    compile "$1-stage1" stage1/main.moth "$2"
    compile "$1-moth1" stage1/main.moth "$1-stage1" build
    require_same "$first-moth1" "$1-moth1" "THE ROOTS DISAGREE about moth1: one of them is faulty, or dishonest"
    compile "$1-moth1-again" stage1/main.moth "$1-moth1" build
    require_same "$1-moth1" "$1-moth1-again" "$1-moth1 does not rebuild itself to the same bytes"
    [ "$until" != moth1 ] || return 0

    compile "$1-stage2" stage2/main.moth "$1-moth1" build
    compile "$1-moth" stage2/main.moth "$1-stage2" build
    require_same "$first-moth" "$1-moth" "THE ROOTS DISAGREE about moth: one of them is faulty, or dishonest"
    compile "$1-moth-again" stage2/main.moth "$1-moth" build
    require_same "$1-moth" "$1-moth-again" "$1-moth does not rebuild itself to the same bytes"
}

# From the first root's moth to the results that are built once.
beyond_moth() {
    [ "$results" != "$compared" ] || return 0
    compile "$first-moth-cc" cc/main.moth "$first-moth" build
    [ -n "$tarballs" ] || return 0
    say "The userland"
    compile kit userland/kit/main.moth "$first-moth" build
    remove_userland "$out/userland"
    build_userland "$stages/$first-moth" "$stages/$first-moth-cc" "$stages/$first-userland.tar"
}

seed_root() {
    say "The seed root"
    [ -f seed/ladder.sh ] || fail "seed/ is missing; --root rust does without it" 2
    read_script seed/ladder.sh
    climb seed "$stages"
    chain seed seedc
}

# The flags keep this machine's paths out of the binaries. They would make cargo rebuild all that `cargo test` built,
# so they get a target folder of their own. A wrapper around rustc could hand over anything, so none is used.
run_cargo() {
    separator=$(printf '\037')
    flags="--remap-path-prefix=${CARGO_HOME:-${HOME-}/.cargo}=/cargo$separator--remap-path-prefix=$target=/target"
    # Only vendored crates are named by the source's path. Without this flag, checkouts can share a target folder.
    [ ! -d .cargo ] || flags="--remap-path-prefix=$source=/moth$separator$flags"
    CARGO_ENCODED_RUSTFLAGS=$flags RUSTC_WRAPPER='' RUSTC_WORKSPACE_WRAPPER='' \
        cargo "$@" --quiet --release --locked --target-dir "$target" ||
        fail "cargo could not build stage0 and moth-verify; --root seed needs no Rust"
}

# Has cargo build both programs, and copies them from where it says that they are: its settings may name a target,
# which adds a folder. Keeps its messages in `messages`.
build_with_cargo() {
    messages=$(run_cargo build --package moth0 --package moth-verify --message-format json-render-diagnostics) || exit
    for name in moth0 moth-verify; do
        folder=${messages%"/release/$name\",\"fresh\":"*}
        [ "$folder" != "$messages" ] || fail "cargo did not say where it put $name"
        case ${folder##*/} in
            "${target##*/}") place "$target/release/$name" "$stages" "$name" ;;
            *) place "$target/${folder##*/}/release/$name" "$stages" "$name" ;;
        esac
    done
}

# receipt NAME FOLDER: one hash for a program of cargo's and for the source that it comes from.
receipt() {
    { walk sha256sum Cargo.toml Cargo.lock "$2"; sha256sum <"$stages/$1"; } | sha256sum
}

# cargo tells by the files' times alone whether an old build will do. What it did not compile in this run is taken only
# with the receipt of the run that did.
rust_root() {
    say "The Rust root"
    [ -d "$target" ] || say "  (cargo's first build takes a minute or two)"
    build_with_cargo
    accept stage0 moth0
    accept verify moth-verify diff report
    chain rust moth0
}

# accept FOLDER PROGRAM LIBRARY..: each library is the package moth-LIBRARY in FOLDER/LIBRARY.
accept() {
    home=$1 program=$2
    shift 2
    if was_reused "$home" "$@" &&
        [ "$(receipt "$program" "$home")" != "$(cat "$target/$program.receipt" 2>/dev/null)" ]; then
        run_cargo clean --package "$program"
        for library in "$@"; do run_cargo clean --package "moth-$library"; done
        build_with_cargo
        ! was_reused "$home" "$@" || fail "cargo would not compile $program again; remove $target"
    fi
    receipt "$program" "$home" >"$target/$program.receipt"
    built "$stages/$program" "by cargo"
}

# was_reused FOLDER LIBRARY..: whether cargo's messages call any part of that package, or of a library in it, fresh.
was_reused() {
    say "$messages" | {
        top=$1
        shift
        while read -r message; do
            for part in '' "$@"; do
                case $message in *"/$top${part:+/$part}/Cargo.toml\""*'"fresh":true'*) exit 0 ;; esac
            done
        done
        exit 1
    }
}

# ---- Judging ----

# walk COMMAND PATH..: gives the command the files there, some at a time; in each folder, its subfolders' come first.
walk() (
    command=$1
    shift
    for path in "$@"; do
        shift
        if [ -d "$path" ]; then walk "$command" "$path"/*; elif [ -f "$path" ]; then set -- "$@" "$path"; fi
    done
    [ $# -eq 0 ] || "$command" "$@"
)

# "The source" is all that the seed root reads. The boot disk and moth-verify hash the same files in the same order.
walk_source() {
    walk "$1" bootstrap.sh seed std stage1 stage2 cc userland
}

source_hash() {
    digest=$(walk_source sha256sum | sha256sum)
    say "${digest%% *}"
}

# sums_of PREFIX NAMES: what SHA256SUMS says of the results whose paths start so.
sums_of() {
    for name in $2; do
        say "$(hash_of "$1$name")  $name"
    done
}

# The reports cannot know of this, and would say that all is well.
fail_tampered() {
    rm -f "$out/report.json" "$out/report.html"
    fail "$1"
}

# require_unchanged PREFIX NAMES SUMS
require_unchanged() {
    [ "$(sums_of "$1" "$2")" = "$3" ] || fail_tampered "the results changed after they were built"
}

check_published() {
    for entry in $published; do
        hash=$(hash_of "$stages/$first-${entry%=*}")
        [ "$hash" = "${entry#*=}" ] || fail "${entry%=*} is $hash, but $expect publishes ${entry#*=}"
    done
}

# Has moth-verify, if it has been built, write the reports on the stages so far. Its status decides nothing.
explain() {
    [ -f "$stages/moth-verify" ] || return 0
    set -- --source "$source" --json "$out/report.json" --html "$out/report.html"
    for arm in $roots; do
        case $arm in
            seed) for name in hex0 hex1 wordc seedc; do set -- "$@" --step "seed:$name=$stages/$name"; done ;;
            rust) set -- "$@" --step "rust:moth0=$stages/moth0" ;;
        esac
        set -- "$@" --step "$arm:$arm-stage1=$stages/$arm-stage1"
        for name in moth1 moth1-again stage2 moth moth-again; do
            [ ! -f "$stages/$arm-$name" ] || set -- "$@" --step "$arm:${name%-again}=$stages/$arm-$name"
        done
    done
    for name in $compared; do
        [ ! -f "$stages/$first-$name-again" ] || set -- "$@" --result "$name"
    done
    [ ! -f "$stages/$first-moth-cc" ] || set -- "$@" --step "$first:moth-cc=$stages/$first-moth-cc" --result moth-cc
    if [ -f "$stages/$first-userland.tar" ]; then
        for name in $(each_package name_package); do set -- "$@" --step "$first:$name=$stages/packages/$name"; done
        [ -n "$until" ] || set -- "$@" --step "$first:userland.tar=$stages/$first-userland.tar" --result userland.tar
        while IFS= read -r line; do set -- "$@" --trusted "$line"; done <<END
$(userland_trust)
END
    fi
    if [ -n "$published" ]; then
        for entry in $published; do say "${entry#*=}  ${entry%=*}"; done >"$stages/published"
        set -- "$@" --expect "$stages/published"
    fi
    explanation=$("$stages/moth-verify" chain "$@" 2>&1) || say "$explanation" >&2
    [ ! -f "$out/report.html" ] || say "Reports: $out/report.html and report.json"
}

publish() {
    for name in $results; do place "$stages/$first-$name" "$out" "$name"; done
    require_unchanged "$out/" "$results" "$sums"
    if [ -n "$tarballs" ]; then
        require_unchanged "$stages/" "kit $first-userland.tar" "$userland_sums"
        place_userland "$stages/$first-userland.tar" "$out/userland"
    fi
    if [ "$root" != seed ]; then
        place "$stages/moth0" "$out" moth0
        place "$stages/moth-verify" "$out" moth-verify
    fi
    say "$sums" >"$stages/SHA256SUMS"
    place "$stages/SHA256SUMS" "$out" SHA256SUMS
    rm "$stages/SHA256SUMS"
}

install_results() {
    installed=''
    for name in moth moth-cc moth-verify; do
        [ -f "$out/$name" ] || continue
        place "$out/$name" "$prefix/bin" "$name"
        installed="${installed:+$installed, }$name"
    done
    say "Installed in $prefix/bin: $installed."
    [ "$root" != seed ] || say "moth-verify needs the Rust root."
}

verdict() {
    case $until in
        moth1) subject=moth1 stable='it rebuilds itself' ;;
        *) subject='moth1 and moth' stable='each rebuilds itself' ;;
    esac
    if [ "$root" = both ]; then
        say "Shown: two roots that share no compiler reach the same $subject, and $stable."
        say "Not shown: that the source is honest, or sh, its tools, the kernel and the processor."
    else
        say "Shown: the $root root alone reaches $subject, and $stable."
        say "Not shown: that a second root agrees. A compiler that rebuilds itself is stable, not thereby honest."
    fi
    if [ -n "$tarballs" ]; then
        say "The userland also trusts:"
        userland_trust | while IFS= read -r line; do say "  $line"; done
    fi
    for entry in $published; do say "${entry%=*} has the hash that $expect publishes."; done
}

main() {
    read_options "$@"
    target=$(absolute "${CARGO_TARGET_DIR:-$source/target}")/bootstrap
    cd "$source"
    if [ -n "$disk" ]; then
        require_tools cat mv rm sha256sum wc
        read_script seed/ladder.sh
        read_script seed/bare/disk.sh
        write_disk "$disk"
        return
    fi
    # The published hashes are read first: they may be the last run's, which is about to be removed.
    read_published
    if [ -n "$tarballs" ]; then
        require_tools sha256sum
        read_script userland/build.sh
        each_package check_tarball
    fi
    clear_output
    check_machine
    choose_roots
    make_folder "$stages"
    [ -z "$prefix" ] || make_folder "$prefix/bin"
    trap remove_results EXIT
    trap 'exit 1' HUP INT PIPE TERM

    source_before=$(source_hash)
    step_start=$(milliseconds)
    if [ "$first" = seed ]; then seed_root; else rust_root; fi
    beyond_moth
    sums=$(sums_of "$stages/$first-" "$results")
    compared_sums=$(sums_of "$stages/$first-" "$compared")
    [ -z "$tarballs" ] || userland_sums=$(sums_of "$stages/" "kit $first-userland.tar")
    say "$sums"
    say "$source_before  the source"
    [ "$root" != both ] || rust_root

    explain
    [ "$(source_hash)" = "$source_before" ] || fail_tampered "the source changed while it was being built"
    for arm in $roots; do require_unchanged "$stages/$arm-" "$compared" "$compared_sums"; done
    require_unchanged "$stages/$first-" "$results" "$sums"
    check_published
    publish
    trap - EXIT
    [ -z "$prefix" ] || install_results
    say "Results: $out"
    verdict
}

# One line, so that the shell has read all of this file before anything else runs that could rewrite it.
main "$@"; exit
