// No update of an atomic object is lost between threads, whatever its type or size.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

typedef struct { long first, second, third; } Triple;

static atomic_int counted;
static _Atomic unsigned char wrapped;
static _Atomic double summed;
static long legacy;
static _Atomic Triple triple;
static int cells[20001];
static int *_Atomic cursor = cells;
static atomic_flag lock = ATOMIC_FLAG_INIT;
static int guarded;

static void *work(void *unused) {
    for (int i = 0; i < 10000; i++) {
        counted++;
        wrapped -= 3;
        summed += 0.5;
        __sync_fetch_and_add(&legacy, 2);
        cursor++;
        Triple old = triple;
        while (!atomic_compare_exchange_weak(&triple, &old, ((Triple){old.first + 1, 0, old.third - 1}))) {}
        while (atomic_flag_test_and_set(&lock)) sched_yield();
        guarded++;
        atomic_flag_clear(&lock);
    }
    return unused;
}

int main(void) {
    pthread_t other;
    pthread_create(&other, NULL, work, NULL);
    work(NULL);
    pthread_join(other, NULL);
    Triple last = atomic_load(&triple);
    printf("%d %d %g %ld\n", counted, wrapped, summed, legacy); // out: 20000 160 10000 40000
    printf("%td %ld %ld %d\n", cursor - cells, last.first, last.third, guarded); // out: 20000 20000 -20000 20000
    assert(atomic_fetch_or(&counted, 1) == 20000 && __atomic_nand_fetch(&legacy, 64, __ATOMIC_RELAXED) == ~64L);
    assert(__sync_val_compare_and_swap(&legacy, 1, 2) == ~64L && atomic_exchange(&summed, 1) == 10000);
}
