// Converts text of mixed scripts from UTF-16 to UTF-8 and back: sequences of varying length, checked as they are read.

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 80, WORDS = 30000, REPLACEMENT = 0xFFFD };

// The first letters of Latin (most often), Cyrillic, Chinese and emoji, and surrogates that lack their other half.
static const uint32_t SCRIPTS[10] = {0x61, 0x61, 0x61, 0x61, 0x61, 0x430, 0x430, 0x4E00, 0x1F600, 0xD800};

// The least code that needs so many bytes.
static const uint32_t LEAST[5] = {0, 0, 0x80, 0x800, 0x10000};

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

typedef struct { uint32_t code; int64_t length; } Character;
typedef struct { uint8_t *items; int64_t len, capacity; } Bytes;
typedef struct { uint16_t *items; int64_t len, capacity; } Units;

#define PUSH(list, item) \
    do { \
        if ((list)->len == (list)->capacity) { \
            (list)->capacity = (list)->capacity ? 2 * (list)->capacity : 8; \
            (list)->items = realloc((list)->items, (list)->capacity * sizeof *(list)->items); \
        } \
        (list)->items[(list)->len++] = (item); \
    } while (0)

static bool is_surrogate(uint32_t code) { return code >= 0xD800 && code <= 0xDFFF; }

static Character read_utf16(const uint16_t *units, int64_t len) {
    uint32_t first = units[0];
    if (!is_surrogate(first)) return (Character){first, 1};
    if (first >= 0xDC00 || len < 2 || (units[1] & 0xFC00) != 0xDC00) return (Character){REPLACEMENT, 1};
    return (Character){0x10000 + ((first & 0x3FF) << 10 | (units[1] & 0x3FF)), 2};
}

static void write_utf16(Units *out, uint32_t code) {
    if (code < 0x10000) {
        PUSH(out, code);
    } else {
        PUSH(out, 0xD800 | (code - 0x10000) >> 10);
        PUSH(out, 0xDC00 | (code & 0x3FF));
    }
}

static Character read_utf8(const uint8_t *bytes, int64_t len) {
    const Character invalid = {REPLACEMENT, 1};
    if (bytes[0] < 0x80) return (Character){bytes[0], 1};
    if (bytes[0] < 0xC0 || bytes[0] > 0xF7) return invalid;
    int64_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    if (length > len) return invalid;
    uint32_t code = bytes[0] & 0x7F >> length;
    for (int64_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) return invalid;
        code = code << 6 | (bytes[i] & 0x3F);
    }
    return code < LEAST[length] || code > 0x10FFFF || is_surrogate(code) ? invalid : (Character){code, length};
}

static void write_utf8(Bytes *out, uint32_t code) {
    if (code < 0x80) {
        PUSH(out, code);
        return;
    }
    int64_t following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    PUSH(out, 0xFF80 >> following | code >> 6 * following);
    for (int64_t place = following - 1; place >= 0; place--) PUSH(out, 0x80 | (code >> 6 * place & 0x3F));
}

int main(void) {
    Rng rng = {112};
    Units text = {0}, units = {0};
    for (int64_t word = 0; word < WORDS; word++) {
        uint32_t script = SCRIPTS[below(&rng, 10)];
        for (int64_t n = 1 + below(&rng, 9); n > 0; n--) write_utf16(&text, script + below(&rng, 26));
        PUSH(&text, ' ');
    }
    Bytes bytes = {0};
    uint64_t checksum = 0;
    for (int64_t round = 0; round < ROUNDS; round++) {
        bytes.len = units.len = 0;
        for (int64_t at = below(&rng, 100); at < text.len;) {
            Character character = read_utf16(text.items + at, text.len - at);
            write_utf8(&bytes, character.code);
            at += character.length;
        }
        for (int64_t n = 0; n < 100; n++) bytes.items[below(&rng, bytes.len)] ^= 0x40;
        for (int64_t at = 0; at < bytes.len;) {
            Character character = read_utf8(bytes.items + at, bytes.len - at);
            write_utf16(&units, character.code);
            at += character.length;
        }
        for (int64_t i = 0; i < units.len; i++) checksum = checksum * 31 + units.items[i];
    }
    printf("%" PRIu64 "\n", checksum);
}
