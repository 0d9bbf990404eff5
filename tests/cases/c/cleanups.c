// A cleanup function runs on every way out of its scope, last first, and after the result has been computed.
#include <stdio.h>

#define NOTED(name) __attribute__((cleanup(note))) char name = #name[0]

static void note(char *letter) {
    putchar(*letter);
    *letter = '?';
}

static char leave(int how) {
    NOTED(a);
    for (int turn = 0; turn < 2; turn++) {
        NOTED(b);
        if (how == 0) continue;
        NOTED(c);
        if (how == 1) break;
        if (how == 2) goto out;
        return c;
    }
out:
    return ({ NOTED(d); d; });
}

__attribute__((constructor(200))) static void second(void) { puts("second"); }
__attribute__((constructor(101))) static void first(void) { puts("first"); }
// out: first
// out: second

int main(void) {
    for (int how = 0; how < 4; how++) printf(" %c\n", leave(how));
    // out: bbda d
    // out: cbda d
    // out: cbda d
    // out: cba c
}

__attribute__((destructor)) static void last(void) { puts("last"); } // out: last
