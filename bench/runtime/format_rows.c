#include <stdio.h>

int main(void) {
    char out[100];
    long sum = 0;
    for (long n = 0; n < 2000000; n++) {
        int length = snprintf(out, sizeof out, "%ld,%9ld %s:%lx\n", n * n, -n, n % 3 == 0 ? "fizz" : "something else", n);
        sum += length + out[n % length];
    }
    printf("%ld\n", sum);
}
