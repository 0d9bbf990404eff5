// The headers that come with the compiler agree with its types, before and after the C library's.
#include <stddef.h>
#include <stdio.h>
#include <cpuid.h>
#include <float.h>
#include <iso646.h>
#include <limits.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdnoreturn.h>
#include <tgmath.h>
#include <wchar.h>

_Static_assert(alignof(max_align_t) == 16 and UINT_MAX == -1u and LLONG_MIN < 0 and SIZE_MAX == (size_t)-1, "limits");
_Static_assert(sizeof sqrt(1.0f) == sizeof(float) and sizeof fabs(1.0L) == 16 and PATH_MAX > 0, "the library's");

int main(void) {
    unsigned a, b, c, d;
    bool has_leaf = __get_cpuid(1, &a, &b, &c, &d);
    printf("%d %d\n", has_leaf, (d & bit_SSE2) != 0); // out: 1 1
    printf("%a %a %La\n", FLT_EPSILON, DBL_MAX, LDBL_MIN); // out: 0x1p-23 0x1.fffffffffffffp+1023 0x8p-16385
}
