#!/bin/sh
# Each kind of output, from each kind of code.
# shellcheck source=tests/linking/common.sh
. "$(dirname "$0")/common.sh"

all=$(xargs <"$here/program.out")
compile() {
    gcc -O1 -fcommon "$@" -c "$here/program.c" "$here/library.c"
}

compile -fPIC -mtls-dialect=gnu2 -fno-plt
"$LINKER" -shared library.o -o libdescriptors.so
prints "$all" program.o -L. -ldescriptors -Wl,-z,now,--hash-style=sysv
prints "$all" -static-pie program.o library.o

compile -fPIC -g -ffunction-sections
"$LINKER" -shared library.o -o libplain.so
prints "$all" program.o library.o -Wl,--gc-sections,--build-id
"$LINKER" -r program.o library.o -o both.o
prints "$all" both.o
LINKER=gcc prints "$all" both.o
LINKER=gcc prints "$all" program.o -L. -lplain

compile -fno-pic -g -gz
prints "$all" -no-pie program.o -L. -lplain
prints "$all" -static program.o library.o
refused "compile it with -fPIC" -pie program.o library.o
refused "compile it with -fPIC" -shared library.o
