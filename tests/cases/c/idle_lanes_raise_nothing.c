// Beside doubles, floats fill half a vector. The other half must not divide 0 by 0.
#include <fenv.h>
#include <stdio.h>
__attribute__((noinline)) void both(float *ratios, float *tops, float *bottoms, double *sums, long n) {
    for (long i = 0; i < n; i++) { ratios[i] = tops[i] / bottoms[i]; sums[i] += 1; }
}
float ratios[80], tops[80], bottoms[80];
double sums[80];
int main(void) {
    for (int i = 0; i < 64; i++) tops[i] = bottoms[i] = 2;
    feclearexcept(FE_ALL_EXCEPT);
    both(ratios, tops, bottoms, sums, 64);
    printf("%d\n", fetestexcept(FE_INVALID | FE_DIVBYZERO)); // out: 0
}
