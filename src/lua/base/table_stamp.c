/* Lua has no hook for an assignment to a field that exists, and its API takes some 25 ns for each
 * field that it reads. So this hashes a table's memory directly. It is the only file that knows how
 * Lua lays anything out, and that layout is the same in every Lua 5.4. */
#include "lua/base/table_stamp.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef union value {
    void *pointer;
    lua_Integer integer;
    lua_Number number;
} value;

typedef struct item {
    value value;
    unsigned char type;
} item;

typedef struct node {
    value value;
    unsigned char type, key_type;
    int next;
    value key;
} node;

typedef struct table {
    void *next;
    unsigned char type, marks, flags, log2_of_nodes;
    unsigned item_limit;
    const item *items;
    const node *nodes;
} table;

/* With this flag, there are as many items as the next power of two from the limit. */
enum { LIMIT_IS_A_HINT = 1 << 7 };

static size_t count_items(const table *self) {
    size_t count = self->item_limit;
    if (self->flags & LIMIT_IS_A_HINT)
        while (count & (count - 1)) count += count & -count;
    return count;
}

static uint64_t mix(uint64_t stamp, const void *bytes, size_t size) {
    for (size_t done = 0; done < size; done += sizeof stamp) {
        uint64_t word;
        memcpy(&word, (const char *)bytes + done, sizeof word);
        stamp = (stamp ^ word) * 0x9e3779b97f4a7c15U;
        stamp ^= stamp >> 32;
    }
    return stamp;
}

lua_Integer wits_table_stamp(lua_State *L, int index) {
    const table *self = lua_topointer(L, index);
    uint64_t stamp = mix(1, self->items, count_items(self) * sizeof(item));
    return (lua_Integer)mix(stamp, self->nodes, sizeof(node) << self->log2_of_nodes);
}
