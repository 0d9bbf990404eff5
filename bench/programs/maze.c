// Breadth-first search of a grid with walls: a queue, and four neighbours from a table.

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

typedef struct { int32_t x, y; } Cell;
typedef struct { int32_t width, height; bool *walls; int32_t *steps; Cell *queue; } Maze;

static const Cell MOVES[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};

// The sum of the distances to all that can be reached.
static int64_t flood(Maze *maze, Cell start) {
    for (int i = 0, area = maze->width * maze->height; i < area; i++) maze->steps[i] = -1;
    maze->steps[start.y * maze->width + start.x] = 0;
    maze->queue[0] = start;
    int64_t head = 0, tail = 1, total = 0;
    while (head < tail) {
        Cell cell = maze->queue[head++];
        int32_t steps = maze->steps[cell.y * maze->width + cell.x];
        total += steps;
        for (int move = 0; move < 4; move++) {
            int32_t x = cell.x + MOVES[move].x, y = cell.y + MOVES[move].y;
            if (x < 0 || y < 0 || x >= maze->width || y >= maze->height) continue;
            int32_t index = y * maze->width + x;
            if (maze->walls[index] || maze->steps[index] >= 0) continue;
            maze->steps[index] = steps + 1;
            maze->queue[tail++] = (Cell){x, y};
        }
    }
    return total;
}

int main(void) {
    Rng rng = {8};
    int32_t side = 200 + next(&rng) % 8, area = side * side;
    Maze *maze = malloc(sizeof(Maze));
    *maze = (Maze){side, side, calloc(area, 1), calloc(area, sizeof(int32_t)), calloc(area, sizeof(Cell))};
    for (int i = 0; i < area; i++) maze->walls[i] = next(&rng) % 4 == 0;
    int64_t total = 0;
    for (int32_t round = 0; round < 400; round++) total += flood(maze, (Cell){round % side, round * 7 % side});
    printf("%" PRId64 "\n", total);
}
