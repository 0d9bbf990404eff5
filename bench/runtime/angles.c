#include <math.h>
#include <stdio.h>

int main(void) {
    double sum = 0;
    for (long round = 0; round < 3000000; round++) {
        double angle = (round * 40503 & 0xFFFFF) * 1e-5;
        double x = cos(angle) + 0.5;
        double y = 2 * sin(angle);
        sum += atan2(y, x) + hypot(x, y) + asin(0.5 * y) + tan(0.1 * angle);
    }
    printf("%.2f\n", sum);
}
