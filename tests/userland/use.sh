# shellcheck shell=sh
# Uses each of the userland's packages, in an empty folder inside it. .ci/userland runs this under `sh -eux`.

cat >root.c <<'END'
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) { printf("%.6f %Lg\n", sqrt(atof(words[1])), powl(2, count + 8)); }
END
# shellcheck disable=SC2016 # make fills them in
printf 'all: $(basename $(wildcard *.c))\n' >Makefile
make
[ "$(./root 2)" = '1.414214 1024' ]

tcc root.c -o by-tcc
[ "$(./by-tcc 2)" = '1.414214 1024' ]

cc -O2 -c root.c
ar rcs libroot.a root.o
nm libroot.a | grep -q 'T main'
objdump -d root.o | grep -q ret

# shellcheck disable=SC2016 # the assembler's own dollars
printf '.globl _start\n_start: mov $60, %%eax\nmov $42, %%edi\nsyscall\n' | as -o leave.o
ld leave.o -o leave
strip leave
./leave || status=$?
[ "${status-}" = 42 ]

[ "$(lua -e 'print(("%.3f"):format(math.pi), select(2, pcall(error, "x")))' | tr '\t' ' ')" = '3.142 x' ]

echo 'fn main() { println("{}", 6 * 7); }' >answer.moth
[ "$(moth run answer.moth)" = 42 ]

seq 100 | sed 's/$/.5/' >numbers
tar -czf numbers.tar.gz numbers
[ "$(tar -xzOf numbers.tar.gz | bzip2 | bunzip2 | awk '{ sum += $1 } END { print sum }')" = 5100 ]
