#!/bin/sh
# Fetches Debian's source of tcc, and double-compiles it with gcc, clang and, if one lies beside moth-verify, moth-cc.
# It needs apt and dpkg-dev, but not root.
#
# Usage: recipes/audit-tcc.sh MOTH-VERIFY [ARGUMENT..]
# The arguments go to `moth-verify ddc`: /usr/bin/tcc --run-suspect, say, audits the installed tcc as well.
set -eu

verify=${1:?usage: audit-tcc.sh MOTH-VERIFY [ARGUMENT..]}
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial" "$work/cache" "$work/parts"

# A private deb-src list for the archive that this machine takes its packages from.
# shellcheck disable=SC2016  # apt fills in these fields
apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' 'Component: main' |
    sort -u >"$work/parts/debian.list"
if [ ! -s "$work/parts/debian.list" ]; then
    echo "audit-tcc.sh: apt knows no Debian archive; run apt-get update" >&2
    exit 2
fi

private_apt() {
    apt-get -qq -o Dir::Etc::SourceList="$work/none" -o Dir::Etc::SourceParts="$work/parts" \
        -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work/cache" -o APT::Sandbox::User="$(id -un)" "$@" >&2
}
private_apt update || exit 2
(cd "$work" && private_apt source tcc) || exit 2

# The recipe ends with its table of trusted compilers.
cp "$(dirname "$0")/tcc.toml" "$work"
moth_cc=$(dirname "$(command -v "$verify")")/moth-cc
if [ -x "$moth_cc" ]; then
    cp "$moth_cc" "$work"
    echo 'moth-cc = { program = "./moth-cc" }' >>"$work/tcc.toml"
fi

"$verify" ddc --recipe "$work/tcc.toml" --source "$work"/tcc-*/ "$@"
