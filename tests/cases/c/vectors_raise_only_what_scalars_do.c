// No lane may raise a floating exception that the program would not, or round in another mode.
#include <fenv.h>
#include <stdio.h>

#define APART __attribute__((noinline))

APART void skips_a_product(float *to, float *from, long n) {
    for (long i = 0; i < n; i++) to[i] = from[i] < 1e10f ? from[i] * from[i] : 0;
}

APART void compares_quietly(float *to, float *from, long n) {
    for (long i = 0; i < n; i++) to[i] = __builtin_isless(from[i], 1.0f) ? 2 : 3;
}

APART void divides_what_it_narrowed(float *to, double *from, long n) {
    for (long i = 0; i < n; i++) to[i] = 1 / (float)from[i];
}

APART void rounds_both_ways(double *to, double *a, double *b) {
    double a0 = a[0], a1 = a[1], b0 = b[0], b1 = b[1];
    double low = a0 / b0 / b0;
    fesetround(FE_UPWARD);
    double high = a1 / b1 / b1;
    to[0] = low;
    to[1] = high;
}

float to[40], large[40], nans[40];
double twos[40], ones[] = {1, 1}, threes[] = {3, 3}, ninths[2];

int main(void) {
    for (int i = 0; i < 40; i++) large[i] = 1e30f, nans[i] = __builtin_nanf(""), twos[i] = 2;
    feclearexcept(FE_ALL_EXCEPT);
    for (int n = 0; n <= 40; n++) {
        skips_a_product(to, large, n);
        compares_quietly(to, nans, n);
        divides_what_it_narrowed(to, twos, n);
        if (fetestexcept(FE_ALL_EXCEPT)) printf("%d raised\n", n);
    }
    for (int i = 0; i < 10; i++) fesetround(FE_DOWNWARD), rounds_both_ways(ninths, ones, threes);
    printf("%d\n", ninths[0] < ninths[1]); // out: 1
}
