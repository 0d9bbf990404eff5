#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char *bytes = calloc(1 << 17, 1);
    const long lengths[] = {16, 64, 256, 4096, 65536};
    long sum = 0;
    for (int i = 0; i < 5; i++) {
        long length = lengths[i];
        for (long round = 0; round < (1 << 30) / (length + 200); round++) {
            long start = round & 63;
            if (start == 0) bytes[round >> 6 & 1023] = 1;
            char *found = memchr(bytes + start, '\n', length);
            sum += found ? found - (bytes + start) : length;
        }
    }
    printf("%ld\n", sum);
}
