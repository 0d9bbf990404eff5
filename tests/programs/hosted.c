/* The other side of hosted.moth. */
#include <pthread.h>

void show(void);
long churn(long thread);

int from_c = 1000;

int apply(unsigned char (*narrow)(signed char), unsigned char (*other)(signed char), int (*by_address)(void)) {
    return narrow(-3) + (other != 0) + by_address();
}

static void *work(void *thread) { return (void *)churn((long)thread); }

int main(void) {
    pthread_t threads[4];
    int failed = 0;
    show();
    for (long i = 0; i < 4; i++) pthread_create(&threads[i], 0, work, (void *)i);
    for (long i = 0; i < 4; i++) {
        void *wrong;
        pthread_join(threads[i], &wrong);
        failed |= wrong != 0;
    }
    return failed;
}
