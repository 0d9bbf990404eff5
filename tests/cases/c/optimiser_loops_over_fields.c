// A loop's bound, its array and its step lie in a struct that its stores may reach, and here some do.
#include <stdio.h>

struct Row { int count, step, cells[6], *at; };

__attribute__((noinline)) static int fill(struct Row *row) {
    int turns = 0;
    for (int i = 0; i < row->count; i++, turns++) row->at[i] = row->count - row->step;
    return turns;
}

// Its callers ignore the pointer that it returns as well.
static struct Row doubled(struct Row row) {
    row.step *= 2;
    return row;
}

int main(void) {
    struct Row row = {6, 1};
    for (int round = 0; round < 2; round++) {
        row = doubled(row);
        row.at = round ? &row.count : row.cells;
        int turns = fill(&row);
        printf("%d %d %d %d\n", turns, row.count, row.step, row.cells[5]);
    }
}
// out: 6 6 2 4
// out: 2 2 -2 4
