// Solves linear systems by Gaussian elimination: a matrix behind an accessor, with its size in the struct.

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

typedef struct { int64_t rows, columns; double *cells; } Matrix;

static double *at(Matrix *m, int64_t row, int64_t column) { return &m->cells[row * m->columns + column]; }

static void eliminate(Matrix *m) {
    for (int64_t pivot = 0; pivot < m->rows; pivot++) {
        int64_t best = pivot;
        for (int64_t row = pivot + 1; row < m->rows; row++)
            if (fabs(*at(m, row, pivot)) > fabs(*at(m, best, pivot))) best = row;
        for (int64_t column = 0; column < m->columns; column++) {
            double kept = *at(m, pivot, column);
            *at(m, pivot, column) = *at(m, best, column);
            *at(m, best, column) = kept;
        }
        for (int64_t row = pivot + 1; row < m->rows; row++) {
            double factor = *at(m, row, pivot) / *at(m, pivot, pivot);
            for (int64_t column = pivot; column < m->columns; column++)
                *at(m, row, column) -= factor * *at(m, pivot, column);
        }
    }
}

int main(void) {
    Rng rng = {3};
    int64_t rows = 100 + next(&rng) % 8;
    Matrix *m = malloc(sizeof(Matrix));
    *m = (Matrix){rows, rows + 1, calloc(rows * (rows + 1), sizeof(double))};
    double total = 0;
    for (int round = 0; round < 700; round++) {
        for (int64_t i = 0; i < rows * (rows + 1); i++) m->cells[i] = next(&rng) % 2000 - 1000;
        eliminate(m);
        total += *at(m, rows - 1, rows) / *at(m, rows - 1, rows - 1);
    }
    printf("%.4f\n", total);
}
