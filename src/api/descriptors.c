/* Reads descriptors from programs that were built against an older or a newer release.
 *
 * A descriptor grows only at its end, and zero must be the default of each new field. None ends in
 * padding, where a new field would leave the size as it was and find an old program's garbage.
 * spec/embed/layout_spec.lua has each released layout. */
#include "api/api.h"
#include "wits/lua.h"

#define ENDS_WITH(type, field)                                                                     \
    _Static_assert(offsetof(type, field) + sizeof(((type *)0)->field) == sizeof(type) ||           \
                       sizeof(void *) < 8,                                                         \
                   #type " must end with " #field)

ENDS_WITH(wits_terrain_desc, cost);
ENDS_WITH(wits_link_desc, length);
ENDS_WITH(wits_world_desc, terrain_count);
ENDS_WITH(wits_sense_desc, level);
ENDS_WITH(wits_edge_desc, action);
ENDS_WITH(wits_state_desc, history);
ENDS_WITH(wits_perception_desc, reserved);
ENDS_WITH(wits_machine_desc, perception_count);
ENDS_WITH(wits_body_desc, cost_count);
ENDS_WITH(wits_agent_desc, data);
ENDS_WITH(wits_order_desc, reserved);
ENDS_WITH(wits_path_desc, cost_count);
ENDS_WITH(wits_scene_desc, saved_size);

enum { LARGEST_SIZE = 4096 };

static size_t size_of(const void *desc) {
    size_t size;
    memcpy(&size, desc, sizeof size);
    return size;
}

/* No descriptor is its size alone: that is what `sizeof` gives for a pointer to one. */
bool wits_need_size(wits_api *api, const void *desc, const char *type) {
    if (!wits_need(api, desc, type)) return false;
    size_t size = size_of(desc);
    return (size > sizeof size && size <= LARGEST_SIZE && size % sizeof size == 0) ||
           WITS_REFUSE(api, WITS_INVALID, "%s.size is %zu, but must be sizeof(%s)", type, size,
                       type);
}

bool wits_read_desc(wits_api *api, void *whole, size_t size, const void *array, size_t index,
                    const char *type) {
    if (!wits_need_size(api, array, type)) return false;
    size_t stride = size_of(array);
    const char *desc = (const char *)array + index * stride;
    if (size_of(desc) != stride)
        return WITS_REFUSE(api, WITS_INVALID, "%s.size is %zu at index %zu, but %zu at index 0",
                           type, size_of(desc), index, stride);
    for (size_t i = size; i < stride; i++)
        if (desc[i])
            return WITS_REFUSE(api, WITS_INVALID, "%s sets a field that wits %s does not have",
                               type, WITS_VERSION);
    memcpy(whole, desc, stride < size ? stride : size);
    return true;
}
