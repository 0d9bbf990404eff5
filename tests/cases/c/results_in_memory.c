// A large result may be handed on from call to call, and never overwrites what its maker still reads.
#include <stdio.h>

typedef struct { long a, b, c; } Triple;

static Triple shared = {1, 2, 3};

static Triple turned(const Triple *t) { return (Triple){t->b, t->c, t->a}; }
static Triple again(Triple t, int times) {
    if (__builtin_expect(times == 0, 0)) return turned(&shared);
    if (__builtin_expect(times > 1, 1)) return again(turned(&t), times - 1);
    return turned(&t);
}

int main(void) {
    shared = again(shared, 0);
    shared = again(shared, 4);
    printf("%ld %ld %ld\n", shared.a, shared.b, shared.c); // out: 3 1 2
}
