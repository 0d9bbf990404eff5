#!/bin/sh
# Double-compiles Debian's Go from gccgo, and compares the result with the installed toolchain.
# It needs the packages golang-1.19-src, golang-1.19-go, gccgo-12 and gcc, but not root.
#
# Usage: recipes/audit-go.sh MOTH-VERIFY [ARGUMENT..]
# The arguments go to `moth-verify ddc`.
set -eu

verify=${1:?usage: audit-go.sh MOTH-VERIFY [ARGUMENT..]}
shift
installed=/usr/lib/go-1.19
if [ ! -f $installed/src/make.bash ] || [ ! -x $installed/bin/go ]; then
    echo "audit-go.sh: install golang-1.19-src and golang-1.19-go" >&2
    exit 2
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 2' HUP INT TERM

# The tests' data is full of binaries, and no part of the toolchain.
mkdir -p "$work/source" "$work/golang-1.19-go/pkg"
cp -RH $installed/VERSION $installed/src "$work/source"
find "$work/source" -name testdata -prune -exec rm -r {} +

cp -Rp $installed/bin "$work/golang-1.19-go"
cp -Rp $installed/pkg/linux_amd64 $installed/pkg/tool "$work/golang-1.19-go/pkg"
chmod 755 "$work/golang-1.19-go" "$work/golang-1.19-go/pkg"

"$verify" ddc "$work/golang-1.19-go" --recipe "$(dirname "$0")/go.toml" --source "$work/source" "$@"
