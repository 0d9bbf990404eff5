// A long range of scalars is filled by copying, and must still act as if each element were named.
#include <assert.h>

static int x, calls;
static int *pointers[100] = {[2] = 0, [1 ... 98] = &x, [50] = 0, &x};
static short halves[] = {[3 ... 70] = 7, 8, [10 ... 50] = 0x102};
static int next(void) { return ++calls; }

typedef struct { int a; } Named;
struct no_member { Named; int b; };
struct { char c; int i __attribute__((aligned(16))); } roomy;
struct __attribute__((packed)) { char c; int i, pair[2]; } tight;
_Static_assert(sizeof(struct no_member) == 4, "a typedef's name alone declares no member");
_Static_assert(__alignof__(roomy.i) == 16 && __alignof__(tight.i) == 1 && __alignof__(tight.i + 1) == 4, "");

int main(void) {
    long local[200] = {[5 ... 150] = next(), next(), [100 ... 140] = -1};
    for (int i = 0; i < 200; i++) assert(local[i] == (i >= 100 && i <= 140 ? -1 : i == 151 ? 2 : i >= 5 && i <= 150));
    for (int i = 0; i < 100; i++) assert(pointers[i] == (i == 0 || i == 50 || i == 99 ? 0 : &x));
    for (int i = 0; i < 72; i++) assert(halves[i] == (i < 3 ? 0 : i == 71 ? 8 : i >= 10 && i <= 50 ? 0x102 : 7));
    assert(sizeof halves == 144 && calls == 2);
    return 0; // exit: 0
}
