// Indexes documents by their words and answers queries of two words: a map of lists, and sorted lists intersected.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DOCUMENTS = 20000, QUERIES = 72000, VOCABULARY = 8192 };

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

typedef struct { char *start; int64_t len; } Word;
typedef struct { int32_t *items; int64_t len, capacity; } List;
typedef struct { Word word; List documents; } Entry;
typedef struct { uint32_t hash, position; } Slot;

// Entries in the order of insertion, and a table with linear probing, at most half full, that counts them from 1.
typedef struct { Entry *entries; Slot *slots; int64_t count, width; } Index;

// Early words are far more common than late ones.
static Word random_word(Rng *rng, const Word *vocabulary) {
    int64_t limit = VOCABULARY >> below(rng, 4);
    return vocabulary[below(rng, 1 + below(rng, limit))];
}

static void push(List *list, int32_t item) {
    if (list->len == list->capacity)
        list->items = realloc(list->items, (list->capacity = list->len ? 2 * list->len : 8) * sizeof item);
    list->items[list->len++] = item;
}

static uint32_t hash_of(Word word) {
    uint32_t hash = 2166136261;
    for (int64_t i = 0; i < word.len; i++) hash = (hash ^ (uint8_t)word.start[i]) * 16777619;
    return hash;
}

// The slot that holds a word, or the empty one where it belongs.
static Slot *probe(const Index *index, Word word, uint32_t hash) {
    for (int64_t at = hash;; at++) {
        Slot *slot = &index->slots[at & (index->width - 1)];
        if (!slot->position) return slot;
        const Word *key = &index->entries[slot->position - 1].word;
        if (slot->hash == hash && key->len == word.len && memcmp(key->start, word.start, word.len) == 0) return slot;
    }
}

static void grow(Index *index) {
    Index old = *index;
    index->width = old.width ? 2 * old.width : 8;
    index->slots = calloc(index->width, sizeof(Slot));
    index->entries = realloc(old.entries, index->width / 2 * sizeof(Entry));
    for (int64_t i = 0; i < old.width; i++) {
        Slot slot = old.slots[i];
        if (slot.position) *probe(index, index->entries[slot.position - 1].word, slot.hash) = slot;
    }
    free(old.slots);
}

static void add(Index *index, Word word, int32_t document) {
    if (2 * index->count >= index->width) grow(index);
    uint32_t hash = hash_of(word);
    Slot *slot = probe(index, word, hash);
    if (!slot->position) {
        index->entries[index->count++] = (Entry){.word = word};
        *slot = (Slot){hash, index->count};
    }
    List *documents = &index->entries[slot->position - 1].documents;
    if (documents->len == 0 || documents->items[documents->len - 1] != document) push(documents, document);
}

// Adds the documents that hold both words to `found`.
static void search(const Index *index, Word first, Word second, List *found) {
    uint32_t a = probe(index, first, hash_of(first))->position, b = probe(index, second, hash_of(second))->position;
    if (!a || !b) return;
    const List *left = &index->entries[a - 1].documents, *right = &index->entries[b - 1].documents;
    for (int64_t i = 0, j = 0; i < left->len && j < right->len;) {
        if (left->items[i] < right->items[j]) i++;
        else if (left->items[i] > right->items[j]) j++;
        else push(found, left->items[i]), i++, j++;
    }
}

int main(void) {
    Rng rng = {102};
    Word *vocabulary = malloc(VOCABULARY * sizeof(Word));
    for (Word *word = vocabulary; word < vocabulary + VOCABULARY; word++) {
        word->len = 3 + below(&rng, 8);
        word->start = malloc(word->len);
        for (int64_t i = 0; i < word->len; i++) word->start[i] = 'a' + below(&rng, 26);
    }
    Index index = {0};
    for (int64_t document = 0; document < DOCUMENTS; document++)
        for (int64_t n = 20 + below(&rng, 40); n > 0; n--) add(&index, random_word(&rng, vocabulary), document);
    List found = {0};
    uint64_t checksum = 0;
    for (int64_t query = 0; query < QUERIES; query++) {
        found.len = 0;
        Word first = random_word(&rng, vocabulary);
        search(&index, first, vocabulary[below(&rng, VOCABULARY)], &found);
        for (int64_t i = 0; i < found.len; i++) checksum = checksum * 31 + found.items[i];
    }
    printf("%" PRId64 " words\n%" PRIu64 "\n", index.count, checksum);
}
