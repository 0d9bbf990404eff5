// An interpreter whose variables live across calls in some arms, and tests of bits in each byte of a word.
#include <stdio.h>

enum { ADD, DOUBLE, CALL, LOOP, STOP, ALSO_ADD };

static volatile int calls;

__attribute__((noinline)) static long outside(long number) { calls++; return number + 1; }

__attribute__((noinline)) static long run(const unsigned char *code, long turns) {
    static const void *const labels[] = {&&add, &&twice, &&call, &&loop, &&stop, &&add};
    const unsigned char *next = code;
    long total = 0, steps = 0, rare = 7;
    goto *labels[*next++];
add:    total += *next++; steps++; goto *labels[*next++];
twice:  total = total * 2 % 1000; steps++; goto *labels[*next++];
call:   total = outside(total); rare ^= total; goto *labels[*next++];
loop:   if (--turns) next = code; goto *labels[*next++];
stop:   return total * 1000000 + rare * 1000 + steps;
}

__attribute__((noinline)) static int bits(const unsigned *word, const signed char *byte) {
    return !!(*word & 0x80) + 2 * !(*word & 0x8100) + 4 * !!(*word & 0x1000000) + 8 * !!(*byte & 0x100);
}

__attribute__((noinline)) static int high_bit(const unsigned *word) { return *word & 0x810000 ? 5 : 6; }

int main(void) {
    static const unsigned char code[] = {ADD, 3, DOUBLE, CALL, ALSO_ADD, 4, LOOP, STOP};
    printf("%ld\n", run(code, 10));   // out: 253813030
    static volatile unsigned seed = 0x1800080;
    unsigned word = seed;
    signed char byte = word;
    printf("%d %d\n", bits(&word, &byte), high_bit(&word));   // out: 15 5
}
