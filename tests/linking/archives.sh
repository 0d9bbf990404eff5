#!/bin/sh
# Which members of archives are taken, and in which order.
# shellcheck source=tests/linking/common.sh
. "$(dirname "$0")/common.sh"

member() {
    object "$1" "__attribute__((constructor)) static void say() { puts(\"$1\"); } $2"
}
member a 'int a() { return 1; }'
member b 'int a(); int b() { return a(); }'
member c 'int c() { return 3; }'
member other 'int a() { return 2; }'
member spare 'int spare;'
object main 'int b(), c(); extern int spare __attribute__((weak)); int main() { printf("%d %d", b() + c(), !!&spare); }'
ar rc all.a a.o b.o c.o spare.o
prints "b c a 4 0" main.o all.a
prints "b c spare a 4 1" main.o -Wl,-u,spare all.a
prints "a b c spare 4 1" main.o -Wl,--whole-archive all.a -Wl,--no-whole-archive

ar rcT thin.a a.o
ar rc libmiddle.a b.o c.o
ar rc late.a other.o
prints "b c other 5 0" main.o thin.a -L. -lmiddle late.a
prints "b c a 4 0" main.o -Wl,--start-group thin.a -L. -l:libmiddle.a -Wl,--end-group late.a
printf '/* a script */\r\nGROUP ( thin.a , -lmiddle )\r\n' >libscript.so
prints "b c a 4 0" main.o -L. -lscript

refused "\`a\` is defined twice: in \`a.o\` and in \`other.o\`" main.o a.o other.o libmiddle.a
refused "cannot find -labsent" main.o -labsent

object wrap 'int __real_c(); int __wrap_c() { return 10 * __real_c(); }'
prints "b c a 31 0" main.o wrap.o all.a -Wl,--wrap=c
prints "b c 6 0" main.o libmiddle.a -Wl,--defsym,a=c
