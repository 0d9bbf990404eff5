// Looks for words along the paths through a grid of letters: backtracking that marks the cells it has used.

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

enum { ROUNDS = 150, SIDE = 8 };
static const char LETTERS[] = "eeettaon";

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

typedef struct { int64_t row, column; } Point;

static const Point STEPS[8] = {{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}, {0, 1}, {1, -1}, {1, 0}, {1, 1}};

static Point plus(Point point, Point step) { return (Point){point.row + step.row, point.column + step.column}; }

static bool is_inside(Point p) { return p.row >= 0 && p.row < SIDE && p.column >= 0 && p.column < SIDE; }

typedef struct { uint8_t letter; bool is_used; } Cell;
typedef struct { Cell cells[SIDE][SIDE]; } Grid;

// The ways to spell a word from this point on, with no cell used twice.
static int64_t paths_from(Grid *grid, Point point, const uint8_t *word, int64_t len) {
    Cell *cell = &grid->cells[point.row][point.column];
    if (cell->is_used || cell->letter != word[0]) return 0;
    if (len == 1) return 1;
    cell->is_used = true;
    int64_t paths = 0;
    for (int64_t i = 0; i < 8; i++) {
        Point next = plus(point, STEPS[i]);
        if (is_inside(next)) paths += paths_from(grid, next, word + 1, len - 1);
    }
    cell->is_used = false;
    return paths;
}

static int64_t count_paths(Grid *grid, const uint8_t *word, int64_t len) {
    int64_t paths = 0;
    for (int64_t row = 0; row < SIDE; row++)
        for (int64_t column = 0; column < SIDE; column++) paths += paths_from(grid, (Point){row, column}, word, len);
    return paths;
}

static uint8_t random_letter(Rng *rng) { return LETTERS[below(rng, sizeof LETTERS - 1)]; }

int main(void) {
    Rng rng = {5};
    int64_t found = 0, total = 0;
    for (int64_t round = 0; round < ROUNDS; round++) {
        Grid grid = {0};
        for (int64_t row = 0; row < SIDE; row++)
            for (int64_t column = 0; column < SIDE; column++) grid.cells[row][column].letter = random_letter(&rng);
        for (int64_t trial = 0; trial < 20; trial++) {
            uint8_t word[12] = {0};
            int64_t len = 4 + below(&rng, 9);
            for (int64_t i = 0; i < len; i++) word[i] = random_letter(&rng);
            int64_t paths = count_paths(&grid, word, len);
            if (paths > 0) found++;
            total += paths;
        }
    }
    printf("%" PRId64 " words\n%" PRId64 " paths\n", found, total);
}
