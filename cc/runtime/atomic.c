// Atomic objects that no instruction can access, under one lock:
// __atomic_load __atomic_store __atomic_exchange __atomic_compare_exchange

// The builtins have these names, so the functions get them only in the object file.
typedef unsigned long Size;
void load(Size size, char *object, char *result, int order) __asm__("__atomic_load");
void store(Size size, char *object, char *value, int order) __asm__("__atomic_store");
void exchange(Size size, char *object, char *value, char *old, int order) __asm__("__atomic_exchange");
_Bool compare_exchange(Size size, char *object, char *expected, char *desired, int success, int failure)
    __asm__("__atomic_compare_exchange");

static char is_locked;

static void lock(void) {
    while (__atomic_test_and_set(&is_locked, __ATOMIC_SEQ_CST)) __asm__ volatile("pause");
}

static void unlock(void) { __atomic_clear(&is_locked, __ATOMIC_SEQ_CST); }

static void copy(char *to, const char *from, Size size) {
    for (Size i = 0; i < size; i++) to[i] = from[i];
}

void load(Size size, char *object, char *result, int order) {
    lock();
    copy(result, object, size);
    unlock();
}

void store(Size size, char *object, char *value, int order) { load(size, value, object, order); }

void exchange(Size size, char *object, char *value, char *old, int order) {
    lock();
    for (Size i = 0; i < size; i++) {
        char byte = object[i];
        object[i] = value[i];
        old[i] = byte;
    }
    unlock();
}

_Bool compare_exchange(Size size, char *object, char *expected, char *desired, int success, int failure) {
    _Bool is_equal = 1;
    lock();
    for (Size i = 0; i < size; i++) is_equal &= object[i] == expected[i];
    copy(is_equal ? object : expected, is_equal ? desired : object, size);
    unlock();
    return is_equal;
}
