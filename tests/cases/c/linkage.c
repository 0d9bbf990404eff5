// Inline definitions, aliases, labels for the assembler, tentative definitions, and a section of one's own.
#include <stdio.h>

inline int twice(int n) { return 2 * n; }
extern int twice(int);

extern inline __attribute__((gnu_inline, always_inline)) int only_inline(int n) { return n + 1; }

static inline void never_used(void) {
    void defined_nowhere(void);
    defined_nowhere();
}

__attribute__((aligned(256))) static int original(void) { return 5; }
int alias(void) __attribute__((weak, alias("original")));
int say(const char *) __asm__("puts");

#pragma weak absent
int absent(void);

int tentative[];
int tentative[2];
extern int later;

static const int first __attribute__((section("numbers"), used)) = 30;
static const int second __attribute__((section("numbers"), used)) = 12;
extern const int __start_numbers[], __stop_numbers[];

typedef union { int *number; char *text; } Either __attribute__((transparent_union));
static int read_either(Either either) { return *either.text; }

int main(void) {
    int (*volatile through)(int) = twice;
    int sum = 0;
    for (const int *number = __start_numbers; number < __stop_numbers; number++) sum += *number;
    printf("%d %d %d %d\n", through(4), only_inline(1), alias(), absent ? absent() : -1); // out: 8 2 5 -1
    printf("%zu %d %d %d\n", sizeof tentative, later, sum, read_either("A")); // out: 8 9 42 65
    int (*volatile aligned)(void) = original;
    printf("%lu\n", (unsigned long)aligned % 256); // out: 0
    say(__func__); // out: main
}

int later = 9;
