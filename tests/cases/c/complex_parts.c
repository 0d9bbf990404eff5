// The parts of complex numbers need no library, and quotients are right whatever the operands' sizes.
#include <complex.h>
#include <stdio.h>

__attribute__((noinline)) void show(double complex z) { printf("%g,%g ", creal(z), cimag(z)); }

__attribute__((noinline)) void divide(double complex a, double complex b) {
    show(a / b);
    show((float complex)a / (float complex)b);
}

int main(void) {
    long double complex z = CMPLXL(1, 2), *next = &z;
    long double imaginary = cimagl(conjl(*next++));
    printf("%Lg %g %d\n", imaginary, crealf(z), (int)(next - &z)); // out: -2 1 1
    divide(CMPLX(3, 4), CMPLX(1, 2)), divide(CMPLX(3, 4), CMPLX(2, 0)), divide(CMPLX(3e30, 4e30), CMPLX(2e30, 1e30));
    printf(".\n"); // out: 2.2,-0.4 2.2,-0.4 1.5,2 1.5,2 2,1 2,1 .
    volatile double huge = 1e308, tiny = 1e-320, zero = 0;
    show(CMPLX(huge, huge) / CMPLX(huge, huge)), show(CMPLX(tiny, tiny) / CMPLX(tiny, zero));
    show(CMPLX(1, 1) / CMPLX(zero, zero));
    printf(".\n"); // out: 1,0 1,1 inf,inf .
}
