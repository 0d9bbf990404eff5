# shellcheck shell=sh
# BusyBox: the shell, and the file and text tools. From here on nothing of the host's runs. Its own build needs those
# very tools, so this does by hand what its makefiles would.
#
# Shipped: scripts/kconfig/zconf.tab.c_shipped, lex.zconf.c_shipped and zconf.hash.c_shipped, by bison, flex and gperf

# Each applet's C file has its lines of the other files in comments. insert PREFIX FILE.. <TEMPLATE
insert() (
    set +x
    while IFS= read -r line; do
        if [ "$line" = INSERT ]; then kit lines "$@"; else printf '%s\n' "$line"; fi
    done
)

for template in */Config.src */*/Config.src; do
    insert //config: "${template%/*}"/*.c <"$template" >"${template%.src}.in"
done
insert //applet: ./*/*.c ./*/*/*.c <include/applets.src.h >include/applets.h

# Of the two lines that set an option, the first counts.
for file in scripts/kconfig/*_shipped; do cp "$file" "${file%_shipped}"; done
$CC -DKBUILD_NO_NLS scripts/kconfig/conf.c scripts/kconfig/zconf.tab.c -o conf
{
    cat "$USERLAND/recipes/busybox.config"
    for folder in console-tools e2fsprogs init klibc-utils loginutils mailutils miscutils modutils networking \
        networking/udhcp printutils procps runit sysklogd util-linux util-linux/volume_id; do
        kit lines 'config ' "$folder/Config.in"
    done | (set +x; while read -r option; do echo "CONFIG_$option=n"; done)
} >choices
KCONFIG_NOTIMESTAMP=1 KERNELVERSION=1.35.0 ./conf -D choices Config.in >conf.log 2>&1

$CC applets/applet_tables.c -o applet_tables
./applet_tables include/applet_tables.h include/NUM_APPLETS.h
printf '%s\n' 'enum { COMMON_BUFSIZE = 1024 };' 'extern char bb_common_bufsiz1[];' \
    '#define setup_common_bufsiz() ((void)0)' >include/common_bufsiz.h

cat >list.mk <<'END'
$(info $(addprefix $(folder)/,$(sort $(lib-y:.o=.c))))
list: ;
END
for template in */Kbuild.src */*/Kbuild.src; do
    folder=${template%/*}
    case $folder in applets | scripts*) continue ;; esac
    insert //kbuild: "$folder"/*.c <"$template" >"$folder/Kbuild"
    make -s -f .config -f "$folder/Kbuild" -f list.mk folder="$folder" list
done >files

compile="$CC -O2 -std=gnu99 -funsigned-char -Iinclude -Ilibbb -include include/autoconf.h -D_GNU_SOURCE -DNDEBUG"
compile="$compile -DBB_VER=\"1.35.0\" -DBB_EXTRA_VERSION=\"\" -c % -o %.o"
link() {
    rm -f applets.a
    moth-cc ar rcs applets.a ./*/*.o archival/libarchive/*.o coreutils/libcoreutils/*.o
    $CC libbb/appletlib.o applets.a -o "$ROOT/bin/busybox"
}

# The texts for --help take sed and od to prepare, so the first BusyBox has none, and makes them for the second.
printf '%s\n' '#define UNPACKED_USAGE ""' '#define UNPACKED_USAGE_LENGTH 0' >include/usage_compressed.h
# shellcheck disable=SC2046 # a list of plain names
kit each "$compile" $(cat files)
link
for applet in $(busybox --list); do busybox ln -s busybox "$ROOT/bin/$applet"; done
PATH=$OWN_PATH
sh scripts/gen_build_files.sh . .
$CC -Iinclude applets/usage.c -o applets/usage
sh applets/usage_compressed include/usage_compressed.h applets
kit each "$compile" libbb/appletlib.c
link
