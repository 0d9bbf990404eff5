#!/bin/sh
# Sections that run or are found without being named.
# shellcheck source=tests/linking/common.sh
. "$(dirname "$0")/common.sh"

object bounds 'extern int __start_items[] __attribute__((weak)), __stop_items[] __attribute__((weak));
    extern int __start_none[] __attribute__((weak));
    int main() { printf("%ld %d", __stop_items - __start_items, !__start_none); }'
object items '__attribute__((section("items"))) int one = 1, two = 2;'
prints "2 1" bounds.o items.o -Wl,--gc-sections

object order 'void early() { puts("init"); } static void a() { puts("a"); } static void b() { puts("b"); }
    __asm__(".section .init, \"ax\"; .balign 16; call early@PLT; .text");
    __attribute__((section(".ctors"), used, aligned(8))) static void (*old[])() = {a, b};
    __attribute__((destructor)) static void late() { puts("end"); }
    int main() { puts("main"); }'
prints "init b a main end" order.o -Wl,--gc-sections

object nested 'int main() { int base = 40; int add(int n) { return base + n; }
    int (*volatile call)(int) = add; printf("%d", call(2)); }'
prints 42 nested.o 2>/dev/null
"$LINKER" bounds.o -o program
readelf -lW program | grep -q 'GNU_STACK.* RW '

object protected 'int main() { static int (*const table[])() = {main}; *(void *volatile *)table = 0; }'
"$LINKER" protected.o -o program
same 139 "$( (./program || echo $?) 2>/dev/null)"

for value in 1 2; do
    object "group$value" "__asm__(\".section .data.twin, \\\"awG\\\", @progbits, twin, comdat; .globl twin; twin: .long $value\");"
done
object twin 'extern int twin; int main() { printf("%d", twin); }'
prints 2 twin.o group2.o group1.o
"$LINKER" -r group1.o group2.o -o groups.o
prints 1 twin.o groups.o group2.o

object unused 'int missing(); int unused() { return missing(); } int main() { puts("kept"); }' -ffunction-sections
prints kept unused.o -Wl,--gc-sections
refused "undefined reference to \`missing\`, from \`unused\` in \`unused.o\`" unused.o

object aligned '__attribute__((aligned(1 << 16))) int far = 1; int main() { int *volatile at = &far; printf("%d", (short)(long)at); }'
prints 0 aligned.o
