# Completes the moth command in fish.

complete -c moth -l help -d 'Show the commands and flags'
complete -c moth -l version -d 'Show the version'

complete -c moth -n __fish_use_subcommand -f -a build -d 'Compile a program'
complete -c moth -n __fish_use_subcommand -f -a run -d 'Compile and run a program'
complete -c moth -n __fish_use_subcommand -f -a check -d 'Report errors and warnings'
complete -c moth -n __fish_use_subcommand -f -a test -d 'Run tests'
complete -c moth -n __fish_use_subcommand -f -a fmt -d 'Format files'
complete -c moth -n __fish_use_subcommand -f -a explain -d 'Show what each line became'

set -l after __fish_seen_subcommand_from
complete -c moth -n "$after build explain" -s o -r -d 'The file to write'
complete -c moth -n "$after build run test" -o O0 -d 'Do not optimise'
complete -c moth -n "$after build run test" -s g -d 'Add debugging information'
complete -c moth -n "$after build run test" -l base -x -d 'Place the program at an address'
complete -c moth -n "$after build run test" -l validate -d 'Check the IR after every pass'
complete -c moth -n "$after build run test explain" -l disable -x -d 'Skip an optimising pass'
complete -c moth -n "$after build run test explain" -s l -x -d 'Link a C library'
complete -c moth -n "$after build run test explain" -s L -r -d 'Look for libraries in a folder'
complete -c moth -n "$after build run test explain check" -l std -r -d 'Take the standard library from a folder'
complete -c moth -n "$after build" -l strip -d 'Leave out symbols'
complete -c moth -n "$after build" -l object -d 'Write a relocatable object'
complete -c moth -n "$after build" -l emit -x -a 'tokens tree ir opt asm map' -d 'Show a phase'
complete -c moth -n "$after fmt" -l check -d 'Only list what would change'
complete -c moth -n "$after test" -l filter -x -d 'Pick tests by name'
