#!/bin/sh
# Makes the release archive: both roots build the binaries, and it packs them with the source, SHA256SUMS and the
# reports. The same source and the same Rust give the same bytes. Needs git, GNU tar and gzip.
#
# usage: packaging/release.sh [FOLDER]      the archive goes there; default: build
set -eu
export LC_ALL=C
unset CDPATH GZIP TAR_OPTIONS

source=$(cd -- "$(dirname -- "$0")/.." && pwd -P)
case $#:${1-} in
    0: | 1:[!-]*) ;;
    *) echo "usage: packaging/release.sh [FOLDER]" >&2; exit 2 ;;
esac
folder=${1:-$source/build}
mkdir -p -- "$folder"
folder=$(cd -- "$folder" && pwd -P)
work=$(mktemp -d "$folder/.release.XXXXXX")
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM

if ! git -C "$source" ls-files -z >"$work/files" || [ ! -s "$work/files" ]; then
    echo "release: $source is no git checkout, so its files cannot be listed" >&2
    exit 2
fi
"$source/bootstrap.sh" --root both --out "$work/build" >&2
version=$("$work/build/moth" --version)
name=moth-${version##* }-x86_64-linux

mkdir "$work/$name" "$work/$name/source"
for file in moth moth1 moth-cc moth-verify SHA256SUMS report.html report.json; do
    cp "$work/build/$file" "$work/$name/"
done
cp "$source/LICENSE" "$work/$name/"
tar -C "$source" --null --files-from "$work/files" -cf "$work/source.tar"
tar -C "$work/$name/source" -xf "$work/source.tar"

# Nothing of this machine goes in: no times, owners, umask or order of files.
tar -C "$work" --format=gnu --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX,a-s \
    -cf "$work/$name.tar" "$name"
gzip -9 --no-name "$work/$name.tar"
mv -f "$work/$name.tar.gz" "$folder/"
printf '%s\n' "$folder/$name.tar.gz"
