// A prefetch never faults, and says nothing of whether its address is mapped.
#include <stdio.h>

struct Node { struct Node *next; int value; };

__attribute__((noinline)) int peek(struct Node *node) {
    __builtin_prefetch(&node->value);
    return node ? node->value : -1;
}

__attribute__((noinline)) int total(const int *numbers, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
        __builtin_prefetch(numbers + i + 100000000, 0, 0);
        sum += numbers[i];
    }
    return sum;
}

int main(void) {
    int numbers[40] = {1, 2, [39] = 3}, *next = numbers;
    __builtin_prefetch(next++, 1);
    __builtin_prefetch(0);
    printf("%d %d %d %d\n", peek(0), peek(&(struct Node){0, 5}), total(numbers, 40), *next); // out: -1 5 6 2
}
