/* With program.c: what crosses between two modules. Each line of output names what was tried. */
#include <stdio.h>
#include <stdlib.h>

int data = 11;
const int constants[2] = {21, 22};
int tentative;
__thread int per_thread = 31;
static __thread long own[2] __attribute__((aligned(64))) = {41};
static __thread int own_zero;

int from_program(void);
__attribute__((weak)) int replaced(void) { return 0; }
__attribute__((visibility("hidden"))) int hidden(void) { return 51; }
int function(void) { return data + hidden() + replaced() + from_program() + tentative; }
int (*address_of_function(void))(void) { return function; }
int *address_of_data(void) { return &data; }
long count_in_thread(void) { return ++own[0] + ++own_zero + per_thread + (long)((unsigned long)own % 64); }

static void say_goodbye(void) { puts("exit handler"); }
void register_handler(void) { atexit(say_goodbye); }
__attribute__((constructor(101))) static void start(void) { puts("first constructor"); }
