// A variable that follows a reduction is no reduction itself.
#include <stdio.h>

__attribute__((noinline)) int sum_before_last(int *numbers, int count, int latest) {
    int sum = 0, before = 0;
    for (int index = 0; index < count; index++) {
        before = latest;
        sum += numbers[index];
        latest = sum;
    }
    return before;
}

int main(void) {
    int numbers[40], wrong = 0;
    for (int index = 0; index < 40; index++) numbers[index] = 1;
    for (int count = 2; count <= 40; count++) wrong += sum_before_last(numbers, count, 1000) != count - 1;
    printf("%d\n", wrong); // out: 0
}
