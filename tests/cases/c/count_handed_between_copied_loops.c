// A loop's carried load starts from a value of the loop before it, and both loops are copied under tests.
int printf(const char *, ...);
struct box { long count; };
__attribute__((noinline)) long twice(struct box *box, long *first, long *second) {
    long i = 0, j = 0, count, seen;
    do { first[i++] = 1; count = box->count; } while (i < count);
    do { seen = count; second[j++] = 7; count = box->count; } while (j < count);
    return seen;
}
int main(void) {
    static long other[8];
    struct box box = { 5 };
    printf("%ld\n", twice(&box, &box.count, other)); // out: 1
}
