// Counts the ways to place queens: backtracking over small arrays in a struct.

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

enum { SIZE = 13 };

typedef struct { bool columns[SIZE], rising[2 * SIZE], falling[2 * SIZE]; } Board;

static void mark(Board *board, int64_t row, int64_t column, bool is_taken) {
    board->columns[column] = is_taken;
    board->rising[row + column] = is_taken;
    board->falling[row - column + SIZE] = is_taken;
}

static int64_t count(Board *board, int64_t row) {
    if (row == SIZE) return 1;
    int64_t ways = 0;
    for (int64_t column = 0; column < SIZE; column++) {
        if (board->columns[column] || board->rising[row + column] || board->falling[row - column + SIZE]) continue;
        mark(board, row, column, true);
        ways += count(board, row + 1);
        mark(board, row, column, false);
    }
    return ways;
}

int main(void) {
    Board board = {0};
    printf("%" PRId64 "\n", count(&board, 0));
    return 0;
}
