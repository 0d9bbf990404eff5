# shellcheck shell=sh
# binutils: GNU's assembler, linker and tools for objects, which GCC would need next. It comes last, since its
# `configure` scripts need the shell, make, sed, awk and grep.
#
# Shipped: each folder's configure, config.in and Makefile.in, and ltmain.sh, by autoconf, automake and libtool
# Shipped: the parsers and lexers of ld and binutils, by bison and flex
# Shipped: opcodes/i386-tbl.h and i386-init.h, and bfd's bfd-in2.h, libbfd.h and libcoff.h, by programs of its own
#
# Most of its files serve only its tests, or programs that are not built.
# Unused: */gas/testsuite
# Unused: */ld/testsuite
# Unused: */gold
# Unused: */gprof
# Unused: */gprofng

# The scripts would run the host's uname, arch and file by their full paths, for a log and for other systems' linkers.
# shellcheck disable=SC2016 # the backquotes are the scripts'
sed -E -i 's,(`\(?)(/usr)?/bin/[a-z]+,\1false,' configure ./*/configure

# With one date for all files, make takes the generated ones as they are, whatever the clock says.
find . -exec touch -d @1 {} +

export CONFIG_SHELL="$ROOT/bin/sh" SHELL="$ROOT/bin/sh"
export AR='moth-cc ar' AR_FLAGS=rcs RANLIB=true CFLAGS=-O2 MAKEINFO=true
sh configure --build=x86_64-pc-linux-musl --prefix=/usr --enable-deterministic-archives --disable-dependency-tracking \
    --disable-shared --disable-plugins --disable-nls --disable-werror --disable-libctf \
    --without-debuginfod --without-msgpack --without-zstd
make -j"$JOBS" --output-sync=line V=1 MAKEINFO=true all-binutils all-gas all-ld

for program in gas/as-new ld/ld-new binutils/nm-new binutils/strip-new binutils/addr2line binutils/ar \
    binutils/elfedit binutils/objcopy binutils/objdump binutils/ranlib binutils/readelf binutils/size \
    binutils/strings; do
    name=${program#*/}
    cp "$program" "$ROOT/bin/${name%-new}"
done
cp binutils/cxxfilt "$ROOT/bin/c++filt"
