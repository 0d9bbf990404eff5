// The fast Fourier transform: small structs of floats passed by value, and strides that double.

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { double re, im; } Complex;

static Complex add(Complex a, Complex b) { return (Complex){a.re + b.re, a.im + b.im}; }

static Complex subtract(Complex a, Complex b) { return (Complex){a.re - b.re, a.im - b.im}; }

static Complex multiply(Complex a, Complex b) {
    return (Complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static void reorder(Complex *values, int64_t length) {
    int64_t mirror = 0;
    for (int64_t index = 1; index < length; index++) {
        int64_t bit = length >> 1;
        for (; mirror & bit; bit >>= 1) mirror ^= bit;
        mirror ^= bit;
        if (index < mirror) {
            Complex held = values[index];
            values[index] = values[mirror];
            values[mirror] = held;
        }
    }
}

static void transform(Complex *values, int64_t length, const Complex *roots) {
    reorder(values, length);
    for (int64_t half = 1; half < length; half *= 2) {
        int64_t stride = length / (2 * half);
        for (int64_t start = 0; start < length; start += 2 * half) {
            for (int64_t offset = 0; offset < half; offset++) {
                Complex even = values[start + offset];
                Complex odd = multiply(values[start + offset + half], roots[offset * stride]);
                values[start + offset] = add(even, odd);
                values[start + offset + half] = subtract(even, odd);
            }
        }
    }
}

int main(void) {
    enum { BITS = 12, LENGTH = 1 << BITS };
    Complex turn = {0.0, 1.0};
    for (int i = 2; i < BITS; i++) turn = (Complex){sqrt((1.0 + turn.re) / 2.0), sqrt((1.0 - turn.re) / 2.0)};
    Complex *roots = calloc(LENGTH / 2, sizeof *roots);
    roots[0].re = 1.0;
    for (int64_t index = 1; index < LENGTH / 2; index++) roots[index] = multiply(roots[index - 1], turn);
    Complex *values = calloc(LENGTH, sizeof *values);
    double total = 0.0;
    for (int64_t round = 0; round < 6000; round++) {
        for (int64_t index = 0; index < LENGTH; index++) values[index] = (Complex){index * round % 17, index & 3};
        transform(values, LENGTH, roots);
        total += fabs(values[round % LENGTH].re);
    }
    printf("%.3f\n", total);
    return 0;
}
