// Takes web addresses apart and decodes their percent escapes: views of a string, and options passed on with `?`.

#include <ctype.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ADDRESSES = 5000, ROUNDS = 270 };
static const char *const SCHEMES[] = {"http://", "https://", "ftp://", "file:"};

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

typedef struct { const char *start, *end; } Span;
typedef struct { Span scheme, host; int64_t port; Span path, query; } Url;
typedef struct { char *bytes; int64_t len, capacity; } Buffer;

static void add_byte(Buffer *out, char byte) {
    if (out->len == out->capacity) out->bytes = realloc(out->bytes, out->capacity = 2 * out->len + 8);
    out->bytes[out->len++] = byte;
}

static bool parse(const char *text, int64_t len, Url *url) {
    const char *end = text + len, *colon = memchr(text, ':', len), *at;
    if (!colon || end - colon < 3 || memcmp(colon, "://", 3) != 0) return false;
    const char *host = colon + 3, *slash = memchr(host, '/', end - host);
    if (!slash) return false;
    *url = (Url){{text, colon}, {host, slash}, 80, {slash, end}, {end, end}};
    if (colon - text == 5 && memcmp(text, "https", 5) == 0) url->port = 443;
    if ((at = memchr(host, ':', slash - host))) {
        char *stop;
        url->port = strtoll(at + 1, &stop, 10);
        if (stop == at + 1 || stop != slash) return false;
        url->host.end = at;
    }
    if ((at = memchr(slash, '?', end - slash))) url->path.end = at, url->query.start = at + 1;
    return true;
}

static int hex_digit(char byte) {
    if (byte >= '0' && byte <= '9') return byte - '0';
    if (byte >= 'a' && byte <= 'f') return byte - 'a' + 10;
    return byte >= 'A' && byte <= 'F' ? byte - 'A' + 10 : -1;
}

// Leaves the text without its escapes in `out`.
static bool decode(Span text, Buffer *out) {
    out->len = 0;
    for (const char *at = text.start; at < text.end; at++) {
        int byte = *at == '+' ? ' ' : *at, high, low;
        if (byte == '%') {
            if (text.end - at < 3 || (high = hex_digit(*++at)) < 0 || (low = hex_digit(*++at)) < 0) return false;
            byte = high * 16 + low;
        }
        add_byte(out, byte);
    }
    return true;
}

static bool digest(const Buffer *text, Buffer *scratch, uint64_t *result) {
    Url url;
    if (!parse(text->bytes, text->len, &url)) return false;
    uint64_t sum = url.port;
    for (const char *at = url.host.start; at < url.host.end; at++) sum = sum * 31 + tolower((uint8_t)*at);
    if (!decode(url.path, scratch)) return false;
    for (int64_t i = 0; i < scratch->len; i++) sum = sum * 31 + (uint8_t)scratch->bytes[i];
    if (!decode(url.query, scratch)) return false;
    for (int64_t i = 0; i < scratch->len; i++) sum = sum * 31 + (uint8_t)scratch->bytes[i];
    *result = sum;
    return true;
}

static void add_random(Buffer *text, Rng *rng, const char *alphabet, int64_t length) {
    for (int64_t size = strlen(alphabet); length > 0; length--) add_byte(text, alphabet[below(rng, size)]);
}

static Buffer random_address(Rng *rng) {
    Buffer text = {malloc(64), 0, 64};
    text.len = sprintf(text.bytes, "%s", SCHEMES[below(rng, 4)]);
    add_random(&text, rng, "abcdefghijklmnopQRSTUVWXYZ.", 8 + below(rng, 12));
    if (below(rng, 4) == 0) text.len += sprintf(text.bytes + text.len, ":%" PRId64, below(rng, 65536));
    for (int64_t part = 0, parts = 2 + below(rng, 5); part < parts; part++) {
        add_byte(&text, part == 3 ? '?' : '/');
        add_random(&text, rng, "abcdefghijklmnopqrstuvwxyz+=", 2 + below(rng, 10));
        if (below(rng, 3) > 0) continue;
        add_byte(&text, '%');
        add_random(&text, rng, "0123456789abcdefABCDEFg", 2);
    }
    return text;
}

int main(void) {
    Rng rng = {103};
    Buffer *addresses = malloc(ADDRESSES * sizeof(Buffer)), scratch = {0};
    for (int64_t i = 0; i < ADDRESSES; i++) addresses[i] = random_address(&rng);
    int64_t refused = 0;
    uint64_t checksum = 0, sum;
    for (int64_t round = 0; round < ROUNDS; round++)
        for (int64_t i = 0; i < ADDRESSES; i++)
            if (digest(&addresses[i], &scratch, &sum)) checksum = checksum * 33 + sum;
            else refused++;
    printf("%" PRId64 " refused\n%" PRIu64 "\n", refused, checksum);
}
