// A loop's first store may give a pointer its first good value, so nothing may follow that pointer before the loop.
#include <stdio.h>

struct holder { long *limit; };

__attribute__((noinline)) long fill(struct holder *holder, long **cells, long *limit) {
    long index = 0;
    do cells[index++] = limit;
    while (index < *holder->limit);
    return index;
}

int main(void) {
    union { struct holder holder; long *cells[8]; } both = {0};
    long limit = 8;
    printf("%ld\n", fill(&both.holder, both.cells, &limit)); // out: 8
}
