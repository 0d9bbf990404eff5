// Braces that are left out, ranges, unions, strings, flexible arrays and compound literals, static and automatic.
#include <assert.h>
#include <stdio.h>
#include <string.h>

struct mixed {
    char name[2][3];
    union { int whole; struct { char low, high; }; };
    int : 5, flag : 3;
    const char *text;
};

struct tail { int count; short values[]; };

static int calls;
static int next(void) { return ++calls; }

#define CHECK(storage) { \
    storage struct mixed m[] = {"ab", {"cde"}, 1, 2, "x", [2].whole = -1, [2].high = 1, 3, "yz" + 1}; \
    assert(sizeof m == 3 * sizeof *m && !memcmp(m[0].name, "ab\0cde", 6) && m[0].whole == 1 && m[0].flag == 2); \
    assert(!m[1].text && m[2].whole == 256 && m[2].flag == 3 && *m[2].text == 'z'); \
    storage int grid[3][2] = {[0 ... 2] = {1, 2}, [1] = {7}, [2][0] = 5}; \
    assert(!memcmp(grid, (int[]){1, 2, 7, 0, 5, 2}, sizeof grid)); \
    storage unsigned short wide[] = u"a\U0001F600"; \
    assert(sizeof wide == 8 && wide[1] == 0xD83D); \
}

static struct tail tail = {2, {8, 9}};
static const struct point { int x, y; } origin = {3, 4};
static struct point points[] = {(struct point){1, 2}, origin}, *second = &points[1];
static int from_constant = origin.y + "abc"[1];

int main(void) {
    CHECK(static)
    CHECK(auto)
    int once[4] = {[0 ... 3] = next()};
    struct point swapped = origin;
    swapped = (struct point){swapped.y, swapped.x};
    printf("%d %d %d %d %d %d\n", once[3], calls, tail.values[1], second->y, from_constant, swapped.y); // out: 1 1 9 4 102 3
}
