// The shift that scales an index drops its top bits, and so must a switch on the table's entry.
int printf(const char *, ...);

static const long kinds[4] = { 1, 2, 3, 0 };

__attribute__((noinline)) void show(unsigned long *words, long count) {
    for (long i = 0; i < count; i++) {
        switch (*(const long *)((const char *)kinds + (words[i] << 3))) {
        case 0: printf("none\n"); break;
        case 1: printf("one\n"); break; // out: one
        case 2: printf("two %ld\n", i); break; // out: two 1
        case 3: printf("three %ld %ld\n", i, count); break; // out: three 2 3
        default: __builtin_unreachable();
        }
    }
}

int main(void) {
    unsigned long words[] = { 0, 1, 1ul << 61 | 2 };
    show(words, 3);
}
