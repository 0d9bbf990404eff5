# Counts words and their pairs, edits lines, and does some arithmetic.
{
    for (i = 1; i <= NF; i++) {
        count[$i]++
        letters += length($i)
        if (i > 1) pairs[substr($(i - 1), 1, 1) substr($i, 1, 1)]++
    }
    edits += gsub(/[aeiou]+t/, "<&>")
    if ($0 ~ /(th|sh)[a-z]*e /) matches++
}
END {
    for (word in count) { kinds++; squares += count[word] * count[word] }
    for (pair in pairs) initials++
    for (n = 1; n <= 3000000; n++) sum = (sum + n * 7) % 1000003
    printf "%d %d %.0f %d %d %d %d\n", kinds, letters, squares, initials, edits, matches, sum
}
