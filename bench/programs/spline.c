// Fits cubic splines through samples and reads values off them: a tridiagonal system, bisection and polynomials.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 1500, KNOTS = 2000 };

typedef struct { uint64_t state; } Rng;

// A random number from 0 to below 1.
static double fraction(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) / 2147483648.0;
}

// `bends` holds the second derivative at each knot, which is 0 at both ends.
typedef struct { const double *xs, *ys; double *bends; int64_t len; } Spline;

static Spline through(const double *xs, const double *ys, int64_t len) {
    double *bends = calloc(len, sizeof(double)), *upper = calloc(len, sizeof(double));
    for (int64_t i = 1; i < len - 1; i++) {
        double before = xs[i] - xs[i - 1], after = xs[i + 1] - xs[i];
        double turn = (ys[i + 1] - ys[i]) / after - (ys[i] - ys[i - 1]) / before;
        double pivot = 2 * (before + after) - before * upper[i - 1];
        upper[i] = after / pivot;
        bends[i] = (6 * turn - before * bends[i - 1]) / pivot;
    }
    for (int64_t i = len - 2; i >= 1; i--) bends[i] -= upper[i] * bends[i + 1];
    free(upper);
    return (Spline){xs, ys, bends, len};
}

// The knot that starts the piece in which x lies.
static int64_t piece(const Spline *spline, double x) {
    int64_t low = 0, high = spline->len - 1;
    while (high - low > 1) {
        int64_t middle = (low + high) / 2;
        if (spline->xs[middle] > x) high = middle;
        else low = middle;
    }
    return low;
}

static double at(const Spline *spline, double x) {
    int64_t knot = piece(spline, x);
    double width = spline->xs[knot + 1] - spline->xs[knot];
    double b = (x - spline->xs[knot]) / width, a = 1 - b;
    double bulge = (a * a * a - a) * spline->bends[knot] + (b * b * b - b) * spline->bends[knot + 1];
    return a * spline->ys[knot] + b * spline->ys[knot + 1] + bulge * width * width / 6;
}

static double area_of(const Spline *spline) {
    double area = 0;
    for (int64_t knot = 0; knot < spline->len - 1; knot++) {
        double width = spline->xs[knot + 1] - spline->xs[knot];
        double bend = spline->bends[knot] + spline->bends[knot + 1];
        area += width * ((spline->ys[knot] + spline->ys[knot + 1]) / 2 - width * width * bend / 24);
    }
    return area;
}

int main(void) {
    Rng rng = {28};
    double *xs = calloc(KNOTS, sizeof(double)), *ys = calloc(KNOTS, sizeof(double));
    double exact = 0, sampled = 0;
    for (int64_t round = 0; round < ROUNDS; round++) {
        for (int64_t knot = 1; knot < KNOTS; knot++) {
            xs[knot] = xs[knot - 1] + 0.5 + fraction(&rng);
            ys[knot] = 0.9 * ys[knot - 1] + fraction(&rng);
        }
        Spline spline = through(xs, ys, KNOTS);
        exact += area_of(&spline);
        double step = xs[KNOTS - 1] / KNOTS;
        for (int64_t i = 0; i < KNOTS; i++) sampled += step * at(&spline, (i + 0.5) * step);
        free(spline.bends);
    }
    printf("%.4f\n%.4f\n", exact, sampled);
}
