// Solves scrambled fifteen puzzles in the fewest moves: iterative deepening, bounded by the tiles' distances from home.

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { PUZZLES = 190, SCRAMBLE = 36, SIZE = 4 };

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

typedef enum { UP, DOWN, LEFT, RIGHT } Move;

// Tile n belongs on square n, and 0 is the gap.
typedef struct { uint8_t tiles[SIZE * SIZE]; int64_t gap, visited; } Puzzle;

static int64_t distance(int64_t from, int64_t to) {
    return llabs(from / SIZE - to / SIZE) + llabs(from % SIZE - to % SIZE);
}

// The square that a move takes the gap to, or -1.
static int64_t target(const Puzzle *puzzle, Move move) {
    int64_t gap = puzzle->gap;
    switch (move) {
    case UP: return gap >= SIZE ? gap - SIZE : -1;
    case DOWN: return gap < SIZE * (SIZE - 1) ? gap + SIZE : -1;
    case LEFT: return gap % SIZE > 0 ? gap - 1 : -1;
    default: return gap % SIZE < SIZE - 1 ? gap + 1 : -1;
    }
}

// Moves the gap, and gives the change in the sum of the distances.
static int64_t slide(Puzzle *puzzle, int64_t square) {
    uint8_t tile = puzzle->tiles[square];
    int64_t change = distance(puzzle->gap, tile) - distance(square, tile);
    puzzle->tiles[puzzle->gap] = tile;
    puzzle->tiles[square] = 0;
    puzzle->gap = square;
    return change;
}

static bool solve(Puzzle *puzzle, int64_t estimate, int64_t budget, int64_t previous) {
    puzzle->visited++;
    if (estimate == 0) return true;
    if (estimate > budget) return false;
    int64_t gap = puzzle->gap;
    for (Move move = UP; move <= RIGHT; move++) {
        int64_t square = target(puzzle, move);
        if (square < 0 || square == previous) continue;
        if (solve(puzzle, estimate + slide(puzzle, square), budget - 1, gap)) return true;
        slide(puzzle, gap);
    }
    return false;
}

int main(void) {
    Rng rng = {110};
    int64_t moves = 0, visited = 0;
    for (int64_t n = 0; n < PUZZLES; n++) {
        Puzzle puzzle = {0};
        for (int64_t square = 0; square < SIZE * SIZE; square++) puzzle.tiles[square] = square;
        int64_t estimate = 0, previous = -1;
        for (int64_t made = 0; made < SCRAMBLE;) {
            int64_t square = target(&puzzle, below(&rng, 4));
            if (square < 0 || square == previous) continue;
            previous = puzzle.gap;
            estimate += slide(&puzzle, square);
            made++;
        }
        int64_t budget = estimate;
        while (!solve(&puzzle, estimate, budget, -1)) budget += 2;
        moves += budget;
        visited += puzzle.visited;
    }
    printf("%" PRId64 " moves\n%" PRId64 " positions\n", moves, visited);
}
