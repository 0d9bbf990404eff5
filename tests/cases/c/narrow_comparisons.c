// Two narrow numbers compare as the `int`s that they are promoted to, whatever lies above them in their registers.
// exit: 0
#include <assert.h>

#define ORDER(a, b) ((a < b) | (a <= b) << 1 | (a == b) << 2 | ((unsigned)a < (unsigned)b) << 3)
#define TRY(name, A, B) \
    __attribute__((noinline)) static void name(A *p, long number) { \
        volatile int a = *p, b = (B)number; \
        assert((*p < (B)number) == (a < b) && ORDER(p[1], (B)number) == ORDER(a, b)); \
    }

TRY(bytes, unsigned char, unsigned char)
TRY(signed_bytes, signed char, signed char)
TRY(mixed_signs, unsigned char, signed char)
TRY(mixed_widths, unsigned char, unsigned short)
TRY(halves, short, short)

int main(void) {
    static volatile long numbers[] = {0, 1, 127, 128, 255, 256, 0x8000, -1, -129};
    for (int i = 0; i < 9; i++) {
        for (int j = 0; j < 9; j++) {
            unsigned char byte[] = {numbers[i], numbers[i]};
            short half[] = {numbers[i], numbers[i]};
            bytes(byte, numbers[j]);
            signed_bytes((signed char *)byte, numbers[j]);
            mixed_signs(byte, numbers[j]);
            mixed_widths(byte, numbers[j]);
            halves(half, numbers[j]);
        }
    }
}
