// Corners of scope and of layout: what a parameter list declares, names that hide types, and packing.
#include <stdio.h>

static int listed(enum { FIRST = 5, SECOND } which, struct inner { int z; } *unused) {
    struct inner local = {SECOND};
    return which + FIRST + local.z;
}

typedef int T;
static int hidden(void) {
    T T = 3;
    { enum { T = 9 }; return T; }
}

enum { LEVEL = 1 };
struct sized { char only; };

static int after_conditions(void) {
    int sum = 0;
    if (sizeof(enum { LEVEL = 20 })) sum += LEVEL;
    switch (sizeof(enum { LEVEL = 300 })) default: sum += LEVEL;
    do sum += LEVEL; while (!sizeof(struct sized { char many[4000]; }));
    return sum + LEVEL + sizeof(struct sized);
}

#pragma pack(push, outer, 2)
struct two { char c; long l; int b : 20, d : 20; };
#pragma pack(push, 1)
#pragma pack(pop, outer)
struct usual { char a; long : 0; char b; short c : 9, d : 9; };
struct { char c; int far __attribute__((aligned(16))), near __attribute__((packed)); } members;

static int sort(__int128 n) {
    switch (n) {
    case (__int128)1 << 64: return 1;
    case -2 ... 2: return 2;
    default: return 3;
    }
}

int main(void) {
    volatile __int128 one = 1;
    int count = 0;
    printf("%d %d\n", listed(1, 0), hidden()); // out: 12 9
    printf("%d\n", after_conditions()); // out: 323
    printf("%zu %zu\n", sizeof(struct two), sizeof(struct usual)); // out: 16 14
    printf("%zu %zu\n", __alignof__(members.far), __alignof__(members.near)); // out: 16 1
    printf("%d %d %d\n", sort(one << 64), sort(-one), sort(one << 65)); // out: 1 2 3
    printf("%d %g\n", __sync_add_and_fetch_4(&count, 2), __builtin_powi(2, -one)); // out: 2 0.5
}
