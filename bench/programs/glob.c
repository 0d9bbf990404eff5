// Matches file names against patterns with wildcards: recursion over short strings.

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

static bool matches(const char *pattern, int64_t left, const char *name, int64_t length) {
    for (; left > 0; pattern++, left--, name++, length--) {
        if (*pattern == '*') {
            for (int64_t skipped = 0; skipped <= length; skipped++)
                if (matches(pattern + 1, left - 1, name + skipped, length - skipped)) return true;
            return false;
        }
        if (length == 0 || (*pattern != '?' && *pattern != *name)) return false;
    }
    return length == 0;
}

int main(void) {
    Rng rng = {11};
    char *names = calloc(24, 500), pattern[8];
    for (int i = 0; i < 24 * 500; i++) names[i] = 'a' + next(&rng) % 4;
    int64_t found = 0;
    for (int round = 0; round < 300; round++) {
        for (int i = 0; i < 8; i++) pattern[i] = "**?abcd"[next(&rng) % 7];
        for (int i = 0; i < 500; i++) found += matches(pattern, 8, names + 24 * i, 8 + i % 16);
    }
    printf("%" PRId64 "\n", found);
}
