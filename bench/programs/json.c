// Parses a JSON document into a tree and walks it: recursive descent, and an enum with payloads.

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 700 };
static const char *const WORDS[] = {"id", "name", "children", "created_at", "a \\\"quoted\\\" word", "description"};

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

static void generate(FILE *out, Rng *rng, int64_t depth) {
    int64_t kind = depth < 3 ? 4 + below(rng, 2) : below(rng, depth < 7 ? 6 : 4);
    switch (kind) {
    case 0: fputs(below(rng, 2) == 0 ? "null" : "true", out); break;
    case 1: case 2: fprintf(out, "%" PRId64, below(rng, 200000) - 50000); break;
    case 3: fprintf(out, "\"%s\"", WORDS[below(rng, 6)]); break;
    default:
        fputc(kind == 5 ? '{' : '[', out);
        for (int64_t i = 0, count = 3 + below(rng, 6); i < count; i++) {
            if (i > 0) fputs(", ", out);
            if (kind == 5) fprintf(out, "\"%s\": ", WORDS[below(rng, 6)]);
            generate(out, rng, depth + 1);
        }
        fputc(kind == 5 ? '}' : ']', out);
    }
}

typedef struct { const char *bytes; int64_t len; } Text;
typedef struct { struct Member *items; int64_t len, capacity; } Members;
typedef struct {
    enum { NULL_VALUE, TRUE_VALUE, NUMBER, TEXT, ARRAY, OBJECT } kind;
    union { int64_t number; Text text; Members members; };
} Value;

// The members of an array have no names.
typedef struct Member { Text name; Value value; } Member;

static void push(Members *members, Member member) {
    if (members->len == members->capacity) {
        members->capacity = members->capacity ? 2 * members->capacity : 8;
        members->items = realloc(members->items, members->capacity * sizeof(Member));
    }
    members->items[members->len++] = member;
}

typedef struct { Text text; int64_t at; } Parser;

static char peek(const Parser *p) { return p->at < p->text.len ? p->text.bytes[p->at] : 0; }

// Skips spaces, and then the wanted byte if it is next.
static bool accept(Parser *p, char wanted) {
    while (peek(p) == ' ') p->at++;
    if (peek(p) != wanted) return false;
    p->at++;
    return true;
}

static bool accept_word(Parser *p, const char *word) {
    int64_t len = strlen(word);
    if (p->at + len > p->text.len || memcmp(p->text.bytes + p->at, word, len) != 0) return false;
    p->at += len;
    return true;
}

// What follows an opening quote, with its escapes left in.
static bool parse_string(Parser *p, Text *out) {
    int64_t start = p->at;
    while (peek(p) != '"') {
        if (peek(p) == 0) return false;
        p->at += peek(p) == '\\' ? 2 : 1;
    }
    *out = (Text){p->text.bytes + start, p->at++ - start};
    return true;
}

static bool parse_value(Parser *p, Value *out);

static bool parse_members(Parser *p, char closer, Members *out) {
    *out = (Members){0};
    while (!accept(p, closer)) {
        if (out->len > 0 && !accept(p, ',')) return false;
        Member member = {0};
        if (closer == '}' && !(accept(p, '"') && parse_string(p, &member.name) && accept(p, ':'))) return false;
        if (!parse_value(p, &member.value)) return false;
        push(out, member);
    }
    return true;
}

static bool parse_value(Parser *p, Value *out) {
    if (accept(p, '"')) { out->kind = TEXT; return parse_string(p, &out->text); }
    if (accept(p, '[')) { out->kind = ARRAY; return parse_members(p, ']', &out->members); }
    if (accept(p, '{')) { out->kind = OBJECT; return parse_members(p, '}', &out->members); }
    if (accept_word(p, "null")) { out->kind = NULL_VALUE; return true; }
    if (accept_word(p, "true")) { out->kind = TRUE_VALUE; return true; }
    int64_t sign = accept(p, '-') ? -1 : 1;
    int64_t start = p->at, number = 0;
    for (; peek(p) >= '0' && peek(p) <= '9'; p->at++) number = number * 10 + (peek(p) - '0');
    *out = (Value){NUMBER, .number = sign * number};
    return p->at > start;
}

// Frees a value, and gives its checksum.
static uint64_t consume(const Value *value) {
    switch (value->kind) {
    case NULL_VALUE: return 1;
    case TRUE_VALUE: return 2;
    case NUMBER: return value->number;
    case TEXT: return value->text.len;
    default: break;
    }
    Member *items = value->members.items;
    uint64_t sum = value->kind == ARRAY ? 3 : 4;
    for (int64_t i = 0; i < value->members.len; i++) sum = sum * 31 + items[i].name.len + consume(&items[i].value);
    free(items);
    return sum;
}

int main(void) {
    Rng rng = {1};
    char *document;
    size_t size;
    FILE *out = open_memstream(&document, &size);
    generate(out, &rng, 0);
    fclose(out);
    uint64_t checksum = 0;
    for (int64_t round = 0; round < ROUNDS; round++) {
        Parser parser = {{document, size}, 0};
        Value value;
        if (!parse_value(&parser, &value)) return 1;
        checksum = checksum * 7 + consume(&value);
    }
    printf("%zu bytes\n%" PRIx64 "\n", size, checksum);
}
