// A branch may ask about the result of an update of memory.
#include <stdio.h>

#define APART __attribute__((noinline))

struct Object { long references; unsigned char flags; short level; };

APART void release(struct Object *object) { if (--object->references == 0) putchar('r'); }
APART void clear(struct Object *object, int mask) { if (object->flags &= mask) putchar('c'); }
APART void lift(struct Object *object) { if (!(object->level += 0x4000)) putchar('l'); }

APART void release_other(struct Object *object, long *other) {
    long left = object->references - 1;
    *other = 7;
    object->references = left;
    if (left == 0) putchar('o');
}

int main(void) {
    struct Object object = {3, 0x0F, 0};
    for (int turn = 0; turn < 4; turn++) {
        release(&object);
        clear(&object, 0x100 | 0xFF << (turn + 1));
        lift(&object);
        putchar('.');
    }
    object.references = 1;
    release_other(&object, &object.references);
    printf(" %ld\n", object.references); // out: c.c.rc.l.o 0
}
