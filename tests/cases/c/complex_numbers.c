// Complex arithmetic at each precision, with infinities recovered as Annex G asks.
#include <assert.h>
#include <complex.h>
#include <math.h>
#include <stdio.h>

static const double complex turn = (1 + 2 * I) * (3 - I);

static long double complex square(long double complex z) { return z * z; }

int main(void) {
    volatile double complex a = CMPLX(3, 4), infinite = CMPLX(INFINITY, NAN);
    float complex small = a;
    small /= 1 - 2.0if;
    small++;
    long double complex (*volatile call)(long double complex) = square;
    printf("%g %g %g\n", creal(turn), cimag(turn), cabs(a)); // out: 5 5 5
    printf("%g %g\n", __real__ small, __imag__ ~small); // out: 0 -2
    printf("%Lg %Lg\n", creall(call(a)), cimagl(call(a))); // out: -7 24
    assert(isinf(creal(infinite * a)) && a / infinite == 0 && isinf(creal(a / (a - a))));
    assert(a && !(a - a) && a != 3 && (int)a == 3 && csqrt(-a * a) != a);
    volatile long double complex lopsided = CMPLXL(0x1p1000L, 0x1p-16000L);
    assert(creall(CMPLXL(0, 0x1p16000L) / lopsided) == 0x1p-2000L);
}
