#!/bin/sh
# Adds one statement to a C program of 600 functions, and sets moth-verify's report beside diffoscope's.
# Usage: benchmark.sh MOTH-VERIFY     Needs gcc, strip, diffoscope and hyperfine.
set -eu
verify=$(realpath "${1:?usage: benchmark.sh MOTH-VERIFY}")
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
for pair in 'a b' 'a-stripped b-stripped'; do
    for tool in "'$verify' diff" diffoscope; do
        echo "$(sh -c "$tool $pair" | wc -l) lines: $tool $pair"
    done
done
hyperfine --ignore-failure --shell none --runs 5 "'$verify' diff a b" 'diffoscope a b'
