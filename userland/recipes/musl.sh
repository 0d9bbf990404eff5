# shellcheck shell=sh
# musl, the C library. It comes first, since all the others need it. There is no sed or make yet, so this does by hand
# what its Makefile would.

# A type of alltypes.h is declared only where a header asks for it, and only once. declare_once NAME DECLARATION
declare_once() {
    printf '%s\n' "#if defined(__NEED_$1) && !defined(__DEFINED_$1)" "$2" "#define __DEFINED_$1" '#endif' ''
}

all_types() (
    set +x
    while IFS= read -r line; do
        rest=${line#* }
        case $line in
            'TYPEDEF '*) name=${line##* }; declare_once "${name%;}" "typedef $rest" ;;
            'STRUCT '*) declare_once "struct_${rest%% *}" "struct $rest" ;;
            *) printf '%s\n' "$line" ;;
        esac
    done
)

# A file in a folder x86_64/ takes the place of its namesake in the folder above.
sources() (
    set +x
    for file in src/*/*.c src/malloc/mallocng/*.c; do
        name=${file##*/}
        stem=${file%/*}/x86_64/${name%.c}
        [ -f "$stem.c" ] || [ -f "$stem.s" ] || echo "$file"
    done
    echo src/*/x86_64/*.[cs]
)

headers=$ROOT/include
cp -R include/. "$headers"
rm "$headers/alltypes.h.in"
mkdir "$headers/bits"
cp arch/generic/bits/*.h "$headers/bits"
cp arch/x86_64/bits/*.h "$headers/bits"
cat arch/x86_64/bits/alltypes.h.in include/alltypes.h.in | all_types >"$headers/bits/alltypes.h"
calls=arch/x86_64/bits/syscall.h.in
{
    cat $calls
    kit lines '#define __NR_' $calls | (set +x; while read -r call; do echo "#define SYS_$call"; done)
} >"$headers/bits/syscall.h"
mkdir include/bits
cp "$headers"/bits/*.h include/bits
echo "#define VERSION \"$(cat VERSION)\"" >src/internal/version.h

flags='-O2 -std=c99 -ffreestanding -nostdinc -D_XOPEN_SOURCE=700'
flags="$flags -Iarch/x86_64 -Iarch/generic -Isrc/include -Isrc/internal -Iinclude"
# shellcheck disable=SC2046 # a list of plain names
kit each "$CC $flags -c % -o %.o" $(sources)
moth-cc ar rcs "$ROOT/lib/libc.a" src/*/*.o src/*/*/*.o
kit each "$CC $flags -DCRT -c % -o %.o" crt/crt1.c crt/x86_64/*.s
cp crt/crt1.o crt/x86_64/*.o "$ROOT/lib"

# libc.a has all of these, but programs still ask for them.
for name in m rt pthread crypt util xnet resolv dl; do moth-cc ar rcs "$ROOT/lib/lib$name.a"; done
