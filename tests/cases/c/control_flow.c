// Jumps into loops, case ranges, computed goto, longjmp, and calls that only dead code makes.
#include <setjmp.h>
#include <stdio.h>

void defined_nowhere(void);

static int duff(int count) {
    int done = 0, turns = (count + 2) / 3;
    switch (count % 3) {
    case 0: do { done++;
    case 2:      done++;
    case 1:      done++; } while (--turns);
    }
    return done;
}

static int kind(unsigned long n) {
    switch (n) {
    default: return 0;
    case '0' ... '9': return 1;
    case -3UL ... -1UL: return 2;
    }
}

static int interpret(const char *code) {
    static const int offsets[] = {&&add - &&add, &&twice - &&add, &&stop - &&add};
    int value = 0;
next:
    goto *(&&add + offsets[*code++ - '0']);
add: value++; goto next;
twice: value *= 2; goto next;
stop: return value;
}

static jmp_buf escape;
static void *raw_escape[5];

static void dive(int depth) { depth ? dive(depth - 1) : longjmp(escape, 7); }

__attribute__((noinline)) static void dive_raw(void) { __builtin_longjmp(raw_escape, 1); }

int main(void) {
    if (sizeof(int) == 2) defined_nowhere();
    switch (sizeof(long)) {
    case 4: defined_nowhere();
    case 8: break;
    }
    0 && (defined_nowhere(), 1);
    printf("%d %d %d %d %d\n", duff(7), kind('5'), kind(-2), kind(-4), interpret("001102")); // out: 7 1 2 0 9
    volatile int tries = 0;
    if (setjmp(escape) != 7 || tries < 3) dive(++tries);
    if (!__builtin_setjmp(raw_escape)) dive_raw();
    printf("%d\n", tries); // out: 3
}
