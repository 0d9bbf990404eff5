// Matches the orders of buyers and sellers by price and time: an enum of requests, and lists kept in order.

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DAYS = 1150, REQUESTS = 3000 };

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

typedef enum { BUY, SELL } Side;
typedef struct { int64_t id; int32_t price, quantity; } Order;
typedef struct { Order *items; int64_t len, capacity; } Orders;

typedef struct {
    enum { LIMIT, MARKET, CANCEL } kind;
    Side side;
    union { Order order; int32_t quantity; int64_t id; };
} Request;

// Each list has its best order last.
typedef struct { Orders bids, asks; int64_t trades, turnover; } Book;

// Whether `price` is a keener offer than `other`.
static bool beats(Side side, int32_t price, int32_t other) { return side == BUY ? price > other : price < other; }

static Orders *orders_of(Book *book, Side side) { return side == BUY ? &book->bids : &book->asks; }

static void insert(Orders *orders, int64_t at, Order order) {
    if (orders->len == orders->capacity) {
        orders->capacity = orders->capacity ? 2 * orders->capacity : 8;
        orders->items = realloc(orders->items, orders->capacity * sizeof(Order));
    }
    memmove(orders->items + at + 1, orders->items + at, (orders->len++ - at) * sizeof(Order));
    orders->items[at] = order;
}

// Trades as much as the limit allows, and gives the quantity that is left.
static int32_t trade(Book *book, Side side, int32_t quantity, int32_t limit) {
    Orders *resting = orders_of(book, side == BUY ? SELL : BUY);
    while (quantity > 0 && resting->len > 0) {
        Order *best = &resting->items[resting->len - 1];
        if (beats(side, best->price, limit)) break;
        int32_t traded = best->quantity < quantity ? best->quantity : quantity;
        book->trades++;
        book->turnover += (int64_t)traded * best->price;
        quantity -= traded;
        best->quantity -= traded;
        if (best->quantity == 0) resting->len--;
    }
    return quantity;
}

static void handle(Book *book, Request request) {
    Orders *orders = orders_of(book, request.side);
    switch (request.kind) {
    case LIMIT: {
        Order order = request.order;
        order.quantity = trade(book, request.side, order.quantity, order.price);
        if (order.quantity == 0) return;
        int64_t at = orders->len;
        while (at > 0 && !beats(request.side, order.price, orders->items[at - 1].price)) at--;
        insert(orders, at, order);
        break;
    }
    case MARKET:
        trade(book, request.side, request.quantity, request.side == BUY ? 1000000 : 0);
        break;
    case CANCEL:
        for (int64_t at = orders->len - 1; at >= 0; at--) {
            if (orders->items[at].id != request.id) continue;
            memmove(orders->items + at, orders->items + at + 1, (--orders->len - at) * sizeof(Order));
            break;
        }
    }
}

static Request random_request(Rng *rng, int64_t id) {
    Side side = below(rng, 2);
    int32_t quantity = 1 + below(rng, 100);
    int64_t choice = below(rng, 10);
    if (choice <= 1) return (Request){MARKET, side, .quantity = quantity};
    if (choice <= 4) return (Request){CANCEL, side, .id = id - below(rng, 50)};
    int32_t margin = below(rng, 30) - 8;
    return (Request){LIMIT, side, .order = {id, side == BUY ? 1000 - margin : 1000 + margin, quantity}};
}

int main(void) {
    Rng rng = {109};
    Book book = {0};
    for (int64_t day = 0; day < DAYS; day++) {
        book.bids.len = book.asks.len = 0;
        for (int64_t id = 0; id < REQUESTS; id++) handle(&book, random_request(&rng, id));
    }
    printf("%" PRId64 " trades\n%" PRId64 "\n", book.trades, book.turnover);
}
