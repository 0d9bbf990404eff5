// No lane may read or write a byte that the program would not. The page under test lies between two unmapped ones.
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#define APART __attribute__((noinline))

enum { PAGE = 4096, MOST = 70 };

APART void takes_the_even(int *to, int *from, long n) {
    for (long i = 0; i < n; i++) to[i] = from[2 * i];
}

APART void mixes_pairs(short *to, short *from, long n) {
    for (long i = 0; i < n; i++) to[i] = from[2 * i] + from[2 * i + 1];
}

APART void skips_the_alpha(unsigned char *to, unsigned char *from, long n) {
    for (long i = 0; i < n; i++) to[i] = from[4 * i] + from[4 * i + 1] + from[4 * i + 2];
}

APART void takes_the_odd(short *to, short *from, long n) {
    for (long i = 0; i < n; i++) to[i] = from[2 * i + 1];
}

APART void mirrors(float *to, unsigned char *from, long n) {
    for (long i = 0; i < n; i++) to[i] = from[n - 1 - i];
}

APART void flips(unsigned char *to, unsigned char *from, long n) {
    for (long i = 0; i < n; i++) to[i] = ~from[i];
}

APART void reads_the_chosen(int *to, int *from, long valid, long n) {
    for (long i = 0; i < n; i++) to[i] = i < valid ? from[i] : 0;
}

APART void lifts_the_negative(int *numbers, long n) {
    for (long i = 0; i < n; i++)
        if (numbers[i] < 0) numbers[i] = 0;
}

APART void counts_to_the_limit(int *to, int first) {
    for (int i = first; i < INT_MAX; i++) *to++ = i;
}

APART void counts_round(unsigned char *to, unsigned char first, unsigned char end) {
    for (unsigned char i = first; i != end; i++) *to++ = i;
}

int ints[MOST];
short shorts[MOST];
float floats[MOST];
unsigned char bytes[MOST];

int main(void) {
    unsigned char *page = (unsigned char *)mmap(0, 3 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + PAGE;
    unsigned char *end = page + PAGE;
    mprotect(page, PAGE, PROT_READ | PROT_WRITE);
    int right = 0;
    for (int n = 1; n <= MOST; n++) {
        counts_to_the_limit((int *)end - n, INT_MAX - n);
        right += ((int *)end)[-1] == INT_MAX - 1;
        counts_round(end - n, 230, 230 + n);
        right += end[-1] == (229 + n) % 256;
        flips(page, bytes, n);
        flips(end - n, bytes, n);
        right += page[n - 1] == 255 && page[n] == 0 && end[-n] == 255;
    }
    memset(page, 1, PAGE);
    mprotect(page, PAGE, PROT_READ);
    for (int n = 1; n <= MOST; n++) {
        takes_the_even(ints, (int *)end - (2 * n - 1), n);
        right += ints[n - 1] == 0x01010101;
        mixes_pairs(shorts, (short *)end - 2 * n, n);
        right += shorts[n - 1] == 0x0202;
        skips_the_alpha(bytes, end - (4 * n - 1), n);
        right += bytes[n - 1] == 3;
        takes_the_odd(shorts, (short *)page - 1, n);
        takes_the_odd(shorts, (short *)end - 2 * n, n);
        right += shorts[n - 1] == 0x0101;
        mirrors(floats, page, n);
        mirrors(floats, end - n, n);
        right += floats[n - 1] == 1;
        flips(bytes, end - n, n);
        right += bytes[n - 1] == 254;
        reads_the_chosen(ints, (int *)end - n / 2, n / 2, n);
        right += ints[n - 1] == 0;
        lifts_the_negative((int *)page, n);
    }
    printf("%d\n", right); // out: 700
}
