#!/bin/sh
# Sets moth-verify's report and time beside diffoscope's: on one statement added to a C program of 600 functions, and on
# the two newest versions that apt has of a Debian package.
# Usage: benchmark.sh MOTH-VERIFY [PACKAGE]     Needs gcc, strip, apt, diffoscope and hyperfine.
set -eu
verify=$(realpath "${1:?usage: benchmark.sh MOTH-VERIFY [PACKAGE]}")
package=${2:-libpng16-16}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# Prints the program, with $1 at the start of its middle function.
program() {
    echo '#include <stdio.h>'
    echo 'int total, counts[64]; int f0(int x) { return x; }'
    for n in $(seq 599); do
        echo "__attribute__((noinline)) int f$n(int x) {"
        [ "$n" != 300 ] || echo "$1"
        case $((n % 3)) in
            0) echo "for (int i = 0; i < x; i++) total += counts[i * $n & 63];" ;;
            1) echo "if (x == $n) printf(\"message $n %d\", x);" ;;
            2) echo "switch (x & 7) { case 0: total += $n; break; case 1: x *= 7; break; case 2: puts(\"two\"); break;"
               echo "case 3: x ^= total; break; case 4: counts[3]++; break; case 5: x -= $n; }" ;;
        esac
        echo "return f$((n - 1))(x + 1) + x; }"
    done
    echo 'int main(int count, char **arguments) { return f599(count); }'
}

program '' | gcc -O2 -x c - -o a
program 'if (x == 12345) printf("back door %d", total);' | gcc -O2 -x c - -o b
strip a -o a-stripped
strip b -o b-stripped

# download RANK FILE: the package's newest version is 1.
download() {
    version=$(apt-cache madison "$package" | awk '/Packages$/ && !seen[$3]++ { print $3 }' | sed -n "$1p")
    echo "$2 is $package ${version:?apt has only one version of $package; name another package}"
    apt-get -qq download "$package=$version"
    mv "$package"_*.deb "$2"
}
download 2 old.deb
download 1 new.deb

for pair in 'a b' 'a-stripped b-stripped' 'old.deb new.deb'; do
    for tool in "'$verify' diff" diffoscope; do
        echo "$(sh -c "$tool $pair" | wc -l) lines: $tool $pair"
    done
done
for pair in 'a b' 'old.deb new.deb'; do
    hyperfine --ignore-failure --shell none --runs 5 "'$verify' diff $pair" "diffoscope $pair"
done
