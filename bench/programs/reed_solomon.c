// Guards blocks with a Reed-Solomon code and repairs a wrong byte in each: a finite field by tables of logarithms.

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { ROUNDS = 7000, BLOCK = 255, PARITY = 16 };

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

// The field of 256 elements. `powers` goes round twice, so that sums of logarithms need no reduction.
typedef struct { uint8_t powers[510], logarithms[256]; } Field;

static Field create_field(void) {
    Field field = {0};
    int64_t element = 1;
    for (int64_t exponent = 0; exponent < 255; exponent++) {
        field.powers[exponent] = field.powers[exponent + 255] = element;
        field.logarithms[element] = exponent;
        element <<= 1;
        if (element > 255) element ^= 0x11D;
    }
    return field;
}

static int64_t log_of(const Field *field, uint8_t element) { return field->logarithms[element]; }

static uint8_t multiply(const Field *field, uint8_t a, uint8_t b) {
    return a == 0 || b == 0 ? 0 : field->powers[log_of(field, a) + log_of(field, b)];
}

// Polynomials start with their highest coefficient.
static uint8_t evaluate(const Field *field, const uint8_t *polynomial, int64_t len, uint8_t x) {
    uint8_t value = 0;
    for (int64_t i = 0; i < len; i++) value = multiply(field, value, x) ^ polynomial[i];
    return value;
}

typedef struct { Field field; uint8_t generator[PARITY + 1]; } Code;

static Code create_code(void) {
    Code code = {create_field(), {1}};
    for (int64_t root = 0; root < PARITY; root++)
        for (int64_t i = root; i >= 0; i--)
            code.generator[i + 1] ^= multiply(&code.field, code.generator[i], code.field.powers[root]);
    return code;
}

// Ends a block with the remainder of its message by the generator.
static void encode(const Code *code, uint8_t *block, int64_t len) {
    uint8_t remainder[PARITY + 1] = {0};
    for (int64_t at = 0; at < len - PARITY; at++) {
        uint8_t factor = block[at] ^ remainder[0];
        for (int64_t i = 1; i <= PARITY; i++)
            remainder[i - 1] = remainder[i] ^ multiply(&code->field, code->generator[i], factor);
    }
    memcpy(block + len - PARITY, remainder, PARITY);
}

// Mends one wrong byte at most, and tells whether the block is then sound.
static bool repair(const Code *code, uint8_t *block, int64_t len) {
    const Field *field = &code->field;
    uint8_t syndromes[PARITY];
    for (int64_t root = 0; root < PARITY; root++) syndromes[root] = evaluate(field, block, len, field->powers[root]);
    int64_t degree = (255 + log_of(field, syndromes[1]) - log_of(field, syndromes[0])) % 255;
    for (int64_t root = 1; root < PARITY; root++)
        if (syndromes[root] != multiply(field, syndromes[root - 1], field->powers[degree])) return false;
    block[len - 1 - degree] ^= syndromes[0];
    return true;
}

int main(void) {
    Rng rng = {10};
    Code code = create_code();
    uint8_t block[BLOCK];
    int64_t sound = 0;
    uint64_t checksum = 0;
    for (int64_t round = 0; round < ROUNDS; round++) {
        for (int64_t i = 0; i < BLOCK; i++) block[i] = below(&rng, 256);
        encode(&code, block, BLOCK);
        for (int64_t faults = below(&rng, 3); faults > 0; faults--) {
            int64_t place = below(&rng, BLOCK);
            block[place] ^= below(&rng, 256);
        }
        if (repair(&code, block, BLOCK)) sound++;
        for (int64_t i = 0; i < BLOCK; i++) checksum = checksum * 31 + block[i];
    }
    printf("%" PRId64 " sound\n%" PRIx64 "\n", sound, checksum);
}
