# shellcheck shell=sh
# tcc, a second C compiler. It needs only the C library, and is the first hard test of that and of moth-cc: the tcc
# that it builds of its own source must rebuild itself to the same bytes.

# {B} is the folder that bin/tcc names.
cat >config.h <<END
#define TCC_VERSION "$(cat VERSION)"
#define TCC_TARGET_X86_64
#define TCC_MUSL
#define CONFIG_TCCDIR "/lib/tcc"
#define CONFIG_TCC_CRTPREFIX "{B}/.."
#define CONFIG_TCC_LIBPATHS "{B}/.."
#define CONFIG_TCC_SYSINCLUDEPATHS "{B}/../../include:{B}/include"
END

home=$ROOT/lib/tcc
mkdir "$home"
cp -R include "$home"
cp "$USERLAND/bin/tcc" "$ROOT/bin"
chmod +x "$ROOT/bin/tcc"
kit each "$CC -O2 -DONE_SOURCE=0 -c % -o %.o" \
    tccgen.c tccpp.c tccelf.c libtcc.c tccasm.c tccrun.c tcc.c x86_64-gen.c x86_64-link.c i386-asm.c
$CC ./*.o -o "$home/tcc"

# The runtime of the programs that tcc makes, which uses tcc's own built-in types.
kit each "$home/tcc -B$home -c % -o %.o" lib/libtcc1.c lib/alloca86_64.S lib/va_list.c lib/dsohandle.c
moth-cc ar rcs "$home/libtcc1.a" lib/*.o

"$home/tcc" -B"$home" -static tcc.c -o tcc-second
./tcc-second -B"$home" -static tcc.c -o tcc-third
cmp tcc-second tcc-third
