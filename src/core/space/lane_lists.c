#include "core/space/lane_lists.h"

#define PLACE(set, lane)                                                                           \
    ((uint64_t)((set) >> (lane)&1) * (lane) << 8 * __builtin_popcount((set) % (1 << (lane))))
#define LIST_1(set)                                                                                \
    (PLACE(set, 1) | PLACE(set, 2) | PLACE(set, 3) | PLACE(set, 4) | PLACE(set, 5) |               \
     PLACE(set, 6) | PLACE(set, 7))
#define LIST_4(set) LIST_1(set), LIST_1((set) + 1), LIST_1((set) + 2), LIST_1((set) + 3)
#define LIST_16(set) LIST_4(set), LIST_4((set) + 4), LIST_4((set) + 8), LIST_4((set) + 12)
#define LIST_64(set) LIST_16(set), LIST_16((set) + 16), LIST_16((set) + 32), LIST_16((set) + 48)
const uint64_t WITS_LANES_IN_SET[256] = {LIST_64(0), LIST_64(64), LIST_64(128), LIST_64(192)};
