// Differentiates formulas and evaluates them modulo 2^64: trees of an enum, built and matched by recursion.

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 3500 };

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

typedef struct Formula {
    enum { CONSTANT, VARIABLE, SUM, PRODUCT } kind;
    union { uint64_t value; struct { struct Formula *left, *right; }; };
} Formula;

// Formulas share their parts, so one pool owns them all.
typedef struct { Formula **nodes; int64_t len, capacity; } Pool;

static Formula *add(Pool *pool, Formula formula) {
    Formula *node = malloc(sizeof(Formula));
    *node = formula;
    if (pool->len == pool->capacity) {
        pool->capacity = pool->capacity ? 2 * pool->capacity : 8;
        pool->nodes = realloc(pool->nodes, pool->capacity * sizeof(Formula *));
    }
    return pool->nodes[pool->len++] = node;
}

static void clear(Pool *pool) {
    for (int64_t i = 0; i < pool->len; i++) free(pool->nodes[i]);
    pool->len = 0;
}

static bool is(const Formula *formula, uint64_t wanted) {
    return formula->kind == CONSTANT && formula->value == wanted;
}

static Formula *constant(Pool *pool, uint64_t value) { return add(pool, (Formula){CONSTANT, .value = value}); }

static Formula *sum(Pool *pool, Formula *left, Formula *right) {
    if (is(left, 0)) return right;
    if (is(right, 0)) return left;
    return add(pool, (Formula){SUM, .left = left, .right = right});
}

static Formula *product(Pool *pool, Formula *left, Formula *right) {
    if (is(left, 0) || is(right, 1)) return left;
    if (is(right, 0) || is(left, 1)) return right;
    return add(pool, (Formula){PRODUCT, .left = left, .right = right});
}

static Formula *random_formula(Pool *pool, int64_t depth, Rng *rng) {
    if (depth == 0) return below(rng, 2) == 0 ? add(pool, (Formula){VARIABLE}) : constant(pool, 1 + below(rng, 9));
    Formula *left = random_formula(pool, depth - 1, rng);
    Formula *right = random_formula(pool, below(rng, depth), rng);
    return below(rng, 2) == 0 ? sum(pool, left, right) : product(pool, left, right);
}

static Formula *derivative(Pool *pool, const Formula *formula) {
    switch (formula->kind) {
    case CONSTANT: return constant(pool, 0);
    case VARIABLE: return constant(pool, 1);
    case SUM: {
        Formula *first = derivative(pool, formula->left);
        return sum(pool, first, derivative(pool, formula->right));
    }
    default: {
        Formula *first = product(pool, derivative(pool, formula->left), formula->right);
        return sum(pool, first, product(pool, formula->left, derivative(pool, formula->right)));
    }
    }
}

static uint64_t at(const Formula *formula, uint64_t x) {
    switch (formula->kind) {
    case CONSTANT: return formula->value;
    case VARIABLE: return x;
    case SUM: return at(formula->left, x) + at(formula->right, x);
    default: return at(formula->left, x) * at(formula->right, x);
    }
}

int main(void) {
    Rng rng = {22};
    Pool pool = {0};
    int64_t nodes = 0;
    uint64_t checksum = 0;
    for (int64_t round = 0; round < ROUNDS; round++) {
        Formula *formula = random_formula(&pool, 8, &rng);
        for (int64_t order = 0; order < 3; order++) {
            formula = derivative(&pool, formula);
            for (int64_t x = 1; x <= 3; x++) checksum = checksum * 31 + at(formula, x);
        }
        nodes += pool.len;
        clear(&pool);
    }
    printf("%" PRId64 " nodes\n%" PRIx64 "\n", nodes, checksum);
}
