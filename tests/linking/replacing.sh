#!/bin/sh
# A definition that is replaced is replaced wherever its own file names it. Here $LINKER compiles too.
# shellcheck source=tests/linking/common.sh
. "$(dirname "$0")/common.sh"

cat >weak.c <<'END'
#include <stdio.h>
#define WEAK __attribute__((weak))
WEAK int plain(void) { return 1; }
WEAK __attribute__((visibility("hidden"))) int hidden(void) { return 1; }
static int fallback(void) { return 1; }
WEAK int aliased(void) __attribute__((alias("fallback")));
char *inside = (char *)plain + 1;
void show(void) {
    int (*volatile all[])(void) = {plain, hidden, aliased};
    printf("%d %d %d %d", all[0](), all[1](), all[2](), inside - 1 == (char *)all[0]);
}
END
object strong 'int plain() { return 2; } int hidden() { return 2; } int aliased() { return 2; }'
object main 'void show(); int main() { show(); }'
for level in -O0 -O2; do
    prints "2 2 2 1" $level weak.c strong.o main.o
    "$LINKER" $level -fPIC -shared weak.c -o libweak.so
    prints "2 1 2 1" strong.o main.o -L. -lweak
done
