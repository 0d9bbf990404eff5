// Division of 128-bit integers, and their conversions to and from floats:
// __udivti3 __umodti3 __divti3 __modti3 __udivmodti4 __divmodti4
// __floattisf __floattidf __floattixf __floatuntisf __floatuntidf __floatuntixf
// __fixsfti __fixdfti __fixxfti __fixunssfti __fixunsdfti __fixunsxfti

typedef unsigned long Word;
typedef unsigned __int128 Unsigned;
typedef __int128 Signed;

// The quotient must fit a word.
static Word divide_words(Word high, Word low, Word divisor) {
    __asm__("divq %2" : "+a"(low), "+d"(high) : "r"(divisor) : "cc");
    return low;
}

static Unsigned quotient(Unsigned dividend, Unsigned divisor) {
    Word high = dividend >> 64, divisor_high = divisor >> 64;
    if (divisor_high == 0) {
        Word small = divisor;
        if (high < small) return divide_words(high, dividend, small);
        return (Unsigned)(high / small) << 64 | divide_words(high % small, dividend, small);
    }
    // Dividing by the divisor's leading word gives the quotient or one more (Hacker's Delight, 9-5).
    int shift = __builtin_clzl(divisor_high);
    Word guess = divide_words(high >> 1, dividend >> 1, divisor << shift >> 64) >> (63 - shift);
    guess -= guess != 0;
    return guess + (dividend - guess * divisor >= divisor);
}

static Unsigned size_of(Signed number) { return number < 0 ? -number : number; }

Unsigned __udivti3(Unsigned a, Unsigned b) { return quotient(a, b); }

Unsigned __umodti3(Unsigned a, Unsigned b) { return a - quotient(a, b) * b; }

Signed __divti3(Signed a, Signed b) {
    Unsigned size = quotient(size_of(a), size_of(b));
    return (a < 0) != (b < 0) ? -size : size;
}

Signed __modti3(Signed a, Signed b) { return a - __divti3(a, b) * b; }

Unsigned __udivmodti4(Unsigned a, Unsigned b, Unsigned *remainder) {
    Unsigned result = quotient(a, b);
    if (remainder) *remainder = a - result * b;
    return result;
}

Signed __divmodti4(Signed a, Signed b, Signed *remainder) {
    Signed result = __divti3(a, b);
    *remainder = a - result * b;
    return result;
}

// Both halves are exact as `long double`, so their sum is rounded once.
long double __floatuntixf(Unsigned n) { return (Word)(n >> 64) * 0x1p64L + (Word)n; }

// Keeps 64 bits, the last of which says whether any were lost, so that a narrower float is still rounded once.
static long double with_sticky_bit(Unsigned n) {
    Word high = n >> 64;
    int dropped = high == 0 ? 0 : 64 - __builtin_clzl(high);
    Unsigned kept = n >> dropped;
    return __floatuntixf((kept | (kept << dropped != n)) << dropped);
}

float __floatuntisf(Unsigned n) { return with_sticky_bit(n); }
double __floatuntidf(Unsigned n) { return with_sticky_bit(n); }

// The sign comes before the rounding, which may go up or down.
float __floattisf(Signed n) { return n < 0 ? -with_sticky_bit(-n) : with_sticky_bit(n); }
double __floattidf(Signed n) { return n < 0 ? -with_sticky_bit(-n) : with_sticky_bit(n); }
long double __floattixf(Signed n) { return (long)(n >> 64) * 0x1p64L + (Word)n; }

Unsigned __fixunsxfti(long double x) {
    Word high = x * 0x1p-64L;
    return (Unsigned)high << 64 | (Word)(x - high * 0x1p64L);
}

Signed __fixxfti(long double x) { return x < 0 ? -__fixunsxfti(-x) : __fixunsxfti(x); }

Unsigned __fixunssfti(float x) { return __fixunsxfti(x); }
Unsigned __fixunsdfti(double x) { return __fixunsxfti(x); }
Signed __fixsfti(float x) { return __fixxfti(x); }
Signed __fixdfti(double x) { return __fixxfti(x); }
