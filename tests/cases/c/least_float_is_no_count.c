// The least positive double has the bits of the integer 1, but to add it is not to count.
int printf(const char *, ...);

double step_up(double x) { double y = x + 0x1p-1074; return x < y ? y : x; }

int main(void) {
    volatile double zero = 0;
    for (int i = 0; i < 2; i++) printf("%d\n", step_up(zero + i) > i); // out: 1
    // out: 0
}
