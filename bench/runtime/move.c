#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    unsigned char *a = calloc(1 << 17, 1), *b = calloc(1 << 17, 1);
    for (long i = 0; i < 1 << 17; i++) a[i] = i;
    const long lengths[] = {16, 64, 256, 4096, 65536};
    long sum = 0;
    for (int i = 0; i < 5; i++) {
        long length = lengths[i];
        for (long round = 0; round < (1 << 29) / (length + 200); round++) {
            long start = round & 63;
            memmove(b + 64, a + start, length);
            memmove(b + 65 + start, b + 64, length);
            sum += b[64 + length];
        }
    }
    printf("%ld\n", sum);
}
