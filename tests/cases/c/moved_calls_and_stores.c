// A call may leave a loop, and a store may move past a branch, only if nothing can tell.
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))

APART int shrinking(char *text) {
    int turns = 0;
    do text[strlen(text) - 1] = 0, turns++;
    while (*text);
    return turns;
}

APART int vowels(const char *text) {
    int count = 0;
    for (size_t i = 0; i < strlen(text); i++) count += text[i] == 'a';
    return count;
}

static int level;

APART static int doubled_level(void) { return 2 * level; }
APART static int share(int whole, int parts) { return whole / parts; }

APART int climbing(int turns, int parts) {
    int total = 0;
    for (int turn = 0; turn < turns; turn++) {
        total += doubled_level();
        level++;
        if (parts) total += share(100, parts);
    }
    return total;
}

struct Ring { int next, size, laps; };

APART void advance(struct Ring *ring, int *other) {
    ring->next++;
    if (ring->next == ring->size) ring->next = 0, ring->laps++, putchar('a');
    ring->next += 2;
    if (ring->next > 3) ring->laps += *other, ring->next = 1, putchar('b');
    ring->next += 256;
    if (ring->laps & 1) *(char *)&ring->next = 2, putchar('c');
    ring->next &= 0x103;
}

int main(void) {
    printf("%d %d %d %d\n", shrinking((char[]){"abcd"}), vowels("banana"), climbing(3, 0), climbing(0, 0)); // out: 4 3 6 0
    struct Ring ring = {2, 3, 0};
    for (int turn = 0; turn < 3; turn++) advance(&ring, &ring.next);
    printf(" %d %d\n", ring.next, ring.laps); // out: acbb 257 522
}
