/* The choice between vector instructions and the portable path. Both give the same results. */
#ifndef WITS_BASE_CPU_H
#define WITS_BASE_CPU_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* AVX2 code goes under `#if WITS_X86`, in functions marked WITS_AVX2. */
#ifdef __x86_64__
#define WITS_X86 1
#define WITS_AVX2 __attribute__((target("avx2,popcnt")))
#else
#define WITS_X86 0
#endif

/* WITS_PORTABLE=1 in the environment makes it false. Too slow for a loop: keep the answer. */
static inline bool wits_has_avx2(void) {
#if WITS_X86
    const char *portable = getenv("WITS_PORTABLE");
    return !(portable && strcmp(portable, "1") == 0) && __builtin_cpu_supports("avx2");
#else
    return false;
#endif
}

#endif
