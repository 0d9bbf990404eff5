#include <math.h>
#include <stdio.h>

int main(void) {
    double sum = 0;
    for (long round = 0; round < 5000000; round++) {
        double x = ((round * 40503 & 0xFFFFF) + 1) * 1e-6;
        sum += exp(-3 * x) + log(1 + x) - x * log2(x) + pow(x, 2.2);
    }
    printf("%.2f\n", sum);
}
