// Solves sudokus by plain backtracking: arrays of arrays, and loops of nine turns that leave early.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const char *const PUZZLES[2] = {
    "800000000003600000070090200050007000000045700000100030001000068008500010090000400",
    "000000907000420180000705026100904000050000040000507009920108000034059000507000000",
};

typedef struct { uint8_t cells[9][9]; int64_t guesses; } Board;

static int allows(const Board *board, int64_t row, int64_t column, uint8_t digit) {
    for (int64_t index = 0; index < 9; index++) {
        if (board->cells[row][index] == digit || board->cells[index][column] == digit) return 0;
    }
    int64_t top = row / 3 * 3, left = column - column % 3;
    for (int64_t y = top; y < top + 3; y++) {
        for (int64_t x = left; x < left + 3; x++) {
            if (board->cells[y][x] == digit) return 0;
        }
    }
    return 1;
}

static int solve(Board *board, int64_t place) {
    if (place == 81) return 1;
    int64_t row = place / 9, column = place % 9;
    if (board->cells[row][column] != 0) return solve(board, place + 1);
    for (uint8_t digit = 1; digit <= 9; digit++) {
        if (!allows(board, row, column, digit)) continue;
        board->cells[row][column] = digit;
        board->guesses++;
        if (solve(board, place + 1)) return 1;
    }
    board->cells[row][column] = 0;
    return 0;
}

int main(void) {
    int64_t total = 0;
    for (int round = 0; round < 60; round++) {
        Board board = {0};
        for (int place = 0; place < 81; place++) board.cells[place / 9][place % 9] = PUZZLES[round % 2][place] - '0';
        if (solve(&board, 0)) total += board.guesses + board.cells[round % 9][4];
    }
    printf("%" PRId64 "\n", total);
    return 0;
}
