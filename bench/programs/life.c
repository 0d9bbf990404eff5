// Conway's game of life on a torus: small nested loops, and arrays of arrays in a struct.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 120, HEIGHT = 90, GENERATIONS = 1500 };

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t rng_next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

typedef struct { uint8_t cells[HEIGHT][WIDTH]; } Grid;

static int64_t neighbours(const Grid *grid, int64_t row, int64_t column) {
    int64_t count = 0;
    for (int64_t down = -1; down <= 1; down++) {
        for (int64_t across = -1; across <= 1; across++) {
            if (down == 0 && across == 0) continue;
            count += grid->cells[(row + down + HEIGHT) % HEIGHT][(column + across + WIDTH) % WIDTH];
        }
    }
    return count;
}

static void step(const Grid *grid, Grid *next) {
    for (int64_t row = 0; row < HEIGHT; row++) {
        for (int64_t column = 0; column < WIDTH; column++) {
            int64_t count = neighbours(grid, row, column);
            next->cells[row][column] = count == 3 || (count == 2 && grid->cells[row][column] == 1);
        }
    }
}

int main(void) {
    Rng rng = {10};
    Grid *grid = calloc(1, sizeof *grid);
    Grid *spare = calloc(1, sizeof *spare);
    uint64_t checksum = 0;
    for (int64_t generation = 0; generation < GENERATIONS; generation++) {
        for (int64_t i = 0; i < (generation == 0 ? 4000 : 10); i++) {
            int64_t row = rng_next(&rng) % HEIGHT;
            int64_t column = rng_next(&rng) % WIDTH;
            grid->cells[row][column] = 1;
        }
        step(grid, spare);
        Grid *held = grid;
        grid = spare;
        spare = held;
        for (int64_t i = 0; i < WIDTH; i++) checksum = checksum * 31 + grid->cells[generation % HEIGHT][i];
    }
    printf("%" PRIx64 "\n", checksum);
    return 0;
}
