// The address of a thread's variable may move down to its use. The number of its symbol is not that of a value.
#include <stdio.h>

#define FOUR(name) name##0 = 1, name##1 = 1, name##2 = 1, name##3 = 1
#define SIXTEEN(name) FOUR(name##0), FOUR(name##1), FOUR(name##2), FOUR(name##3)

int SIXTEEN(a), SIXTEEN(b), SIXTEEN(c), SIXTEEN(d);
_Thread_local int counter = 4;

__attribute__((noinline)) int count_if(int is_due) {
    int *place = &counter;
    if (is_due) {
        puts("due");
        return ++*place;
    }
    return 0;
}

int main(void) {
    int counted = count_if(1); // out: due
    printf("%d %d\n", counted, count_if(0)); // out: 5 0
}
