// A pointer in constant data keeps all 64 bits of its distance from its object.
#include <stdint.h>
#include <stdio.h>

char text[] = "moth";
const uintptr_t tagged = (uintptr_t)text + (5UL << 48) + 1;
const uintptr_t others[] = {(uintptr_t)text + 0x7ffffff0, (uintptr_t)text - (1UL << 31), (uintptr_t)text + 2};

__attribute__((noinline)) int tag(void) { return tagged >> 48; }
__attribute__((noinline)) char letter(uintptr_t offset) { return *(char *)(tagged - offset); }
__attribute__((noinline)) long distance(uintptr_t address) { return address - (uintptr_t)text; }

int main(void) {
    printf("%d %c\n", tag(), letter(5UL << 48));
    // out: 5 o
    printf("%ld %ld %ld\n", distance(others[0]), distance(others[1]), distance(others[2]));
    // out: 2147483632 -2147483648 2
}
