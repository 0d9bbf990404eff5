// Turns a light markup into HTML: lines, prefixes and escapes, and text appended to a buffer.

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 160 };
static const char *const PREFIXES[6] = {"", "", "", "- ", "- ", "# "};
static const char *const WORDS[10] = {
    "the", "moth", "circles", "a", "lamp", "*at night*", "quietly,", "`a < b`", "&", "returns.",
};

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

typedef struct { char *items; int64_t len, capacity; } Buffer;

static void grow(Buffer *out, int64_t extra) {
    out->capacity = 2 * out->capacity + extra;
    out->items = realloc(out->items, out->capacity);
}

static void push(Buffer *out, char byte) {
    if (out->len == out->capacity) grow(out, 1);
    out->items[out->len++] = byte;
}

static void write_text(Buffer *out, const char *text) {
    int64_t len = strlen(text);
    if (out->len + len >= out->capacity) grow(out, len + 1);
    memcpy(out->items + out->len, text, len);
    out->len += len;
}

static void generate(Buffer *out, Rng *rng) {
    for (int64_t line = 0; line < 5000; line++) {
        write_text(out, PREFIXES[below(rng, 6)]);
        for (int64_t i = 0, count = below(rng, 16); i < count; i++) {
            if (i > 0) push(out, ' ');
            write_text(out, WORDS[below(rng, 10)]);
        }
        push(out, '\n');
    }
}

typedef enum { NONE, HEADING, LIST, PARAGRAPH } Block;

static const char *const OPENERS[4] = {"", "<h1>", "<ul>", "<p>"};
static const char *const CLOSERS[4] = {"", "</h1>\n", "</ul>\n", "</p>\n"};

static bool starts_with(const char *text, size_t len, const char *prefix) {
    return len >= strlen(prefix) && memcmp(text, prefix, strlen(prefix)) == 0;
}

static Block classify(const char *line, int64_t len) {
    if (len == 0) return NONE;
    if (starts_with(line, len, "# ")) return HEADING;
    return starts_with(line, len, "- ") ? LIST : PARAGRAPH;
}

static void write_spans(Buffer *out, const char *text, int64_t len) {
    bool in_emphasis = false, in_code = false;
    for (int64_t i = 0; i < len; i++)
        switch (text[i]) {
        case '<': write_text(out, "&lt;"); break;
        case '>': write_text(out, "&gt;"); break;
        case '&': write_text(out, "&amp;"); break;
        case '*':
            write_text(out, in_emphasis ? "</em>" : "<em>");
            in_emphasis = !in_emphasis;
            break;
        case '`':
            write_text(out, in_code ? "</code>" : "<code>");
            in_code = !in_code;
            break;
        default: push(out, text[i]);
        }
}

static void render(Buffer *out, const char *text, int64_t len) {
    Block open = NONE;
    for (int64_t start = 0, end = 0; start < len; start = ++end) {
        while (end < len && text[end] != '\n') end++;
        Block block = classify(text + start, end - start);
        if (block != open) {
            write_text(out, CLOSERS[open]);
            write_text(out, OPENERS[block]);
            open = block;
        }
        if (block == LIST) write_text(out, "<li>");
        if (block == LIST || block == HEADING) start += 2;
        write_spans(out, text + start, end - start);
        write_text(out, block == LIST ? "</li>\n" : "\n");
    }
    write_text(out, CLOSERS[open]);
}

int main(void) {
    Rng rng = {21};
    Buffer source = {0}, html = {0};
    generate(&source, &rng);
    int64_t written = 0;
    for (int64_t round = 0; round < ROUNDS; round++) {
        html.len = 0;
        render(&html, source.items, source.len);
        written += html.len;
    }
    uint64_t checksum = 0;
    for (int64_t i = 0; i < html.len; i++) checksum = checksum * 31 + html.items[i];
    printf("%" PRId64 " bytes\n%" PRIx64 "\n", written, checksum);
}
