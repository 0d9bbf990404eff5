// A cache that drops what was used least lately: a doubly linked list, and an index by key.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

typedef struct Entry { int64_t key; struct Entry *newer, *older; } Entry;
typedef struct { Entry ring; Entry **by_key; int64_t hits; } Cache;

static void unlink_entry(Entry *entry) {
    entry->newer->older = entry->older;
    entry->older->newer = entry->newer;
}

static void put_first(Cache *cache, Entry *entry) {
    entry->newer = &cache->ring;
    entry->older = cache->ring.older;
    entry->older->newer = entry;
    cache->ring.older = entry;
}

static void touch(Cache *cache, int64_t key) {
    Entry *entry = cache->by_key[key];
    if (entry) {
        cache->hits++;
    } else {
        entry = cache->ring.newer;
        cache->by_key[entry->key] = NULL;
        entry->key = key;
        cache->by_key[key] = entry;
    }
    unlink_entry(entry);
    put_first(cache, entry);
}

int main(void) {
    Rng rng = {12};
    Cache *cache = calloc(1, sizeof(Cache));
    cache->by_key = calloc(5000, sizeof(Entry *));
    cache->ring.newer = cache->ring.older = &cache->ring;
    for (int i = 0; i < 1000; i++) put_first(cache, calloc(1, sizeof(Entry)));
    for (int i = 0; i < 20000000; i++) {
        int64_t bits = next(&rng);
        touch(cache, 1 + (bits & 63) * (bits >> 6 & 63));
    }
    printf("%" PRId64 "\n", cache->hits);
}
