#!/bin/sh
# What shared libraries export, need and may replace.
# shellcheck source=tests/linking/common.sh
. "$(dirname "$0")/common.sh"

object one 'int value() { return 1; } int ask() { return value(); } int inner() { return 3; }'
object main 'int ask(); int value() { return 2; } int main() { printf("%d", ask()); }'
"$LINKER" -shared one.o -Wl,-soname -Wl,libone.so.1 -o libone.so.1
ln -s libone.so.1 libone.so
prints 2 main.o -L. -lone -Wl,--as-needed -lm
same "[libone.so.1] [libc.so.6]" "$(readelf -d program | awk '/NEEDED/ { print $5 }' | xargs)"
"$LINKER" main.o -L. -lone -Wl,-rpath,"\$ORIGIN" -o program
same 2 "$(cd / && "$OLDPWD/program")"
"$LINKER" -shared one.o -Wl,-Bsymbolic -o libbound.so
prints 1 main.o -L. -lbound

printf '{ global: a[r-t]?; local: *; };' >plain.map
"$LINKER" -shared one.o -Wl,--version-script=plain.map -o libhidden.so
same ask "$(exports libhidden.so)"
prints 1 main.o -L. -lhidden
ar rc one.a one.o
"$LINKER" -shared main.o one.a -Wl,--exclude-libs,ALL,-z,muldefs -o libexcluded.so
same "main value" "$(exports libexcluded.so)"

object versions 'int old() { return 1; } int new() { return 2; } int plain() { return 3; }
    __asm__(".symver old, get@V1; .symver new, get@@V2");'
printf '# versions\nV1 { global: get; plain; local: *; };\nV2 { get; } V1;\n' >versions.map
"$LINKER" -shared versions.o -Wl,--version-script,versions.map -o libversions.so
same "get@@V2 get@V1 plain@@V1" "$(export LC_ALL=C && exports libversions.so)"
object user 'int get(), first(), plain(); __asm__(".symver first, get@V1");
    int main() { printf("%d %d %d", first(), get(), plain()); }'
prints "1 2 3" user.o -L. -lversions
refused "no version script defines" -shared versions.o

object needy 'int missing(); int ask() { return missing(); }'
"$LINKER" -shared needy.o -o libneedy.so
refused "undefined reference to \`missing\`" -shared needy.o -Wl,--no-undefined
refused "undefined reference to \`missing\`" main.o -L. -lneedy

object plugin 'int atexit(void (*)()), host(), never(); static void bye() { puts("bye"); }
    int run() { atexit(bye); return host(); } int unbound() { return never(); }'
object host '#include <dlfcn.h>
    int host() { return 5; }
    int main() { void *plugin = dlopen("./plugin.so", RTLD_LAZY); int (*run)() = dlsym(plugin, "run");
        printf("%d\n", run()); dlclose(plugin); puts("closed"); }'
"$LINKER" -shared plugin.o -o plugin.so
prints "5 bye closed" host.o -rdynamic
echo '{ host; };' >host.list
prints "5 bye closed" host.o -Wl,--dynamic-list=host.list,--gc-sections

object chosen 'static int fast() { return 8; } static void *choose() { return fast; }
    int chosen() __attribute__((ifunc("choose"))); void *inside() { return chosen; }'
object caller 'int chosen(); void *inside(); int main() { printf("%d %d", chosen(), inside() == chosen); }'
"$LINKER" -shared chosen.o -o libchosen.so
prints "8 1" caller.o -L. -lchosen
prints "8 1" caller.o chosen.o
prints "8 1" caller.o chosen.o -static

# Code from assembly need not say that it is a function.
object untyped '__asm__(".intel_syntax noprefix; .globl untyped; untyped: mov eax, 9; ret; .att_syntax");'
object direct 'int untyped(); int main() { int (*volatile call)() = untyped; printf("%d", call()); }' -fno-pic
"$LINKER" -shared untyped.o -o libuntyped.so
[ "$LINKER" = gcc ] || prints 9 -no-pie direct.o -L. -luntyped

# The program defines what only a library of its library needs.
object deep 'int host(); int deep() { return host(); }'
object middle 'int deep(); int ask() { return deep(); }'
object top 'int ask(); int host() { return 6; } int main() { printf("%d", ask()); }'
"$LINKER" -shared deep.o -o libdeep.so
"$LINKER" -shared middle.o -L. -ldeep -o libmiddle.so
prints 6 top.o -L. -lmiddle -Wl,-rpath-link,.

# The program copies data that has a second, larger name in its library.
object whole 'int all[4] = {1, 2, 3, 4}; int last() { return all[3]; }
    __asm__(".globl first; .type first, @object; .set first, all; .size first, 4");'
object part 'extern int first; int last(); int main() { printf("%d %d", first, last()); }' -fno-pic
"$LINKER" -shared whole.o -o libwhole.so
prints "1 4" -no-pie part.o -L. -lwhole

object number 'extern char eight[]; int main() { printf("%ld", (long)eight); }' -fno-pic
prints 8 -no-pie number.o -Wl,--defsym=eight=010
