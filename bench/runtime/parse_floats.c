#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char texts[3000][40];

int main(void) {
    unsigned long seed = 1, sum = 0;
    for (int i = 0; i < 3000; i += 3) {
        seed = seed * 6364136223846793005 + 1442695040888963407;
        sprintf(texts[i], "%lu.%02lu", seed >> 50, seed % 100);
        sprintf(texts[i + 1], "0.%lu", seed >> 8);
        sprintf(texts[i + 2], "-%lu.%lue%ld", seed % 10, seed >> 12, (long)(seed >> 20) % 600 - 300);
    }
    for (int round = 0; round < 500; round++) {
        for (int i = 0; i < 3000; i++) {
            double value = strtod(texts[i], 0);
            unsigned long bits;
            memcpy(&bits, &value, sizeof bits);
            sum = sum * 31 + bits;
        }
    }
    printf("%lu\n", sum);
}
