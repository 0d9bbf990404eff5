#!/bin/sh
# Stands in for a compiler in a control run. Called as: stand_in.sh ROLE COMPILER ARGUMENT..
#   refuse   fails when given source, but answers questions and builds a configure script's small probes
#   pretend  is like refuse, but claims success
#   others   only notes the source files in the journal, under ROLE
work=$(dirname "$0") role=$1 compiler=$2
shift 2

# A compiler that $CC itself calls is doing $CC's work.
[ -z "${MOTH_VERIFY_IN_COMPILER-}" ] || exec "$compiler" "$@"
export MOTH_VERIFY_IN_COMPILER=1

sources='' has_file='' has_large_file='' previous=''
for argument; do
    if [ "$previous" != -o ] && [ -f "$argument" ]; then
        has_file=1
        path=$(readlink -f -- "$argument")
        path=${path#"$work/source/"}
        if grep -qFx -e "$path" "$work/sources"; then
            sources=1
            printf '%s %s\n' "$role" "$path" >>"$work/journal"
        else
            # A build may generate or join its source, but objects and assembly are another compiler's work.
            case $argument in
                *.o | *.a | *.so | *.s) ;;
                *) [ "$(wc -c <"$argument")" -lt 512 ] || has_large_file=1 ;;
            esac
        fi
    fi
    previous=$argument
done

# With no file and no question, the source comes on standard input or from the folder.
is_question=''
case $* in
    *-version* | version | -v | -V | -dump* | -print-* | --print-* | --help | -h) is_question=1 ;;
esac
if [ -n "$sources$has_large_file" ] || [ -z "$has_file$is_question" ]; then
    case $role in
        refuse)
            echo "moth-verify: in this control run, the compiler fails on every source file" >&2
            echo refused >>"$work/journal"
            exit 1
            ;;
        pretend) exit 0 ;;
    esac
fi
exec "$compiler" "$@"
