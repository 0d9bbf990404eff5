// Integrates curves by the adaptive Simpson rule: closures that are sampled, and intervals halved by recursion.

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { ROUNDS = 8500, DEPTH = 30 };
static const double TOLERANCE = 1e-9;

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

static double between(Rng *rng, double low, double high) { return low + (high - low) * below(rng, 1000000) / 1e6; }

typedef double Curve(const void *context, double x);
typedef struct { double x, y; } Sample;
typedef struct { Sample left, middle, right; double area; } Panel;
typedef struct { Curve *curve; const void *context; int64_t samples; } Integrator;

static Sample sample(Integrator *self, double x) {
    self->samples++;
    return (Sample){x, self->curve(self->context, x)};
}

static Panel panel(Integrator *self, Sample left, Sample right) {
    Sample middle = sample(self, (left.x + right.x) / 2);
    return (Panel){left, middle, right, (right.x - left.x) / 6 * (left.y + 4 * middle.y + right.y)};
}

static double refine(Integrator *self, const Panel *whole, double tolerance, int64_t depth) {
    Panel first = panel(self, whole->left, whole->middle), second = panel(self, whole->middle, whole->right);
    double error = first.area + second.area - whole->area;
    if (depth == 0 || fabs(error) <= 15 * tolerance) return first.area + second.area + error / 15;
    return refine(self, &first, tolerance / 2, depth - 1) + refine(self, &second, tolerance / 2, depth - 1);
}

static double integrate(Integrator *self, double from, double to, Curve *curve, const void *context) {
    self->curve = curve;
    self->context = context;
    Panel whole = panel(self, sample(self, from), sample(self, to));
    return refine(self, &whole, TOLERANCE, DEPTH);
}

typedef struct { double centre, width; } Peak;
typedef struct { double *coefficients; int64_t count; } Polynomial;

static double peak_height(const void *context, double x) {
    const Peak *peak = context;
    return peak->width / ((x - peak->centre) * (x - peak->centre) + peak->width * peak->width);
}

static double arc(const void *context, double x) {
    const Polynomial *terms = context;
    double slope = 0;
    for (int64_t i = 0; i < terms->count; i++) slope = slope * x + terms->coefficients[i];
    return sqrt(1 + slope * slope);
}

int main(void) {
    Rng rng = {107};
    Integrator integrator = {0};
    double coefficients[7], total = 0;
    for (int64_t round = 0; round < ROUNDS; round++) {
        Peak peak;
        peak.centre = between(&rng, -1, 1);
        peak.width = between(&rng, 0.01, 0.5);
        total += integrate(&integrator, -2, 2, peak_height, &peak);

        Polynomial terms = {coefficients, 3 + below(&rng, 5)};
        for (int64_t i = 0; i < terms.count; i++) coefficients[i] = between(&rng, -2, 2);
        total += integrate(&integrator, -1, 1.5, arc, &terms);
    }
    printf("%" PRId64 " samples\n%.6f\n", integrator.samples, total);
}
