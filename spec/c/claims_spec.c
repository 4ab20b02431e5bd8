#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/base/random.h"
#include "core/brain/claims.h"

enum { AGENTS = 12, CELLS = 40, MOST_KEPT = 100, ROUNDS = 20000 };

/* The same claims in a plain list, oldest first. */
typedef struct model {
    wits_claim claims[MOST_KEPT];
    wits_claim_id ids[MOST_KEPT];
    uint32_t count;
} model;

static bool has_room(const model *self, wits_claim asked) {
    uint32_t holders = 0, capacity = asked.capacity;
    for (uint32_t i = 0; i < self->count; i++) {
        if (!wits_same_resource(self->claims[i].resource, asked.resource)) continue;
        if (self->claims[i].holder.slot == asked.holder.slot) return true;
        holders |= 1U << self->claims[i].holder.slot;
        if (self->claims[i].capacity < capacity) capacity = self->claims[i].capacity;
    }
    return (uint32_t)__builtin_popcount(holders) < capacity;
}

static void check_list(const model *self, const wits_claims *claims, wits_resource resource) {
    uint32_t index = wits_claims_on(claims, resource);
    for (uint32_t i = 0; i < self->count; i++) {
        if (!wits_same_resource(self->claims[i].resource, resource)) continue;
        assert_int_equal(index, self->ids[i].index);
        index = wits_claims_next(claims, index, WITS_BY_RESOURCE);
    }
    assert_int_equal(index, 0);
}

static void remove_at(model *self, wits_claims *claims, uint32_t position) {
    wits_claim_id id = self->ids[position];
    wits_claims_remove(claims, wits_claims_find(claims, id));
    assert_int_equal(wits_claims_find(claims, id), 0);
    for (self->count--; position < self->count; position++) {
        self->claims[position] = self->claims[position + 1];
        self->ids[position] = self->ids[position + 1];
    }
}

static void agrees_with_a_plain_list(void **state) {
    (void)state;
    wits_allocator allocator = wits_system_allocator();
    wits_random random = wits_random_seeded(1);
    wits_claims claims = {0};
    model expected = {0};
    for (uint32_t round = 1; round <= ROUNDS; round++) {
        uint32_t slot = (uint32_t)wits_random_up_to(&random, AGENTS - 1);
        wits_claim claim = {.holder = {slot, slot + 1}, .scope = {{slot, slot + 1}, 1, round}};
        claim.resource = wits_cell_resource((int32_t)wits_random_up_to(&random, CELLS), -1);
        claim.capacity = UINT32_MAX;
        assert_int_equal(wits_claims_exclude(&claims, claim.resource, slot),
                         !has_room(&expected, claim));

        wits_claim_id id;
        claim.capacity = (uint32_t)wits_random_up_to(&random, 5);
        assert_int_equal(wits_claims_add(&claims, &allocator, claim, &id), WITS_OK);
        assert_int_equal(id.serial != 0, has_room(&expected, claim));
        expected.claims[expected.count] = claim;
        expected.ids[expected.count] = id;
        expected.count += id.serial != 0;
        while (expected.count >
                   wits_random_up_to(&random, MOST_KEPT - 1) + (round % 500 ? 40 : 0) ||
               expected.count == MOST_KEPT)
            remove_at(&expected, &claims, (uint32_t)wits_random_up_to(&random, expected.count - 1));
        check_list(&expected, &claims, claim.resource);
    }
    wits_claims_release(&claims, &allocator);
}

int main(void) {
    const struct CMUnitTest specs[] = {cmocka_unit_test(agrees_with_a_plain_list)};
    return cmocka_run_group_tests_name("claims", specs, NULL, NULL);
}
