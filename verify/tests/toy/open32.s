# Opens old.o through the i386 interface, and exits with 0.
    .globl _start
_start:
    mov $5, %eax
    mov $name, %ebx
    xor %ecx, %ecx
    int $0x80
    mov $1, %eax
    xor %ebx, %ebx
    int $0x80
name:
    .asciz "old.o"
