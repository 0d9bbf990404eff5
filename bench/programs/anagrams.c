// Groups words that are anagrams of each other: letters put in order, and a chained hash table with text for keys.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 8, WORDS = 100000 };

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

typedef struct Group { uint8_t *letters; int64_t len; uint32_t hash; int64_t size; struct Group *next; } Group;

// The number of buckets is a power of two.
typedef struct { Group **buckets; int64_t width, count; } Table;

static uint32_t fnv(const uint8_t *text, int64_t len) {
    uint32_t hash = 2166136261;
    for (int64_t i = 0; i < len; i++) hash = (hash ^ text[i]) * 16777619;
    return hash;
}

static Group **bucket_of(Table *table, uint32_t hash) { return &table->buckets[hash & (table->width - 1)]; }

static void link_group(Table *table, Group *group) {
    Group **bucket = bucket_of(table, group->hash);
    group->next = *bucket;
    *bucket = group;
}

static void grow(Table *table) {
    Table old = *table;
    table->width *= 2;
    table->buckets = calloc(table->width, sizeof(Group *));
    for (int64_t i = 0; i < old.width; i++)
        for (Group *group = old.buckets[i], *next; group; group = next) {
            next = group->next;
            link_group(table, group);
        }
    free(old.buckets);
}

// The group with these letters, which is added if it is new.
static Group *group_of(Table *table, const uint8_t *letters, int64_t len) {
    uint32_t hash = fnv(letters, len);
    for (Group *group = *bucket_of(table, hash); group; group = group->next)
        if (group->hash == hash && group->len == len && memcmp(group->letters, letters, len) == 0) return group;
    if (table->count == table->width) grow(table);
    Group *group = malloc(sizeof(Group));
    *group = (Group){memcpy(malloc(len), letters, len), len, hash, 0, NULL};
    link_group(table, group);
    table->count++;
    return group;
}

static void free_table(Table *table) {
    for (int64_t i = 0; i < table->width; i++)
        for (Group *group = table->buckets[i], *next; group; group = next) {
            next = group->next;
            free(group->letters);
            free(group);
        }
    free(table->buckets);
}

static void sort_letters(uint8_t *word, int64_t len) {
    for (int64_t i = 1; i < len; i++) {
        uint8_t letter = word[i];
        int64_t at = i;
        for (; at > 0 && word[at - 1] > letter; at--) word[at] = word[at - 1];
        word[at] = letter;
    }
}

int main(void) {
    Rng rng = {12};
    uint8_t word[8];
    int64_t groups = 0, pairs = 0;
    for (int64_t round = 0; round < ROUNDS; round++) {
        Table table = {calloc(16, sizeof(Group *)), 16, 0};
        for (int64_t n = 0; n < WORDS; n++) {
            int64_t len = 3 + below(&rng, 6);
            for (int64_t i = 0; i < len; i++) word[i] = 'a' + below(&rng, 12);
            sort_letters(word, len);
            pairs += group_of(&table, word, len)->size++;
        }
        groups += table.count;
        free_table(&table);
    }
    printf("%" PRId64 " groups\n%" PRId64 " pairs\n", groups, pairs);
}
