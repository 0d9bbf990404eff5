#!/bin/sh
# Common symbols.
# shellcheck source=tests/linking/common.sh
. "$(dirname "$0")/common.sh"

object small 'char pad; char shared[3];' -fcommon
object wide 'char shared[64] __attribute__((aligned(64)));' -fcommon
object show 'extern char shared[]; int main() { char *volatile at = shared; printf("%ld", (long)at % 64); }'
prints 0 show.o small.o wide.o

object main 'int value; int main() { printf("%d", value); }' -fcommon
object seven 'int value = 7;'
object other 'int value; int main;' -fcommon
object weak '__attribute__((weak)) int value = 9;'
ar rc seven.a seven.o
ar rc other.a other.o
"$LINKER" -shared seven.o -o libseven.so
prints 7 main.o seven.a
prints 0 main.o other.a weak.o
prints 7 main.o -L. -lseven

object large 'char huge[3L << 30]; int small; int main() { huge[sizeof huge - 1] = 1; printf("%d", small); }' \
    -fcommon -mcmodel=medium
prints 0 large.o

object roomy 'int table[100]; void fill() { for (int at = 0; at < 100; at++) table[at] = 9; }'
object narrow 'int table[1], after[4]; void fill(); int main() { fill(); printf("%d %d", *table, after[1]); }' -fcommon
"$LINKER" -shared roomy.o -o libroomy.so
prints "9 0" narrow.o -L. -lroomy
