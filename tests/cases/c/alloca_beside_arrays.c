// What `alloca` gives outlives a variable array around it. An array with no `alloca` in its scope is still given back.
#include <stdio.h>

int main(int count, char **arguments) {
    int *kept[3];
    for (int turn = 0; turn < 3; turn++) {
        volatile int room[count];
        room[0] = turn + 5;
        kept[turn] = __builtin_alloca(sizeof(int));
        *kept[turn] = room[0];
        if (turn == 1) continue;
    }
    for (int turn = 0; turn < 1000; turn++) {
        volatile char room[count << 16];
        room[0] = 0;
    }
    printf("%d %d %d\n", *kept[0], *kept[1], *kept[2]); // out: 5 6 7
}
