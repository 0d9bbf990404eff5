// Prints the year by each call that tells the time, after two short waits for a time of day.
#include <pthread.h>
#include <stdio.h>
#include <sys/time.h>
#include <time.h>

static struct timespec soon(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    now.tv_nsec += now.tv_nsec < 998000000 ? 1000000 : 0;
    return now;
}

static void print(const char *call, time_t seconds) {
    printf("%s: year %d\n", call, 1900 + gmtime(&seconds)->tm_year);
}

int main(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    struct timespec deadline = soon();
    pthread_mutex_lock(&lock);
    pthread_cond_timedwait(&never, &lock, &deadline);
    deadline = soon();
    clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &deadline, NULL);

    struct timeval day;
    gettimeofday(&day, NULL);
    print("time", time(NULL));
    print("gettimeofday", day.tv_sec);
    print("clock_gettime", soon().tv_sec);
}
