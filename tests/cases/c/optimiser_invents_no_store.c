// A loop that might store to a global, but does not, must leave it alone: another thread may own it.
// Here the global's page is read-only meanwhile, so a store would end the program.
#include <stdio.h>
#include <sys/mman.h>

static struct { long count; char rest[4088]; } page __attribute__((aligned(4096)));

__attribute__((noinline)) static void tally(int turns, int wanted) {
    for (int turn = 0; turn < turns; turn++)
        if (turn * turn == wanted) page.count++;
}

int main(int count, char **words) {
    tally(10 * count, 9 * count);
    mprotect(&page, sizeof page, PROT_READ);
    tally(10 * count, 8 * count);
    printf("%ld\n", page.count); // out: 1
}
