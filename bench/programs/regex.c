// Matches regular expressions by Thompson's method: an automaton that is in a list of states at once.

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 40000 };
static const char *const PATTERNS[4] = {"ab*c+d?e", "a.*b.*cc.*dd", "e+.?a+.?b+.?c", "bad.?cab"};

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

typedef struct { int64_t *items, len, capacity; } List;

static void push(List *list, int64_t item) {
    if (list->len == list->capacity) {
        list->capacity = list->capacity ? 2 * list->capacity : 8;
        list->items = realloc(list->items, list->capacity * sizeof(int64_t));
    }
    list->items[list->len++] = item;
}

// A state that takes a byte leads to the one after it.
typedef struct {
    enum { BYTE, ANY, FORK, ACCEPT } kind;
    union { uint8_t wanted; struct { int64_t first, second; }; };
} State;

// `seen` holds the last step at which each state was entered.
typedef struct { State *states; int64_t count, *seen, step; List current, next; } Machine;

static State fork_to(int64_t first, int64_t second) { return (State){FORK, .first = first, .second = second}; }

// A pattern is made of bytes and dots, each of which `*`, `+` or `?` may follow.
static Machine compile(const char *pattern) {
    State *states = calloc(2 * strlen(pattern) + 1, sizeof(State));
    int64_t n = 0;
    for (; *pattern; pattern++) {
        char byte = pattern[0], suffix = pattern[1];
        if (byte == '*' || byte == '+' || byte == '?') continue;
        if (suffix == '*') { states[n] = fork_to(n + 1, n + 3); n++; }
        if (suffix == '?') { states[n] = fork_to(n + 1, n + 2); n++; }
        states[n++] = byte == '.' ? (State){ANY} : (State){BYTE, .wanted = byte};
        if (suffix == '*' || suffix == '+') { states[n] = fork_to(n - 1, n + 1); n++; }
    }
    states[n++] = (State){ACCEPT};
    return (Machine){states, n, calloc(n, sizeof(int64_t))};
}

static void enter(Machine *machine, int64_t index) {
    if (machine->seen[index] == machine->step) return;
    machine->seen[index] = machine->step;
    const State *state = &machine->states[index];
    if (state->kind == FORK) {
        enter(machine, state->first);
        enter(machine, state->second);
    } else {
        push(&machine->next, index);
    }
}

static void begin_step(Machine *machine) {
    List spare = machine->current;
    machine->current = machine->next;
    machine->next = spare;
    machine->next.len = 0;
    machine->step++;
    enter(machine, 0);
}

// Whether the pattern occurs anywhere in the text.
static bool search(Machine *machine, const uint8_t *text, int64_t len) {
    begin_step(machine);
    for (int64_t at = 0; at < len; at++) {
        begin_step(machine);
        for (int64_t i = 0; i < machine->current.len; i++) {
            int64_t index = machine->current.items[i];
            switch (machine->states[index].kind) {
            case BYTE: if (text[at] == machine->states[index].wanted) enter(machine, index + 1); break;
            case ANY: enter(machine, index + 1); break;
            case ACCEPT: return true;
            case FORK: break;
            }
        }
    }
    return machine->seen[machine->count - 1] == machine->step;
}

int main(void) {
    Rng rng = {11};
    uint8_t line[80];
    for (int64_t p = 0; p < 4; p++) {
        Machine machine = compile(PATTERNS[p]);
        int64_t matches = 0;
        for (int64_t round = 0; round < ROUNDS; round++) {
            int64_t len = 20 + below(&rng, 60);
            for (int64_t i = 0; i < len; i++) line[i] = 'a' + below(&rng, 6);
            if (search(&machine, line, len)) matches++;
        }
        printf("%s %" PRId64 "\n", PATTERNS[p], matches);
    }
}
