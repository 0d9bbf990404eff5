/* See library.c. */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern int data;
extern const int constants[2];
extern __thread int per_thread;
extern char **environ;
int tentative = 1000;
int function(void), (*address_of_function(void))(void), *address_of_data(void);
long count_in_thread(void);
void register_handler(void);
__attribute__((weak)) int absent(void);

int replaced(void) { return 100; }
int from_program(void) { return 200; }
static int (*const table[])(void) = {function, replaced};

__attribute__((section("numbers"), used)) static const int one = 1, two = 2;
extern const int __start_numbers[], __stop_numbers[];

__attribute__((constructor)) static void third(void) { puts("third constructor"); }
__attribute__((constructor(102))) static void second(void) { puts("second constructor"); }

static void *in_thread(void *result) {
    per_thread += 1000;
    *(long *)result = count_in_thread();
    return NULL;
}

int main(void) {
    data++;
    printf("calls %d %d\n", function(), table[1]());
    printf("addresses %d %d\n", address_of_function() == function && table[0] == function, address_of_data() == &data);
    printf("constants %d, absent %d\n", constants[1], absent ? absent() : -1);
    printf("section %d %d\n", (int)(__stop_numbers - __start_numbers), __start_numbers[0] + __start_numbers[1]);
    long other;
    pthread_t thread;
    pthread_create(&thread, NULL, in_thread, &other);
    pthread_join(thread, NULL);
    printf("threads %ld %ld\n", count_in_thread(), other);
    strtol("99999999999999999999", NULL, 10);
    clearenv();
    setenv("ONLY", "one", 1);
    size_t (*volatile length)(const char *) = strlen;
    fprintf(stdout, "libc %d %s %zu %.1f\n", errno == ERANGE, environ[0], length("four"), 1.5);
    register_handler();
}
