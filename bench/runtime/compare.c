#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char *a = memset(malloc(1 << 17), 7, 1 << 17), *b = memset(malloc(1 << 17), 7, 1 << 17);
    const long lengths[] = {16, 64, 256, 4096, 65536};
    long sum = 0;
    for (int i = 0; i < 5; i++) {
        long length = lengths[i];
        b[64 + length - 1] = 9;
        for (long round = 0; round < (1 << 30) / (length + 200); round++) sum += memcmp(a + (round & 63), b + 64, length) < 0;
        b[64 + length - 1] = 7;
    }
    printf("%ld\n", sum);
}
