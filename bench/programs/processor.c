// Emulates a 32-bit processor that sorts its memory: words taken apart into fields, and a file of registers.

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 400, DATA = 64, COUNT = 400 };

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

typedef enum { HALT, ADD, ADD_CONSTANT, XOR, SHIFT_LEFT, LOAD, STORE, JUMP_IF_EQUAL, JUMP_IF_LESS } Op;

// From the lowest bits: the operation, three registers of four bits, and a signed constant.
static uint32_t encode(Op op, uint32_t a, uint32_t b, uint32_t c, int32_t constant) {
    return op | a << 4 | b << 8 | c << 12 | (uint32_t)constant << 16;
}

// Register 0 is always 0.
typedef struct { uint32_t registers[16], counter, *memory; int64_t cycles; } Processor;

static void run(Processor *processor) {
    uint32_t *r = processor->registers;
    processor->counter = 0;
    while (true) {
        uint32_t word = processor->memory[processor->counter++];
        processor->cycles++;
        uint32_t a = word >> 4 & 15, b = word >> 8 & 15, c = word >> 12 & 15;
        uint32_t constant = (int32_t)word >> 16;
        switch ((Op)(word & 15)) {
        case HALT: return;
        case ADD: r[a] = r[b] + r[c]; break;
        case ADD_CONSTANT: r[a] = r[b] + constant; break;
        case XOR: r[a] = r[b] ^ r[c]; break;
        case SHIFT_LEFT: r[a] = r[b] << (constant & 31); break;
        case LOAD: r[a] = processor->memory[r[b] + constant]; break;
        case STORE: processor->memory[r[b] + constant] = r[a]; break;
        case JUMP_IF_EQUAL: if (r[a] == r[b]) processor->counter = constant; break;
        case JUMP_IF_LESS: if (r[a] < r[b]) processor->counter = constant; break;
        }
        r[0] = 0;
    }
}

// Sorts the words from register 1 up to register 2 by insertion, and hashes them into register 7.
static void load_program(uint32_t *memory) {
    uint32_t program[] = {
        encode(ADD_CONSTANT, 3, 1, 0, 1), // 0: the first word to insert
        encode(LOAD, 4, 3, 0, 0), // 1: take a word
        encode(ADD, 5, 3, 0, 0),
        encode(LOAD, 6, 5, 0, -1), // 3: move the larger ones up
        encode(JUMP_IF_LESS, 6, 4, 0, 8),
        encode(STORE, 6, 5, 0, 0),
        encode(ADD_CONSTANT, 5, 5, 0, -1),
        encode(JUMP_IF_LESS, 1, 5, 0, 3),
        encode(STORE, 4, 5, 0, 0), // 8: put it in the gap
        encode(ADD_CONSTANT, 3, 3, 0, 1),
        encode(JUMP_IF_LESS, 3, 2, 0, 1),
        encode(JUMP_IF_EQUAL, 1, 2, 0, 18), // 11: hash each word
        encode(LOAD, 4, 1, 0, 0),
        encode(SHIFT_LEFT, 5, 7, 0, 5),
        encode(ADD, 7, 7, 5, 0),
        encode(XOR, 7, 7, 4, 0),
        encode(ADD_CONSTANT, 1, 1, 0, 1),
        encode(JUMP_IF_EQUAL, 0, 0, 0, 11),
        encode(HALT, 0, 0, 0, 0), // 18
    };
    memcpy(memory, program, sizeof program);
}

int main(void) {
    Rng rng = {31};
    Processor processor = {.memory = calloc(DATA + COUNT, sizeof(uint32_t))};
    load_program(processor.memory);
    for (int64_t round = 0; round < ROUNDS; round++) {
        for (int64_t address = DATA; address < DATA + COUNT; address++)
            processor.memory[address] = below(&rng, 1000000);
        processor.registers[1] = DATA;
        processor.registers[2] = DATA + COUNT;
        run(&processor);
    }
    printf("%" PRId64 " cycles\n%" PRIx32 "\n", processor.cycles, processor.registers[7]);
}
