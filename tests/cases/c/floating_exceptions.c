// What the program does not compute raises no exception, and neither does a quiet comparison.
#include <math.h>
#include <stdio.h>

#define APART __attribute__((noinline))

enum { INVALID = 1, DIVIDED_BY_ZERO = 4 };

static volatile double sink;

// Reads and clears the flags of both units, which <fenv.h> would need another library for.
static int raised(void) {
    unsigned control;
    unsigned short status;
    __asm__ volatile("stmxcsr %0; fnstsw %1; fnclex" : "=m"(control), "=m"(status) : : "memory");
    unsigned cleared = control & ~0x3F;
    __asm__ volatile("ldmxcsr %0" : : "m"(cleared) : "memory");
    return (control | status) & (INVALID | DIVIDED_BY_ZERO);
}

APART static void guarded(double zero, double huge, const int *wanted, int count) {
    double sum = 0;
    for (int index = 0; index < count; index++) {
        if (wanted[index]) sum += 1 / zero + (long)huge;
    }
    sink = sum;
}

APART static void compare(float single, double number, long double extended) {
    sink = isless(single, 1) + isgreaterequal(number, 1) + islessgreater(extended, 1) + __builtin_isfinite(number);
}

int main(void) {
    static volatile double zero = 0, huge = 1e300, none = NAN;
    int wanted[5] = {zero};
    guarded(zero, huge, wanted, 5 + zero);
    printf("%d\n", raised()); // out: 0
    compare(none, none, none);
    printf("%d\n", raised()); // out: 0
    wanted[3] = 1;
    guarded(zero, huge, wanted, 5 + zero);
    printf("%d\n", raised()); // out: 5
}
