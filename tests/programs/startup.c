/* Expects of a program's start what a C library would give it. `check` returns the digits of what has happened. */
static int steps;
static __thread int per_thread __attribute__((aligned(128))) = 5;
__thread int zero_per_thread;

void note(int digit) { steps = 10 * steps + digit; }
__asm__(".section .init, \"ax\"; mov $1, %edi; call note; .text");
__attribute__((constructor(101))) static void first(int count) { note(count + 1); }
__attribute__((constructor)) static void second(void) { note(3); }
__attribute__((destructor)) static void last(void) {
    long result = 1;
    __asm__ volatile("syscall" : "+a"(result) : "D"(1), "S"("end\n"), "d"(4) : "rcx", "r11", "memory");
}

static int four(void) { return 4; }
static int (*choose(void))(void) { return four; }
int chosen(void) __attribute__((ifunc("choose")));

int check(void) {
    volatile char guarded[32];
    int *volatile address = &per_thread;
    guarded[0] = (long)address % 128;
    note(chosen());
    note(per_thread++ + zero_per_thread + guarded[0]);
    note(per_thread);
    return steps;
}
