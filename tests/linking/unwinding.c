/* What glibc needs an unwinder for. */
#include <execinfo.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static void say(void *text) { puts(text); }

static void *leave(void *result) {
    pthread_cleanup_push(say, "left");
    pthread_exit(result);
    pthread_cleanup_pop(0);
}

/* fgets holds the stream's lock while it waits, and only its own cleanup gives that back. */
static void *wait_for_line(void *stream) {
    char line[8];
    pthread_cleanup_push(say, "cancelled");
    fgets(line, sizeof line, stream);
    pthread_cleanup_pop(0);
    return NULL;
}

__attribute__((noinline)) static int frames_below(int depth) {
    void *frames[64];
    volatile int count = depth ? frames_below(depth - 1) : backtrace(frames, 64);
    return count;
}

int main(void) {
    pthread_t thread;
    void *result;
    pthread_create(&thread, NULL, leave, "result");
    pthread_join(thread, &result);
    puts(result);

    int ends[2];
    if (pipe(ends)) return 1;
    FILE *stream = fdopen(ends[0], "r");
    pthread_create(&thread, NULL, wait_for_line, stream);
    while (ftrylockfile(stream) == 0) {
        funlockfile(stream);
        usleep(1000);
    }
    usleep(10000);
    pthread_cancel(thread);
    pthread_join(thread, &result);
    printf("%d %d\n", result == PTHREAD_CANCELED, ftrylockfile(stream));
    printf("%d frames more\n", frames_below(5) - frames_below(0));
}
