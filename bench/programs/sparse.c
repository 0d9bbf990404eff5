// Multiplies a sparse matrix by a vector, again and again: short rows, and loads through an index.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

typedef struct { int32_t *starts, *columns; double *values; } Matrix;

static void apply(const Matrix *matrix, const double *from, double *to, int64_t rows) {
    for (int64_t row = 0; row < rows; row++) {
        double sum = 0;
        for (int32_t entry = matrix->starts[row]; entry < matrix->starts[row + 1]; entry++)
            sum += matrix->values[entry] * from[matrix->columns[entry]];
        to[row] = sum + 1;
    }
}

int main(void) {
    enum { ROWS = 3000 };
    Rng rng = {14};
    Matrix *matrix = malloc(sizeof(Matrix));
    *matrix = (Matrix){calloc(ROWS + 1, 4), calloc(12 * ROWS, 4), calloc(12 * ROWS, 8)};
    int count = 0;
    for (int row = 0; row < ROWS; row++) {
        for (int64_t left = 1 + next(&rng) % 12; left > 0; left--, count++) {
            matrix->columns[count] = next(&rng) % ROWS;
            matrix->values[count] = next(&rng) % 100 / 1000.0;
        }
        matrix->starts[row + 1] = count;
    }
    double *x = calloc(ROWS, 8), *y = calloc(ROWS, 8);
    for (int round = 0; round < 3000; round++) {
        apply(matrix, x, y, ROWS);
        apply(matrix, y, x, ROWS);
    }
    printf("%.6f\n", x[0] + x[ROWS - 1]);
}
