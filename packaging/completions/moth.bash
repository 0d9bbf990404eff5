# Completes the moth command in bash. Where it offers nothing, bash offers file names.
# shellcheck shell=bash

_moth() {
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} choices=''
    if [[ $COMP_CWORD -eq 1 ]]; then
        choices='build run check test fmt explain --help --version'
    elif [[ $previous == --emit ]]; then
        choices='tokens tree ir opt asm map'
    elif [[ $word == -* ]]; then
        case ${COMP_WORDS[1]} in
            build) choices='-o -O0 -g -L -l --strip --object --base --std --emit --validate --disable' ;;
            run) choices='-O0 -g -L -l --base --std --validate --disable' ;;
            test) choices='-O0 -g -L -l --base --std --validate --disable --filter' ;;
            check) choices='--std' ;;
            fmt) choices='--check' ;;
            explain) choices='-o -L -l --std --disable' ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _moth moth
