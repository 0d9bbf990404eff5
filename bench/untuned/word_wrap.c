// Breaks paragraphs into justified lines with the least raggedness: words as views, and a cost for each break.

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PARAGRAPHS = 10500, WORDS = 200 };

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

typedef struct { const char *start; int64_t len; } Word;
typedef struct { Word *items; int64_t len, capacity; } Words;
typedef struct { char *bytes; int64_t len, capacity; } Buffer;

static void add_byte(Buffer *out, char byte) {
    if (out->len == out->capacity) out->bytes = realloc(out->bytes, out->capacity = 2 * out->len + 8);
    out->bytes[out->len++] = byte;
}

static void add_text(Buffer *out, const char *text, int64_t len) {
    if (out->len + len > out->capacity) out->bytes = realloc(out->bytes, out->capacity = 2 * (out->len + len));
    memcpy(out->bytes + out->len, text, len);
    out->len += len;
}

static Words split_words(const char *text, int64_t len) {
    Words words = {0};
    for (int64_t at = 0; at < len; at++) {
        int64_t start = at;
        while (at < len && !isspace((unsigned char)text[at])) at++;
        if (at == start) continue;
        if (words.len == words.capacity) {
            words.capacity = words.capacity ? 2 * words.capacity : 8;
            words.items = realloc(words.items, words.capacity * sizeof(Word));
        }
        words.items[words.len++] = (Word){text + start, at - start};
    }
    return words;
}

// For each word, the index after the last word of the best line that starts with it.
static int64_t *choose_breaks(const Word *words, int64_t count, int64_t width) {
    int64_t *costs = calloc(count + 1, sizeof *costs), *ends = calloc(count, sizeof *ends);
    for (int64_t first = count - 1; first >= 0; first--) {
        costs[first] = INT64_C(1) << 60;
        for (int64_t last = first, length = -1; last < count; last++) {
            length += words[last].len + 1;
            if (length > width) break;
            int64_t slack = last == count - 1 ? 0 : width - length, cost = slack * slack + costs[last + 1];
            if (cost < costs[first]) costs[first] = cost, ends[first] = last + 1;
        }
    }
    free(costs);
    return ends;
}

// Adds one line, with the spare room shared among its gaps.
static void justify(Buffer *page, const Word *words, int64_t count, int64_t width) {
    int64_t spaces = width;
    for (int64_t i = 0; i < count; i++) spaces -= words[i].len;
    for (int64_t i = 0; i < count; i++) {
        add_text(page, words[i].start, words[i].len);
        int64_t gaps = count - 1 - i;
        if (gaps == 0) break;
        int64_t gap = spaces / gaps > 1 ? spaces / gaps : 1;
        for (int64_t n = 0; n < gap; n++) add_byte(page, ' ');
        spaces -= gap;
    }
    add_byte(page, '\n');
}

int main(void) {
    Rng rng = {101};
    Buffer text = {0}, page = {0};
    int64_t lines = 0;
    uint64_t checksum = 0;
    for (int64_t paragraph = 0; paragraph < PARAGRAPHS; paragraph++) {
        text.len = page.len = 0;
        for (int64_t word = 0; word < WORDS; word++) {
            for (int64_t n = 1 + below(&rng, 9); n > 0; n--) add_byte(&text, 'a' + below(&rng, 26));
            add_byte(&text, ' ');
        }
        int64_t width = 40 + below(&rng, 60);
        Words words = split_words(text.bytes, text.len);
        int64_t *ends = choose_breaks(words.items, words.len, width);
        for (int64_t first = 0; first < words.len; first = ends[first], lines++)
            justify(&page, words.items + first, ends[first] - first, ends[first] == words.len ? 0 : width);
        for (int64_t i = 0; i < page.len; i++) checksum = checksum * 31 + (uint8_t)page.bytes[i];
        free(ends);
        free(words.items);
    }
    printf("%" PRId64 " lines\n%" PRIu64 "\n", lines, checksum);
}
