// A compare-and-exchange of a long double goes by its value's bytes, whatever the padding holds.
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

_Atomic long double real;
_Atomic long double _Complex both;

__attribute__((noinline)) void soil(void *object, size_t size, int byte) {
    for (size_t start = 0; start < size; start += 16) memset((char *)object + start + 10, byte, 6);
}

int main(void) {
    real = 3;
    soil(&real, sizeof real, 0x11);
    long double expected;
    soil(&expected, sizeof expected, 0x22);
    expected = atomic_load(&real);
    int was_equal = atomic_compare_exchange_strong(&real, &expected, 5);
    printf("%d %Lg %Lg\n", was_equal, expected, (long double)real);
    // out: 1 3 5

    // These differ in the exponent alone.
    expected = 10;
    was_equal = atomic_compare_exchange_strong(&real, &expected, 7);
    printf("%d %Lg %Lg\n", was_equal, expected, (long double)real);
    // out: 0 5 5

    soil(&real, sizeof real, 0x33);
    printf("%Lg\n", real *= 3);
    // out: 15

    both = __builtin_complex(1.0L, 2.0L);
    soil(&both, sizeof both, 0x44);
    long double _Complex pair = __builtin_complex(1.0L, 3.0L);
    was_equal = atomic_compare_exchange_strong(&both, &pair, 8);
    printf("%d %Lg\n", was_equal, __imag__ pair);
    // out: 0 2
    soil(&pair, sizeof pair, 0x55);
    was_equal = atomic_compare_exchange_strong(&both, &pair, 8);
    printf("%d %Lg\n", was_equal, (long double)both);
    // out: 1 8
}
