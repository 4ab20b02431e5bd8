/* The payloads and callbacks that the core refers to by number. */
#include "api/native/native.h"

static void clear(wits_native *native, wits_value value) {
    wits_native_value *item = &native->values.items[value];
    if (item->variant.type == WITS_TYPE_STRING)
        wits_free_text(&native->api.allocator, item->variant.as.string);
    *item = (wits_native_value){0};
}

wits_value wits_native_keep(wits_native *native, wits_native_value item) {
    const wits_allocator *allocator = &native->api.allocator;
    wits_references *references = &native->references;
    if (wits_references_are_full(references) &&
        !(WITS_RESERVE(allocator, &native->values, references->table.count + 2) &&
          wits_references_grow(references, allocator)))
        return 0;
    if (item.variant.type == WITS_TYPE_STRING) {
        item.variant.as.string = wits_copy_text(allocator, item.variant.as.string);
        if (!item.variant.as.string) return 0;
    }
    wits_value value = wits_references_take(references);
    clear(native, value);
    native->values.items[value] = item;
    return value;
}

void wits_native_collect(wits_native *native) {
    for (wits_value value; (value = wits_references_collect(&native->references));)
        clear(native, value);
}

void wits_native_release_values(wits_native *native) {
    for (wits_value value = 1; value <= native->references.table.count; value++)
        clear(native, value);
    WITS_RELEASE(&native->api.allocator, &native->values);
    WITS_RELEASE(&native->api.allocator, &native->references.table);
}
