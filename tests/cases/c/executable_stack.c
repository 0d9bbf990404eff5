// Assembly may ask for a stack whose bytes can run.
// exit: 0
asm(".section .note.GNU-stack, \"x\", @progbits; .previous");

int main(void) {
    volatile unsigned char code[] = {0xB8, 42, 0, 0, 0, 0xC3}; // mov $42, %eax; ret
    return ((int (*)(void))code)() != 42;
}
