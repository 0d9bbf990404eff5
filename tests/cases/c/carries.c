// A high word may take its carry straight from the sum or difference of the low words.
#include <stdio.h>

#define APART __attribute__((noinline))

typedef unsigned long Word;
typedef unsigned __int128 Wide;

APART Wide sum(Wide a, Wide b) { return a + b; }
APART Wide difference(Wide a, Wide b) { return a - b; }
APART Wide step(Wide a) { return a + 1 - 0xFFFFFFFFFFFFFFF0ul; }

APART Wide dot(const Word *a, const Word *b, int count) {
    Wide total = 0;
    for (int i = 0; i < count; i++) total += (Wide)a[i] * b[i];
    return total;
}

APART unsigned end_around(unsigned a, unsigned b) {
    unsigned low = a + b;
    return low + (low < b);
}

// The low word is needed before the high one is made.
APART Word stored_between(Word a, Word b, Word high, Word *low) {
    *low = a + b;
    Word twice = (a + b) * 2;
    return high + (a + b < a) + twice;
}

APART Word borrow_alone(Word a, Word b) { return a - b - (a < b); }

APART int of_bytes(unsigned char a, unsigned char b, int high) {
    unsigned char low = a + b;
    return (high + (low < a)) * low;
}

// A product leaves part of its shift to the sum that uses it, which then cannot be the one with the carry.
APART Word beside_a_shift(Word x, Word a, Word b) { return x * 16 + (a < b); }
APART Word beside_a_product(Word x, Word a, Word b) { return (a < b) + x * 24; }

APART Word next_digit(Word x, Word a, Word b, Word *low) {
    *low = a + b;
    return x * 10 + (*low < a);
}

static void show(Wide number) { printf("%lx:%lx ", (Word)(number >> 64), (Word)number); }

int main(void) {
    Word words[] = {-1ul, -2ul, 3, 1ul << 63, 7}, low;
    show(sum(-1ul, 1)), show(sum(-(Wide)1, -(Wide)1)), show(difference((Wide)5 << 64, 1)), show(step(-1ul));
    printf(".\n"); // out: 1:0 ffffffffffffffff:fffffffffffffffe 4:ffffffffffffffff 0:10 .
    show(dot(words, words + 1, 4)), show(dot(words, words, 5) / 10), show(((Wide)9 << 64) / 10);
    printf(".\n"); // out: 4:fffffffffffffffc 666666666666665:ccccccccccccccd3 0:e666666666666666 .
    printf("%x %x %lx\n", end_around(-1u, 2), end_around(1, 2), stored_between(-1ul, 3, 8, &low)); // out: 2 3 d
    printf("%lx %lx\n", borrow_alone(1, 2), borrow_alone(2, 1)); // out: fffffffffffffffe 1
    printf("%d %d\n", of_bytes(200, 100, 1), of_bytes(2, 1, 1)); // out: 88 3
    printf("%lu %lu\n", beside_a_shift(3, 1, 2), beside_a_product(3, 1, 2)); // out: 49 73
    printf("%lu\n", next_digit(3, -1ul, 2, &low)); // out: 31
}
