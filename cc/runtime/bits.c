// What gcc's objects call where their processor lacks an instruction:
// __popcountdi2 __clrsbdi2 __powisf2 __powidf2 __powixf2

int __popcountdi2(unsigned long word) { return __builtin_popcountl(word); }

int __clrsbdi2(long word) { return __builtin_clrsbl(word); }

#define POWER(name, Real)                                                   \
    Real name(Real base, int exponent) {                                    \
        Real result = 1;                                                    \
        for (unsigned n = exponent < 0 ? -exponent : exponent; n; n /= 2) { \
            if (n % 2) result *= base;                                      \
            base *= base;                                                   \
        }                                                                   \
        return exponent < 0 ? 1 / result : result;                          \
    }

POWER(__powisf2, float)
POWER(__powidf2, double)
POWER(__powixf2, long double)
