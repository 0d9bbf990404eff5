/* Type-generic mathematics (C17 7.25). glibc's header needs a later gcc's builtins. */

#ifndef __MOTH_TGMATH_H
#define __MOTH_TGMATH_H

#include <complex.h>
#include <math.h>

/* An integer counts as a `double`. Several arguments choose by their sum. */
#define __moth_typed(x) _Generic((x), float: (x), float _Complex: (x), default: (x) + 0.0)
#define __moth_pair(x, y) (__moth_typed(x) + __moth_typed(y))

#define __moth_real(name, x) _Generic((x), float: name##f, long double: name##l, default: name)
#define __moth_complex(name, x) _Generic(__real__(x), float: name##f, long double: name##l, default: name)
#define __moth_either(name, other, x) _Generic((x), float: name##f, long double: name##l, default: name, \
    float _Complex: other##f, double _Complex: other, long double _Complex: other##l)

#define acos(x) __moth_either(acos, cacos, x)(x)
#define asin(x) __moth_either(asin, casin, x)(x)
#define atan(x) __moth_either(atan, catan, x)(x)
#define acosh(x) __moth_either(acosh, cacosh, x)(x)
#define asinh(x) __moth_either(asinh, casinh, x)(x)
#define atanh(x) __moth_either(atanh, catanh, x)(x)
#define cos(x) __moth_either(cos, ccos, x)(x)
#define sin(x) __moth_either(sin, csin, x)(x)
#define tan(x) __moth_either(tan, ctan, x)(x)
#define cosh(x) __moth_either(cosh, ccosh, x)(x)
#define sinh(x) __moth_either(sinh, csinh, x)(x)
#define tanh(x) __moth_either(tanh, ctanh, x)(x)
#define exp(x) __moth_either(exp, cexp, x)(x)
#define log(x) __moth_either(log, clog, x)(x)
#define sqrt(x) __moth_either(sqrt, csqrt, x)(x)
#define fabs(x) __moth_either(fabs, cabs, x)(x)
#define pow(x, y) __moth_either(pow, cpow, __moth_pair(x, y))(x, y)

#define cbrt(x) __moth_real(cbrt, x)(x)
#define ceil(x) __moth_real(ceil, x)(x)
#define erf(x) __moth_real(erf, x)(x)
#define erfc(x) __moth_real(erfc, x)(x)
#define exp2(x) __moth_real(exp2, x)(x)
#define expm1(x) __moth_real(expm1, x)(x)
#define floor(x) __moth_real(floor, x)(x)
#define ilogb(x) __moth_real(ilogb, x)(x)
#define lgamma(x) __moth_real(lgamma, x)(x)
#define llrint(x) __moth_real(llrint, x)(x)
#define llround(x) __moth_real(llround, x)(x)
#define log10(x) __moth_real(log10, x)(x)
#define log1p(x) __moth_real(log1p, x)(x)
#define log2(x) __moth_real(log2, x)(x)
#define logb(x) __moth_real(logb, x)(x)
#define lrint(x) __moth_real(lrint, x)(x)
#define lround(x) __moth_real(lround, x)(x)
#define nearbyint(x) __moth_real(nearbyint, x)(x)
#define rint(x) __moth_real(rint, x)(x)
#define round(x) __moth_real(round, x)(x)
#define tgamma(x) __moth_real(tgamma, x)(x)
#define trunc(x) __moth_real(trunc, x)(x)

#define atan2(x, y) __moth_real(atan2, __moth_pair(x, y))(x, y)
#define copysign(x, y) __moth_real(copysign, __moth_pair(x, y))(x, y)
#define fdim(x, y) __moth_real(fdim, __moth_pair(x, y))(x, y)
#define fmax(x, y) __moth_real(fmax, __moth_pair(x, y))(x, y)
#define fmin(x, y) __moth_real(fmin, __moth_pair(x, y))(x, y)
#define fmod(x, y) __moth_real(fmod, __moth_pair(x, y))(x, y)
#define hypot(x, y) __moth_real(hypot, __moth_pair(x, y))(x, y)
#define nextafter(x, y) __moth_real(nextafter, __moth_pair(x, y))(x, y)
#define remainder(x, y) __moth_real(remainder, __moth_pair(x, y))(x, y)
#define frexp(x, y) __moth_real(frexp, x)(x, y)
#define ldexp(x, y) __moth_real(ldexp, x)(x, y)
#define nexttoward(x, y) __moth_real(nexttoward, x)(x, y)
#define scalbn(x, y) __moth_real(scalbn, x)(x, y)
#define scalbln(x, y) __moth_real(scalbln, x)(x, y)
#define remquo(x, y, quotient) __moth_real(remquo, __moth_pair(x, y))(x, y, quotient)
#define fma(x, y, z) __moth_real(fma, __moth_pair(x, y) + __moth_typed(z))(x, y, z)

/* musl's <complex.h> has macros for the parts. */
#undef creal
#undef cimag
#define carg(x) __moth_complex(carg, x)(x)
#define cimag(x) __moth_complex(cimag, x)(x)
#define conj(x) __moth_complex(conj, x)(x)
#define cproj(x) __moth_complex(cproj, x)(x)
#define creal(x) __moth_complex(creal, x)(x)

#endif
