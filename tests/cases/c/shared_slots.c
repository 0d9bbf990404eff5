// Locals whose scopes do not overlap may share their bytes, and those that are alive together never do.
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))

struct Text { char letters[100]; };

APART static char *fill(char *room, char letter) { return memset(room, letter, 100); }

APART static struct Text text_of(char letter) {
    struct Text text;
    fill(text.letters, letter);
    return text;
}

APART static void show(const char *first, const char *second) { printf("%c%c", first[99], second[0]); }

static inline char last_of(char letter) {
    char room[100];
    return fill(room, letter)[99];
}

// `late` lives from the start of its block, so it is still there when the jump leads back before its declaration.
APART static void backwards(void) {
    char *kept = 0;
again:
    {
        char early[100];
        fill(early, 'a');
        if (kept) return show(early, kept);
    }
    char late[100];
    kept = fill(late, 'b');
    goto again;
}

APART static void inwards(int choice) {
    char *kept;
    switch (choice) {
        char skipped[100];
    case 0: {
        char first[100];
        kept = fill(skipped, 'c');
        fill(first, '?');
    }
    case 1: {
        char second[100];
        show(kept, fill(second, 'd'));
    }
    }
}

APART static void in_expressions(void) {
    show(text_of('e').letters, text_of('f').letters);
    show(({ struct Text text = text_of('g'); text; }).letters, ({ struct Text text = text_of('h'); text; }).letters);
    char *literal = (char[100]){[99] = 'i'};
    { char other[100]; show(literal, fill(other, 'j')); }
    char own[100];
    fill(own, 'k');
    putchar(last_of(last_of('k') + 1));
    show(own, own);
}

// A store that leaves the loop must not land in the array that the way out has filled.
APART static void in_a_loop(int count) {
    for (int turn = 0;; turn++) {
        {
            char first[100];
            first[0] = turn;
            if (count > 100) show(first, first);
        }
        {
            char second[100];
            second[0] = second[99] = 'm';
            if (turn == count) return show(second, second);
        }
    }
}

// Gives the size of its frame, which has eight arrays of 100 bytes.
APART static long frame_size(char *above) {
    char *here = __builtin_frame_address(0);
    { char a[100], b[100]; fill(a, *fill(b, 0)); }
    { char a[100]; fill(a, last_of(0) + last_of(1) + last_of(2)); }
    text_of(0);
    text_of(1);
    return above ? above - here : frame_size(here);
}

int main(int count, char **arguments) {
    backwards();
    inwards(count - 1);
    in_expressions();
    in_a_loop(count);
#ifdef __OPTIMIZE__
    if (frame_size(0) > 500) return 1;
#endif
    puts(""); // out: abcdefghijlkkmm
}
