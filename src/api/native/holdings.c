/* The payloads and callbacks that the core holds by number. */
#include "api/native/native.h"

static void let_go(const wits_native *native, const wits_variant *variant) {
    if (variant->type == WITS_TYPE_STRING)
        wits_free_text(&native->api.allocator, variant->as.string);
}

wits_value wits_hold(wits_native *native, wits_holding holding) {
    const wits_allocator *allocator = &native->api.allocator;
    if (!native->free_holding) {
        if (!WITS_PUSH(allocator, &native->holdings, (wits_holding){0})) return 0;
        native->free_holding = native->holdings.count - 1;
    }
    if (holding.variant.type == WITS_TYPE_STRING) {
        holding.variant.as.string = wits_copy_text(allocator, holding.variant.as.string);
        if (!holding.variant.as.string) return 0;
    }
    wits_value value = native->free_holding;
    native->free_holding = native->holdings.items[value].next_free;
    holding.references = 1;
    native->holdings.items[value] = holding;
    return value;
}

void wits_holding_retain(void *host, wits_value value) {
    ((wits_native *)host)->holdings.items[value].references++;
}

void wits_holding_release(void *host, wits_value value) {
    wits_native *native = host;
    wits_holding *holding = &native->holdings.items[value];
    if (--holding->references > 0) return;
    let_go(native, &holding->variant);
    *holding = (wits_holding){.next_free = native->free_holding};
    native->free_holding = value;
}

void wits_holdings_release(wits_native *native) {
    for (uint32_t i = 0; i < native->holdings.count; i++)
        let_go(native, &native->holdings.items[i].variant);
    WITS_RELEASE(&native->api.allocator, &native->holdings);
}
