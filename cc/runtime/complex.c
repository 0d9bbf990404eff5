// Complex products and quotients, in which an infinite operand gives what C17 G.5.1 asks for and not NaN:
// __mulsc3 __muldc3 __mulxc3 __divsc3 __divdc3 __divxc3

// They are worked out in `long double`, whose range the products of the narrower types cannot leave.
typedef long double Real;
typedef long double _Complex Complex;

static int is_infinite(Real x, Real y) { return __builtin_isinf(x) || __builtin_isinf(y); }

static int is_finite(Real x, Real y) { return __builtin_isfinite(x) && __builtin_isfinite(y); }

static int is_lost(Real x, Real y) { return __builtin_isnan(x) && __builtin_isnan(y); }

// Of a part of an infinite number, only its direction counts.
static Real direction(Real x) { return __builtin_copysignl(__builtin_isinf(x) != 0, x); }

static Real or_zero(Real x) { return __builtin_isnan(x) ? __builtin_copysignl(0, x) : x; }

Complex __mulxc3(Real a, Real b, Real c, Real d) {
    Real x = a * c - b * d, y = a * d + b * c;
    if (!is_lost(x, y) || !(is_infinite(a, b) || is_infinite(c, d))) return __builtin_complex(x, y);
    Real (*left)(Real) = is_infinite(a, b) ? direction : or_zero;
    Real (*right)(Real) = is_infinite(c, d) ? direction : or_zero;
    a = left(a), b = left(b), c = right(c), d = right(d);
    return __builtin_complex(__builtin_infl() * (a * c - b * d), __builtin_infl() * (a * d + b * c));
}

// Smith's method divides by the divisor's larger part first, so that nothing is squared.
static Complex quotient(Real a, Real b, Real c, Real d) {
    if (__builtin_fabsl(c) < __builtin_fabsl(d)) return quotient(b, -a, d, -c);
    Real ratio = d / c, size = c + d * ratio;
    // A ratio that has underflowed has lost its digits, so each product is then taken in the other order.
    if (__builtin_fabsl(ratio) < __LDBL_MIN__ && d != 0 && __builtin_fabsl(c) >= 1) {
        return __builtin_complex((a + d * (b / c)) / size, (b - d * (a / c)) / size);
    }
    return __builtin_complex((a + b * ratio) / size, (b - a * ratio) / size);
}

Complex __divxc3(Real a, Real b, Real c, Real d) {
    Complex result = quotient(a, b, c, d);
    if (!is_lost(__real__ result, __imag__ result)) return result;
    if (c == 0 && d == 0) return __builtin_complex(a / c, b / c);
    Real scale;
    if (is_infinite(a, b) && is_finite(c, d)) {
        a = direction(a), b = direction(b), scale = __builtin_infl();
    } else if (is_infinite(c, d) && is_finite(a, b)) {
        c = direction(c), d = direction(d), scale = 0;
    } else {
        return result;
    }
    return __builtin_complex(scale * (a * c + b * d), scale * (b * c - a * d));
}

float _Complex __mulsc3(float a, float b, float c, float d) { return __mulxc3(a, b, c, d); }
double _Complex __muldc3(double a, double b, double c, double d) { return __mulxc3(a, b, c, d); }

// The x87 is slow, and among numbers of these sizes no step can leave the range of `double`.
static int is_moderate(double x) { return x == 0 || (__builtin_fabs(x) > 0x1p-250 && __builtin_fabs(x) < 0x1p250); }

static int are_moderate(double a, double b, double c, double d) {
    return is_moderate(a) && is_moderate(b) && is_moderate(c) && is_moderate(d) && (c != 0 || d != 0);
}

float _Complex __divsc3(float a, float b, float c, float d) {
    if (!are_moderate(a, b, c, d)) return __divxc3(a, b, c, d);
    double size = (double)c * c + (double)d * d;
    return __builtin_complex(((double)a * c + (double)b * d) / size, ((double)b * c - (double)a * d) / size);
}

double _Complex __divdc3(double a, double b, double c, double d) {
    if (!are_moderate(a, b, c, d)) return __divxc3(a, b, c, d);
    if (__builtin_fabs(c) < __builtin_fabs(d)) {
        double ratio = c / d, size = c * ratio + d;
        return __builtin_complex((a * ratio + b) / size, (b * ratio - a) / size);
    }
    double ratio = d / c, size = d * ratio + c;
    return __builtin_complex((b * ratio + a) / size, (b - a * ratio) / size);
}
