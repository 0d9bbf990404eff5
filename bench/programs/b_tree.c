// Fills a B-tree and looks keys up in it: short searches and shifts within wide nodes.

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 500000, HALF = 7, FULL = 2 * HALF + 1 };

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

typedef struct Node { int64_t count, keys[FULL]; struct Node *children[FULL + 1]; } Node;

static bool is_leaf(const Node *node) { return node->children[0] == NULL; }

// How many of the node's keys are less than this one.
static int64_t rank(const Node *node, int64_t key) {
    int64_t at = 0;
    while (at < node->count && node->keys[at] < key) at++;
    return at;
}

// Puts a key at an index, with the child that belongs to its right.
static void place(Node *node, int64_t at, int64_t key, Node *right) {
    for (int64_t i = node->count - 1; i >= at; i--) {
        node->keys[i + 1] = node->keys[i];
        node->children[i + 2] = node->children[i + 1];
    }
    node->keys[at] = key;
    node->children[at + 1] = right;
    node->count++;
}

// Halves a full child, whose middle key moves up.
static void split(Node *node, int64_t at) {
    Node *left = node->children[at], *right = calloc(1, sizeof(Node));
    memcpy(right->keys, left->keys + HALF + 1, HALF * sizeof(int64_t));
    memcpy(right->children, left->children + HALF + 1, (HALF + 1) * sizeof(Node *));
    left->count = right->count = HALF;
    place(node, at, left->keys[HALF], right);
}

typedef struct { Node *root; int64_t size; } Tree;

static void insert(Tree *tree, int64_t key) {
    if (tree->root->count == FULL) {
        Node *root = calloc(1, sizeof(Node));
        root->children[0] = tree->root;
        split(root, 0);
        tree->root = root;
    }
    Node *node = tree->root;
    while (true) {
        int64_t at = rank(node, key);
        if (at < node->count && node->keys[at] == key) return;
        if (is_leaf(node)) {
            place(node, at, key, NULL);
            tree->size++;
            return;
        }
        if (node->children[at]->count == FULL) split(node, at);
        else node = node->children[at];
    }
}

// Finds the least key that is not below this one.
static bool ceiling(const Tree *tree, int64_t key, int64_t *best) {
    bool found = false;
    for (const Node *node = tree->root; node;) {
        int64_t at = rank(node, key);
        if (at < node->count) {
            *best = node->keys[at];
            found = true;
        }
        node = node->children[at];
    }
    return found;
}

int main(void) {
    Rng rng = {2};
    Tree tree = {calloc(1, sizeof(Node)), 0};
    int64_t gaps = 0;
    for (int64_t round = 0; round < ROUNDS; round++) {
        insert(&tree, below(&rng, 200000));
        for (int64_t i = 0; i < 2; i++) {
            int64_t key = below(&rng, 200000), found = 0;
            if (ceiling(&tree, key, &found)) gaps += found - key;
        }
    }
    printf("%" PRId64 " keys\n%" PRId64 "\n", tree.size, gaps);
}
