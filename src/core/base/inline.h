/* For the few hot paths where measuring has shown a compiler's own choice to be slower. */
#ifndef WITS_BASE_INLINE_H
#define WITS_BASE_INLINE_H

#define WITS_ALWAYS_INLINE static inline __attribute__((always_inline))
#define WITS_NEVER_INLINE static __attribute__((noinline))

#endif
