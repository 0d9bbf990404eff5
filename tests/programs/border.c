// C's side of calls in both directions; border.moth is the other. It is freestanding, unless HOSTED is defined.

#include <stdbool.h>
#include <stdint.h>

struct pair { uint8_t small; int64_t large; };

int64_t moth_widths(int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, bool);
double moth_floats(float, double, int64_t, double, double, double, double, double, float, double, float, int8_t);
int8_t moth_negate(int8_t);
struct pair *moth_grow(struct pair *);
int64_t moth_calls_c(void);

int64_t c_widths(int8_t a, uint8_t b, int16_t c, uint16_t d, int32_t e, uint32_t f, int64_t g, uint64_t h, bool i) {
    return a + 2L * b + 3L * c + 4L * d + 5L * e + 6L * f + 7 * g + 8 * (int64_t)h + i;
}

double c_floats(float a, double b, int64_t c, double d, double e, double f, double g, double h, float i, double j,
                float k, int8_t l) {
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + 11 * k + 12 * l;
}

int8_t c_negate(int8_t value) { return -value; }

float c_halve(float value) { return value / 2; }

struct pair *c_swap_parts(struct pair *pair) {
    *pair = (struct pair){ pair->large, pair->small };
    return pair;
}

static const int64_t read_only[] = { 10, 20, 30 };
int64_t c_data = 100;
int64_t c_zeros[64];
static const char *const words[] = { "a", "bcd", "efghi" };
extern int64_t c_never_defined __attribute__((weak));

int64_t c_uses_its_sections(int64_t index) {
    int64_t length = 0;
    for (const volatile char *letter = words[index]; *letter; letter++) length++;
    c_zeros[0] += 1;
    return read_only[index] + ++c_data + c_zeros[0] + length - (index == 2) + (&c_never_defined != 0);
}

// These three must see the registers as they are. The last gives 0 if `moth_busy` changed one that it must keep.
int64_t c_busy_keeps_registers(int64_t seed);
__asm__(".text\n"
        ".globl c_stack_is_aligned, c_changes_registers, c_busy_keeps_registers\n"
        "c_stack_is_aligned: lea 8(%rsp), %rax; test $15, %al; sete %al; ret\n"
        "c_changes_registers:\n"
        "  .irp r, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11; mov $-1, %\\r; .endr\n"
        "  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15; pcmpeqd %xmm\\n, %xmm\\n; .endr\n"
        "  ret\n"
        "c_busy_keeps_registers:\n"
        "  .irp r, rbx, rbp, r12, r13, r14, r15; push %\\r; mov $77, %\\r; .endr\n"
        "  push %rax; call moth_busy@PLT; pop %rcx; xor %ecx, %ecx\n"
        "  .irp r, r15, r14, r13, r12, rbp, rbx; cmp $77, %\\r; cmovne %rcx, %rax; pop %\\r; .endr\n"
        "  ret\n");

// Gives the number of the first call of Moth that goes wrong, or 0.
int64_t c_calls_moth(void) {
    struct pair pair = { 7, 200 };
    if (moth_widths(-1, 255, -300, 65535, -70000, 4000000000, -5, 6, true) != 23999911763) return 1;
    if (moth_floats(0.5f, 1.5, 2, 3, 4, 5, 6, 7, 8, 9, 10, -1) != 429.5) return 2;
    if (moth_negate(5) != -5) return 3;
    if (moth_grow(&pair) != &pair || pair.large != 207) return 4;
    if (c_busy_keeps_registers(2) != 877) return 5;
    return 0;
}

#ifdef HOSTED
#include <stdio.h>
int main(void) { printf("%ld %ld\n", moth_calls_c(), c_calls_moth()); }
#endif
