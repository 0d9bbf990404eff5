# Arithmetic, patterns and functions, with no child process.
# shellcheck shell=sh
steps() {
    n=$1 count=0
    while [ "$n" -ne 1 ]; do
        case $n in *[02468]) n=$((n / 2)) ;; *) n=$((3 * n + 1)) ;; esac
        count=$((count + 1))
    done
}
start=1 total=0 text=
while [ "$start" -le 3500 ]; do
    steps "$start"
    total=$((total + count)) start=$((start + 1)) text="${text#?}$((count % 100))"
done
echo "$total ${#text}"
