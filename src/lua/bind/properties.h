/* Tests a scene's properties after each step. wits/scene/properties.lua says what a change means.
 */
#ifndef WITS_BIND_PROPERTIES_H
#define WITS_BIND_PROPERTIES_H

#include "lua/bind/binding.h"

void wits_test_properties(wits_binding *binding);

/* One step, during a dispatch. */
static inline wits_status wits_step_and_test(wits_binding *binding) {
    wits_status status = wits_world_step(binding->world);
    if (binding->has_properties && status == WITS_OK) wits_test_properties(binding);
    return status;
}

#endif
