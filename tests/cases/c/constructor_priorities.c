// Priority 0 comes first, and 65535 is the same as none.
static int order;

__attribute__((constructor)) static void usual(void) { order = order * 10 + 3; }
__attribute__((constructor(65535))) static void last(void) { order = order * 10 + 4; }
__attribute__((constructor(101))) static void early(void) { order = order * 10 + 2; }
__attribute__((constructor(0))) static void first(void) { order = order * 10 + 1; }

int main(void) {
    return order != 1234; // exit: 0
}
