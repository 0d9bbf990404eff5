// Counts random words in a trie: short loops, and 32-bit links into one array.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

typedef struct { uint32_t children[8], count; } Node;
typedef struct { Node *nodes; uint32_t used; } Trie;

static void add(Trie *trie, const uint8_t *word, int64_t length) {
    uint32_t at = 0;
    for (int64_t i = 0; i < length; i++) {
        uint32_t *link = &trie->nodes[at].children[word[i] - 'a'];
        if (*link == 0) *link = ++trie->used;
        at = *link;
    }
    trie->nodes[at].count++;
}

static int64_t weigh(Trie *trie, uint32_t at, int64_t depth) {
    int64_t weight = trie->nodes[at].count * depth;
    for (int i = 0; i < 8; i++) {
        uint32_t child = trie->nodes[at].children[i];
        if (child != 0) weight += weigh(trie, child, depth + 1);
    }
    return weight;
}

int main(void) {
    Rng rng = {5};
    Trie *trie = calloc(1, sizeof(Trie));
    trie->nodes = calloc(40000, sizeof(Node));
    uint8_t word[5];
    int64_t total = 0;
    for (int round = 0; round < 9000000; round++) {
        int64_t length = 1 + next(&rng) % 5;
        for (int64_t i = 0; i < length; i++) word[i] = 'a' + (next(&rng) & 7);
        add(trie, word, length);
        if (round % 100000 == 0) total += weigh(trie, 0, 0);
    }
    printf("%u %" PRId64 "\n", trie->used, total);
}
