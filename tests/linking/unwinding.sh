#!/bin/sh
# glibc's unwinding, with gcc's cleanups among the frames.
# shellcheck source=tests/linking/common.sh
. "$(dirname "$0")/common.sh"

gcc -w -O1 -fexceptions -c "$here/unwinding.c"
prints "left result cancelled 1 0 5 frames more" unwinding.o
prints "left result cancelled 1 0 5 frames more" unwinding.o -static
