/* The C library's header, and the macros that glibc leaves out for a compiler of this `__GNUC__` (C17 7.3.9.3). */

#ifndef __MOTH_COMPLEX_H
#define __MOTH_COMPLEX_H

#include_next <complex.h>

#if !defined CMPLX && __STDC_VERSION__ >= 201112L
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))
#define CMPLXL(x, y) __builtin_complex((long double)(x), (long double)(y))
#endif

#endif
