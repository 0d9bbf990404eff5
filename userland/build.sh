# shellcheck shell=sh disable=SC2154 # bootstrap.sh sets tarballs, until and stages
# Builds the userland, for `./bootstrap.sh --userland SOURCES`, with whose functions and variables it works.
# docs/userland.md explains it.
#
# A recipe runs under `sh -eux` in its unpacked source, with no other variables than these:
#
#   ROOT       the system so far, which it adds to       CC         moth-cc, for static programs of that system
#   USERLAND   a copy of this folder                     JOBS       how many processors there are
#   OWN_PATH   ROOT's programs, and kit                  PATH       OWN_PATH; until ROOT has a shell, then the host's

# each_package COMMAND: runs it with NAME HASH TARBALL for each package that is wanted.
each_package() {
    while read -r package pin pool_path <&3; do
        case $package in '#'* | '') continue ;; esac
        "$1" "$package" "$pin" "$tarballs/${pool_path##*/}" 3<&-
        [ "$package" != "$until" ] || break
    done 3<userland/pins
}

check_tarball() {
    [ -f "$3" ] || fail "$3 is missing; userland/fetch gets it" 2
    [ "$(hash_of "$3")" = "$2" ] || fail "$3 does not have its pinned hash; userland/fetch gets the right one" 2
}

name_package() {
    say "$1"
}

# ---- One package ----

has_own_shell() {
    [ -x "$system/bin/sh" ]
}

# in_system COMMAND..: runs a program, given by its path, with a recipe's variables.
in_system() {
    own_path=$system/bin:$work/tools
    if has_own_shell; then search_path=$own_path; else search_path=$own_path:$PATH; fi
    "$kit" alone ROOT="$system" USERLAND="$work/userland" OWN_PATH="$own_path" PATH="$search_path" \
        CC="moth-cc --sysroot=$system -static" JOBS="$("$kit" processors)" TMPDIR="$work/tmp" LC_ALL=C TZ=UTC0 "$@"
}

# unpack TARBALL FOLDER RECIPE. Our own tar leaves out what the recipe's lines `# Unused: PATTERN` match.
unpack() {
    if has_own_shell; then
        "$kit" lines '# Unused: ' "$3" >"$work/unused" && mkdir "$2" &&
            in_system "$system/bin/tar" -xof "$1" -X "$work/unused" -C "$2"
    else
        "$kit" unpack "$1" "$2"
    fi
}

# follow_recipe NAME TARBALL. Most tarballs hold one folder, and the work starts there.
follow_recipe() (
    recipe=$work/userland/recipes/$1.sh
    unpack "$2" "$work/$1" "$recipe" && cd "$work/$1" || exit
    set -- ./*
    if [ $# -eq 1 ] && [ -d "$1" ]; then cd "$1" || exit; fi
    if has_own_shell; then shell=$system/bin/sh; else shell=/bin/sh; fi
    in_system "$shell" -eux "$recipe"
)

# A log's last 20 lines, or those up to make's first complaint, after which other jobs go on for a while.
show_failure() {
    set --
    while IFS= read -r line; do
        set -- "$@" "$line"
        [ $# -le 20 ] || shift
        case $line in make*': *** '*) break ;; esac
    done
    printf '  %.1000s\n' "$@"
}

build_package() {
    check_tarball "$@"
    if ! follow_recipe "$1" "$3" </dev/null >"$logs/$1.log" 2>&1; then
        show_failure <"$logs/$1.log" >&2
        fail "could not build $1; its log is $logs/$1.log, and its files are in $work/$1"
    fi
    rm -rf "${work:?}/$1"
    case $1 in
        musl) product=lib/libc.a ;;
        tcc) product=lib/tcc/tcc ;;
        binutils) product=bin/ld ;;
        *) product=bin/$1 ;;
    esac
    cp "$system/$product" "$packages/$1"
    built "$packages/$1" "$product of ${3##*/}"
}

# ---- The system ----

# Makefiles and `configure` scripts cannot work in a folder with a blank or a quote in its path.
choose_work_folder() {
    work=$(cd "$stages" && pwd -P)/userland-work
    rm -rf "$work"
    case $work in *[!A-Za-z0-9_./+-]*) work=/tmp/moth-userland.$$ ;; esac
    (umask 077 && mkdir "$work") || fail "cannot make $work" 2
}

# build_userland MOTH MOTH_CC ARCHIVE: also leaves each package's log and chief product among the stages.
build_userland() (
    umask 022
    kit=$stages/kit logs=$stages/logs packages=$stages/packages
    choose_work_folder
    system=$work/root
    mkdir -p "$logs" "$packages" "$work/tools" "$work/tmp"
    for folder in bin dev include lib mnt proc tmp; do mkdir -p "$system/$folder"; done
    cp -R userland "$work"
    cp "$kit" "$work/tools"
    cp "$1" "$system/bin/moth"
    cp "$2" "$system/bin/moth-cc"
    cp userland/bin/cc "$system/bin"
    chmod -R u+w "$work/userland" "$system"
    chmod +x "$system/bin/cc"
    "$kit" link . "$system/usr"

    each_package build_package
    "$kit" pack "$system" >"$3" || fail "could not pack the userland"
    rm -rf "$work"
)

# ---- The unpacked system ----

# People work inside it, and mount things there. So it is removed only if it is still just as it was left.
remove_userland() {
    [ -e "$1" ] || [ -L "$1" ] || return 0
    if [ -L "$1" ] || [ ! -f "$stages/userland.hash" ] ||
        [ "$("$stages/kit" pack "$1" | sha256sum)" != "$(cat "$stages/userland.hash")" ]; then
        fail "$1 is not as a bootstrap left it; move it away, or give another --out" 2
    fi
    rm -rf "$1"
}

# place_userland ARCHIVE FOLDER
place_userland() {
    sha256sum <"$1" >"$stages/userland.hash"
    rm -rf "$stages/userland-draft"
    (umask 022 && "$stages/kit" unpack "$1" "$stages/userland-draft") && chmod 1777 "$stages/userland-draft/tmp" &&
        mv "$stages/userland-draft" "$2" && return
    fail "cannot write $2"
}

# ---- What it trusts ----

# A recipe's lines `# Shipped: ..` name the generated files that it takes from the tarball, and does not make again.
list_shipped() {
    while IFS= read -r line; do
        case $line in '# Shipped: '*) say "$1, as shipped: ${line#*: }." ;; esac
    done <"userland/recipes/$1.sh"
}

userland_trust() {
    say "The tarballs that userland/pins lists."
    each_package list_shipped
}
