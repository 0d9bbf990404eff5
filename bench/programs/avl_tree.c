// Inserts into and searches a balanced tree: recursion through pointers, and small helpers.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t rng_next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

typedef struct Node { int64_t key, height; struct Node *left, *right; } Node;

static int64_t height(Node *node) { return node ? node->height : 0; }

static void measure(Node *node) {
    int64_t left = height(node->left), right = height(node->right);
    node->height = (right > left ? right : left) + 1;
}

static Node *rotate_right(Node *node) {
    Node *top = node->left;
    node->left = top->right;
    top->right = node;
    measure(node);
    measure(top);
    return top;
}

static Node *rotate_left(Node *node) {
    Node *top = node->right;
    node->right = top->left;
    top->left = node;
    measure(node);
    measure(top);
    return top;
}

static Node *insert(Node *node, int64_t key) {
    if (!node) {
        node = malloc(sizeof *node);
        *node = (Node){key, 1, NULL, NULL};
        return node;
    }
    if (key == node->key) return node;
    if (key < node->key) node->left = insert(node->left, key);
    else node->right = insert(node->right, key);
    measure(node);
    int64_t lean = height(node->left) - height(node->right);
    if (lean > 1) {
        if (key > node->left->key) node->left = rotate_left(node->left);
        return rotate_right(node);
    }
    if (lean < -1) {
        if (key < node->right->key) node->right = rotate_right(node->right);
        return rotate_left(node);
    }
    return node;
}

static int contains(Node *node, int64_t key) {
    while (node) {
        if (key == node->key) return 1;
        node = key < node->key ? node->left : node->right;
    }
    return 0;
}

static void release(Node *node) {
    if (!node) return;
    release(node->left);
    release(node->right);
    free(node);
}

int main(void) {
    Rng rng = {3};
    int64_t found = 0;
    for (int round = 0; round < 100; round++) {
        Node *root = NULL;
        for (int i = 0; i < 8000; i++) root = insert(root, rng_next(&rng) % 20000);
        for (int i = 0; i < 30000; i++) {
            if (contains(root, rng_next(&rng) % 20000)) found++;
        }
        found += root->height;
        release(root);
    }
    printf("%" PRId64 "\n", found);
    return 0;
}
