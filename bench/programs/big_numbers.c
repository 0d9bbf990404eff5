// Multiplies and divides numbers of many decimal digits: carries through growing lists.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define BASE UINT64_C(1000000000)

typedef struct { uint32_t *items; int64_t length, capacity; } List;

static void push(List *list, uint32_t item) {
    if (list->length == list->capacity) {
        list->capacity = list->capacity ? 2 * list->capacity : 4;
        list->items = realloc(list->items, list->capacity * sizeof item);
    }
    list->items[list->length++] = item;
}

static void scale(List *digits, uint64_t factor) {
    uint64_t carry = 0;
    for (int64_t index = 0; index < digits->length; index++) {
        uint64_t product = digits->items[index] * factor + carry;
        digits->items[index] = product % BASE;
        carry = product / BASE;
    }
    if (carry > 0) push(digits, carry);
}

static uint32_t *multiply(const uint32_t *a, int64_t a_length, const uint32_t *b, int64_t b_length) {
    uint32_t *result = calloc((uint32_t)(a_length + b_length), sizeof *result);
    for (int64_t i = 0; i < a_length; i++) {
        uint64_t carry = 0;
        for (int64_t j = 0; j < b_length; j++) {
            uint64_t sum = result[i + j] + (uint64_t)a[i] * b[j] + carry;
            result[i + j] = sum % BASE;
            carry = sum / BASE;
        }
        result[i + b_length] = carry;
    }
    return result;
}

static uint64_t remainder_of(const uint32_t *digits, int64_t length, uint64_t divisor) {
    uint64_t rest = 0;
    for (int64_t index = length - 1; index >= 0; index--) rest = (rest * BASE + digits[index]) % divisor;
    return rest;
}

int main(void) {
    List factorial = {0};
    push(&factorial, 1);
    uint64_t checksum = 0;
    for (uint64_t factor = 1; factor <= 9000; factor++) {
        scale(&factorial, factor);
        if (factor % 500 != 0) continue;
        uint32_t *square = multiply(factorial.items, factorial.length, factorial.items, factorial.length);
        checksum = checksum * 31 + remainder_of(square, 2 * factorial.length, 1000003 + factor);
        free(square);
    }
    printf("%" PRIx64 "\n", checksum);
    return 0;
}
