# shellcheck shell=sh
# GNU make. It comes before BusyBox, whose lists of files are makefiles. Debian's tarball has no `configure`, and there
# is no sed to run one, so what it would find out about musl stands here.

for feature in ALLOCA_H ATEXIT CLOCK_GETTIME DIRENT_H DUP DUP2 FCNTL_H FDOPEN FORK GETCWD GETGROUPS GETRLIMIT \
    GETTIMEOFDAY INTTYPES_H ISATTY LIMITS_H LOCALE_H LSTAT MEMRCHR MKSTEMP PIPE PSELECT READLINK REALPATH SA_RESTART \
    SETEGID SETEUID SETRLIMIT SETVBUF SIGACTION STDINT_H STDLIB_H STPCPY STRCASECMP STRDUP STRERROR STRINGS_H STRING_H \
    STRNCASECMP STRNDUP STRSIGNAL STRUCT_DIRENT_D_TYPE SYS_PARAM_H SYS_RESOURCE_H SYS_SELECT_H SYS_TIME_H SYS_WAIT_H \
    TTYNAME UMASK UNISTD_H WAITPID; do
    echo "#define HAVE_$feature 1"
done >src/config.h
cat >>src/config.h <<'END'
#define _GNU_SOURCE 1
#define HAVE_DECL_BSD_SIGNAL 1
#define STDC_HEADERS 1
#define TIME_WITH_SYS_TIME 1
#define RETSIGTYPE void
#define FILE_TIMESTAMP_HI_RES 1
#define ST_MTIM_NSEC st_mtim.tv_nsec
#define PATH_SEPARATOR_CHAR ':'
#define MAKE_JOBSERVER 1
#define MAKE_SYMLINKS 1
#define MAKE_HOST "x86_64-pc-linux-musl"
#define PACKAGE "make"
#define VERSION "4.3"
#define SCCS_GET "get"
#define INCLUDEDIR "/include"
#define LIBDIR "/lib"
#define LOCALEDIR "/share/locale"
END

# make needs GNU's glob, which musl's is not.
cp lib/glob.in.h src/glob.h
cp lib/fnmatch.in.h src/fnmatch.h
rm src/amiga.c src/remote-cstms.c src/vms*.c
kit each "$CC -O2 -DHAVE_CONFIG_H -Isrc -Ilib -c % -o %.o" src/*.c lib/glob.c lib/fnmatch.c
$CC src/*.o lib/*.o -o "$ROOT/bin/make"
