// Plays random games of reversi on bitboards: shifts and masks of 64-bit words.

#include <inttypes.h>
#include <stdio.h>

enum { ROUNDS = 15000 };
static const uint64_t NOT_WEST = 0xFEFEFEFEFEFEFEFE, NOT_EAST = 0x7F7F7F7F7F7F7F7F;

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

// Moves every disc one square in one of eight directions.
static uint64_t shift(uint64_t discs, int64_t direction) {
    switch (direction) {
    case 0: return discs << 8;
    case 1: return discs >> 8;
    case 2: return (discs << 1) & NOT_WEST;
    case 3: return (discs >> 1) & NOT_EAST;
    case 4: return (discs << 9) & NOT_WEST;
    case 5: return (discs >> 9) & NOT_EAST;
    case 6: return (discs << 7) & NOT_EAST;
    default: return (discs >> 7) & NOT_WEST;
    }
}

static int64_t count(uint64_t discs) {
    int64_t total = 0;
    for (; discs; discs &= discs - 1) total++;
    return total;
}

// As the player to move sees it.
typedef struct { uint64_t mine, theirs; } Board;

static uint64_t moves_of(Board board) {
    uint64_t moves = 0;
    for (int64_t direction = 0; direction < 8; direction++) {
        uint64_t run = shift(board.mine, direction) & board.theirs;
        for (int64_t i = 0; i < 5; i++) run |= shift(run, direction) & board.theirs;
        moves |= shift(run, direction);
    }
    return moves & ~(board.mine | board.theirs);
}

static Board after(Board board, uint64_t move) {
    uint64_t flipped = 0;
    for (int64_t direction = 0; direction < 8; direction++) {
        uint64_t run = 0, square = shift(move, direction);
        for (; square & board.theirs; square = shift(square, direction)) run |= square;
        if (square & board.mine) flipped |= run;
    }
    return (Board){board.theirs ^ flipped, board.mine | flipped | move};
}

static uint64_t pick(uint64_t moves, Rng *rng) {
    for (int64_t skip = below(rng, count(moves)); skip > 0; skip--) moves &= moves - 1;
    return moves & -moves;
}

// By how many discs the first player wins a game.
static int64_t play(Rng *rng) {
    Board board = {0x0810000000, 0x1008000000};
    int64_t sign = 1, passes = 0;
    while (passes < 2) {
        uint64_t moves = moves_of(board);
        if (moves == 0) {
            board = (Board){board.theirs, board.mine};
            passes++;
        } else {
            board = after(board, pick(moves, rng));
            passes = 0;
        }
        sign = -sign;
    }
    return sign * (count(board.mine) - count(board.theirs));
}

int main(void) {
    Rng rng = {7};
    int64_t wins = 0, margins = 0;
    for (int64_t round = 0; round < ROUNDS; round++) {
        int64_t margin = play(&rng);
        if (margin > 0) wins++;
        margins += margin;
    }
    printf("%" PRId64 " wins\n%" PRId64 " discs\n", wins, margins);
}
