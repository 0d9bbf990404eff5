// Decides random formulas of three literals a clause: forced values, guesses, and a trail to undo them.

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 100, VARIABLES = 50, CLAUSES = 213 };

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

typedef struct { int32_t *items; int64_t len, capacity; } List;

static void push(List *list, int32_t item) {
    if (list->len == list->capacity) {
        list->capacity = list->capacity ? 2 * list->capacity : 8;
        list->items = realloc(list->items, list->capacity * sizeof(int32_t));
    }
    list->items[list->len++] = item;
}

typedef uint8_t Truth;
enum { UNKNOWN, FALSE, TRUE };

typedef struct { int32_t variable; Truth wanted; } Literal;
typedef struct { Literal literals[3]; } Clause;
typedef enum { SATISFIED, BROKEN, FORCES, OPEN } Status;
typedef struct { Clause *clauses; int64_t count; Truth values[VARIABLES]; List trail; int64_t guesses; } Solver;

static Status status(const Solver *solver, const Clause *clause, Literal *forced) {
    int64_t unknown = 0;
    for (int64_t i = 0; i < 3; i++) {
        Literal literal = clause->literals[i];
        Truth value = solver->values[literal.variable];
        if (value == literal.wanted) return SATISFIED;
        if (value == UNKNOWN) {
            unknown++;
            *forced = literal;
        }
    }
    return unknown == 0 ? BROKEN : unknown == 1 ? FORCES : OPEN;
}

static void assign(Solver *solver, Literal literal) {
    solver->values[literal.variable] = literal.wanted;
    push(&solver->trail, literal.variable);
}

static void undo(Solver *solver, int64_t mark) {
    while (solver->trail.len > mark) solver->values[solver->trail.items[--solver->trail.len]] = UNKNOWN;
}

// Sets every value that is forced. False if a clause breaks.
static bool propagate(Solver *solver) {
    while (true) {
        int64_t mark = solver->trail.len;
        for (int64_t i = 0; i < solver->count; i++) {
            Literal forced = {0};
            switch (status(solver, &solver->clauses[i], &forced)) {
            case BROKEN: return false;
            case FORCES: assign(solver, forced); break;
            case SATISFIED: case OPEN: break;
            }
        }
        if (solver->trail.len == mark) return true;
    }
}

// The variables before this one have their values.
static bool solve(Solver *solver, int32_t variable) {
    if (!propagate(solver)) return false;
    while (variable < VARIABLES && solver->values[variable] != UNKNOWN) variable++;
    if (variable == VARIABLES) return true;
    int64_t mark = solver->trail.len;
    for (Truth wanted = FALSE; wanted <= TRUE; wanted++) {
        solver->guesses++;
        assign(solver, (Literal){variable, wanted});
        if (solve(solver, variable + 1)) return true;
        undo(solver, mark);
    }
    return false;
}

int main(void) {
    Rng rng = {25};
    Solver solver = {.clauses = calloc(CLAUSES, sizeof(Clause)), .count = CLAUSES};
    int64_t satisfied = 0;
    for (int64_t round = 0; round < ROUNDS; round++) {
        for (int64_t c = 0; c < CLAUSES; c++)
            for (int64_t i = 0; i < 3; i++) {
                Literal *literal = &solver.clauses[c].literals[i];
                literal->variable = below(&rng, VARIABLES);
                literal->wanted = below(&rng, 2) == 0 ? FALSE : TRUE;
            }
        if (solve(&solver, 0)) satisfied++;
        undo(&solver, 0);
    }
    printf("%" PRId64 " satisfied\n%" PRId64 " guesses\n", satisfied, solver.guesses);
}
