// Number theory: Collatz chains, greatest common divisors, modular powers and sums of digits.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t chain_length(int64_t number) {
    int64_t length = 1;
    for (; number != 1; length++) number = number % 2 == 0 ? number / 2 : 3 * number + 1;
    return length;
}

static int64_t divisor(int64_t a, int64_t b) { return b == 0 ? a : divisor(b, a % b); }

static int64_t power(int64_t base, int64_t exponent, int64_t modulus) {
    int64_t result = 1;
    for (; exponent > 0; exponent /= 2) {
        if (exponent % 2 == 1) result = result * base % modulus;
        base = base * base % modulus;
    }
    return result;
}

static int64_t digit_sum(int64_t number) {
    int64_t sum = 0;
    for (; number > 0; number /= 10) sum += number % 10;
    return sum;
}

int main(void) {
    int64_t longest = 0, total = 0;
    for (int64_t number = 1; number < 700000; number++) {
        int64_t length = chain_length(number);
        if (length > longest) longest = length;
        total += divisor(number, 720720) + digit_sum(power(3, number, 1000003 + number));
    }
    printf("%" PRId64 " %" PRId64 "\n", longest, total);
    return 0;
}
