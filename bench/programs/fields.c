// Sums the columns of comma-separated numbers: a state machine over bytes.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

typedef enum { START, DIGITS, QUOTED } State;

static void add_up(const uint8_t *text, int64_t length, int64_t *sums) {
    State state = START;
    int64_t column = 0, number = 0;
    for (int64_t i = 0; i < length; i++) {
        uint8_t byte = text[i];
        if (state == QUOTED) {
            if (byte == '"') state = START;
        } else if (byte >= '0' && byte <= '9') {
            number = 10 * number + (byte - '0');
            state = DIGITS;
        } else if (byte == '"') {
            state = QUOTED;
        } else {
            if (state == DIGITS) sums[column] += number;
            column = byte == ',' ? column + 1 : 0;
            number = 0;
            state = START;
        }
    }
}

int main(void) {
    Rng rng = {18};
    uint8_t *text = calloc(400000, 1);
    int64_t length = 0, *sums = calloc(5, sizeof(int64_t));
    for (int field = 0; field < 40000; field++) {
        int64_t count = 3 + next(&rng) % 5;
        for (int64_t i = 0; i < count; i++) text[length + i] = '0' + next(&rng) % 10;
        if (field % 5 == 2) text[length] = text[length + count - 1] = '"';
        text[length + count] = field % 5 == 4 ? '\n' : ',';
        length += count + 1;
    }
    for (int round = 0; round < 300; round++) add_up(text, length, sums);
    printf("%" PRId64 " %" PRId64 "\n", sums[0], sums[4]);
}
