// `outer` is inlined for its constant argument, and `inner` only after that. Their arrays are alive together.
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))
#define FIVE(statement) statement statement statement statement statement

static int differences;

APART static void fill(char *room, char letter) { memset(room, letter, 40); }

APART static void compare(const char *first, const char *second) { differences += *first != *second; }

static void inner(const char *given) {
    char own[40];
    fill(own, 'b');
    FIVE(compare(given, own);)
    compare(own, given), compare(own, given), compare(own, given);
}

static void outer(int mode) {
    char room[40];
    if (mode == 1) {
        fill(room, 'a');
        inner(room);
        return;
    }
    FIVE(FIVE(printf("%d %d %d %d", mode, differences, mode, mode);))
}

int main(int count, char **arguments) {
    for (int turn = 0; turn <= count; turn++) outer(1);
    if (count > 5) outer(count), inner(*arguments);
    printf("%d\n", differences); // out: 16
}
