// The last choice shares its comparison with a loop that is written out late, and whose copies each have a way out.
#include <stdio.h>

#define LESSER(name, type) \
    __attribute__((noinline)) type name(type *from, double *pairs, int *flags, type limit) { \
        long ends[3], i = 0; \
        for (int k = 0; k < 3; k++) ends[k] = k + 1; \
        type x; \
        do { \
            x = from[i]; \
            int was_set = flags[i]; \
            flags[i] = x < limit; \
            pairs[2 * i] *= 3; \
            pairs[2 * i + 1] *= 3; \
            if (was_set) break; \
        } while (++i < ends[2]); \
        return x < limit ? x : limit; \
    }

LESSER(lesser_double, double)
LESSER(lesser_float, float)

int main(void) {
    double doubles[] = {1, 2, 3}, pairs[6] = {0};
    float floats[] = {1, 2, 3};
    for (int stop = 0; stop < 3; stop++) {
        int flags[2][3] = {0};
        flags[0][stop] = flags[1][stop] = 1;
        printf("%g %g\n", lesser_double(doubles, pairs, flags[0], 2.5), lesser_float(floats, pairs, flags[1], 2.5));
    }
    // out: 1 1
    // out: 2 2
    // out: 2.5 2.5
}
