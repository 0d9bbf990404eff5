// An `always_inline` function has the frame of its caller, so what `alloca` gives it outlives the call.
#include <stdio.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

struct Pair { char *first, *second; long unused; };

INLINE char *copy(const char *text) {
    if (!text) return 0;
    return strcpy(__builtin_alloca(strlen(text) + 1), text);
}

INLINE struct Pair copy_both(struct Pair pair) {
    if (!pair.second) goto one;
    pair.second = copy(pair.second);
one:
    pair.first = copy(copy(pair.first));
    return pair;
}

INLINE void *frame(int size) {
    volatile char room[size];
    room[0] = 0;
    return __builtin_frame_address(0);
}

__attribute__((always_inline)) static void *caller(void) { return __builtin_return_address(0); }

// A call of itself stays a call, also in the copy that such a call leads to.
INLINE int sum_to(int number) {
    int tens = 10 * number;
    if (number == 0) return !__builtin_frame_address(0);
    int rest = sum_to(number - 1);
    return rest + tens + number;
}

__attribute__((noinline)) static void scribble(void) {
    volatile char junk[512];
    for (int index = 0; index < 512; index++) junk[index] = '#';
}

int main(int count, char **arguments) {
    char *kept[2];
    for (int turn = 0; turn < 2; turn++) {
        volatile char room[count];
        room[0] = 0;
        kept[turn] = copy(turn ? "two" : "one");
    }
    struct Pair pair = copy_both((struct Pair){"left", "right"});
    scribble();
    printf("%s %s %s %s %d\n", kept[0], kept[1], pair.first, pair.second, !copy(0)); // out: one two left right 1
    int same = 0;
    for (int turn = 0; turn < 1000; turn++) same += frame(count << 16) == __builtin_frame_address(0);
    printf("%d %d\n", same, caller() == __builtin_return_address(0)); // out: 1000 1
    printf("%d\n", sum_to(5)); // out: 165
}
