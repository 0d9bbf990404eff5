/* Common definitions (C17 7.19). glibc's headers define `__need_NAME` to get only that one. */

#if !defined __need_size_t && !defined __need_ptrdiff_t && !defined __need_wchar_t && !defined __need_wint_t && \
    !defined __need_NULL
#define __need_size_t
#define __need_ptrdiff_t
#define __need_wchar_t
#define __need_NULL

#ifndef __MOTH_STDDEF_H
#define __MOTH_STDDEF_H
#define offsetof(type, member) __builtin_offsetof(type, member)
#if __STDC_VERSION__ >= 201112L
typedef struct { long long __integer; long double __floating; } max_align_t;
#endif
#endif
#endif

#ifdef __need_size_t
typedef __SIZE_TYPE__ size_t;
#endif

#ifdef __need_ptrdiff_t
typedef __PTRDIFF_TYPE__ ptrdiff_t;
#endif

#ifdef __need_wchar_t
typedef __WCHAR_TYPE__ wchar_t;
#endif

#ifdef __need_wint_t
typedef __WINT_TYPE__ wint_t;
#endif

#ifdef __need_NULL
#undef NULL
#define NULL ((void *)0)
#endif

#undef __need_size_t
#undef __need_ptrdiff_t
#undef __need_wchar_t
#undef __need_wint_t
#undef __need_NULL
