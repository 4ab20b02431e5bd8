#include "core/base/references.h"

static wits_value pop(const wits_references *references, wits_value *list) {
    wits_value value = *list;
    if (value) *list = references->table.items[value].next;
    return value;
}

static void push_free(wits_references *references, wits_value value) {
    references->table.items[value].next = references->free;
    references->free = value;
}

bool wits_references_grow(wits_references *references, const wits_allocator *allocator) {
    if (!WITS_RESERVE(allocator, &references->table, references->table.count + 2)) return false;
    push_free(references, ++references->table.count);
    return true;
}

wits_value wits_references_take(wits_references *references) {
    wits_value value =
        pop(references, references->released ? &references->released : &references->free);
    if (value) references->table.items[value] = (wits_reference){.count = 1};
    return value;
}

wits_value wits_references_collect(wits_references *references) {
    wits_value value = pop(references, &references->released);
    if (value) push_free(references, value);
    return value;
}
