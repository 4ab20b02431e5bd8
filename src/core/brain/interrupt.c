/* What becomes of the top-level states when a transition leaves one: an interrupt suspends it as a
 * layer, `back` resumes the last layer, and any other way out exits them all. */
#include "core/brain/mind.h"

static wits_span frames_under(const wits_mind *mind, wits_state_index top) {
    return wits_state_at(mind->machine, top)->frames;
}

static void set_suspended(wits_mind *mind, wits_state_index top, bool suspended) {
    wits_span frames = frames_under(mind, top);
    for (uint32_t i = frames.begin; i < frames.end; i++) {
        wits_frame *frame = &wits_frames(mind)[i];
        if (!(frame->flags & WITS_FRAME_PRESENT)) continue;
        frame->flags &= (uint16_t) ~(WITS_FRAME_PRESENT | WITS_FRAME_MARKED);
        frame->flags |= suspended ? WITS_FRAME_SUSPENDED : WITS_FRAME_ACTIVE;
        frame->entered = mind->brains->now - frame->entered;
        frame->stamp = ++mind->brains->stamp;
    }
}

/* There is room for the layer already. */
static void suspend(wits_mind *mind, wits_state_index top) {
    const wits_world_interface *surroundings = &mind->brains->surroundings;
    void *order = surroundings->shelve(surroundings->world, mind->agent.slot);
    mind->layers.items[mind->layers.count++] = (wits_layer){.top = top, .order = order};
    set_suspended(mind, top, true);
}

void wits_layer_resume(wits_mind *mind) {
    const wits_world_interface *surroundings = &mind->brains->surroundings;
    wits_layer layer = mind->layers.items[--mind->layers.count];
    if (layer.order) surroundings->unshelve(surroundings->world, mind->agent.slot, layer.order);
    set_suspended(mind, layer.top, false);
}

void wits_layer_discard(wits_mind *mind, uint32_t index) {
    const wits_world_interface *surroundings = &mind->brains->surroundings;
    wits_layer *layer = &mind->layers.items[index];
    if (layer->order) surroundings->discard(surroundings->world, layer->order);
    memmove(layer, layer + 1, (--mind->layers.count - index) * sizeof *layer);
}

static bool interrupts(const wits_mind *mind, const wits_move *move, wits_state_index next_top) {
    return !move->back && wits_state_at(mind->machine, next_top)->interrupt;
}

static bool suspends_active(const wits_mind *mind, const wits_move *move,
                            wits_state_index next_top) {
    return interrupts(mind, move, next_top) && next_top != mind->top;
}

/* An interrupt that is itself suspended cannot be there twice: the earlier one ends. */
static bool exits_layer(const wits_mind *mind, const wits_move *move, wits_state_index next_top,
                        uint32_t layer) {
    if (move->back) return false;
    return !interrupts(mind, move, next_top) || mind->layers.items[layer].top == next_top;
}

void wits_layers_remember(wits_mind *mind, const wits_move *move, wits_state_index next_top) {
    if (!suspends_active(mind, move, next_top))
        wits_frames_remember(mind, frames_under(mind, mind->top));
    for (uint32_t i = 0; i < mind->layers.count; i++)
        if (exits_layer(mind, move, next_top, i))
            wits_frames_remember(mind, frames_under(mind, mind->layers.items[i].top));
}

void wits_layers_leave(wits_mind *mind, const wits_move *move, wits_state_index next_top) {
    bool suspends = suspends_active(mind, move, next_top);
    if (!suspends)
        wits_frames_exit(mind, frames_under(mind, mind->top), move->to_leaf, move->event);
    for (uint32_t i = mind->layers.count; i-- > 0;) {
        if (!exits_layer(mind, move, next_top, i)) continue;
        wits_frames_exit(mind, frames_under(mind, mind->layers.items[i].top), move->to_leaf,
                         move->event);
        wits_layer_discard(mind, i);
    }
    if (suspends) suspend(mind, mind->top);
}
