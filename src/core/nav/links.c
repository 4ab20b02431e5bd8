/* Links between points: stairs, jumps and teleporters. */
#include "core/base/hash.h"
#include "core/nav/collision.h"
#include "core/nav/level.h"

/* The hash is the sum of every link's share. */
static uint64_t share_of_hash(const wits_link *link) {
    const float numbers[] = {link->from.x, link->from.y, link->to.x, link->to.y, link->length};
    uint64_t hash = wits_hash(link->terrain, (uint64_t)link->one_way << 8);
    for (size_t i = 0; i < WITS_COUNT(numbers); i++) hash = wits_hash_number(hash, numbers[i]);
    return hash;
}

static void note_change(wits_level *level, const wits_link *link, bool added) {
    level->link_hash += added ? share_of_hash(link) : -share_of_hash(link);
    level->link_version++;
    wits_level_note_change(level, wits_cell_at(level->cell, link->from), added);
    wits_level_note_change(level, wits_cell_at(level->cell, link->to), added);
}

static bool check_end(const wits_level *level, wits_vector end, wits_error *error) {
    if (!wits_walls_contain(level->walls, end)) return true;
    bool on_map = wits_extent_covers(level->extent, wits_cell_at(level->cell, end));
    return wits_fail(error, WITS_INVALID, "the link's end at %g, %g is %s", end.x, end.y,
                     on_map ? "in a wall" : "in the wall outside the map");
}

bool wits_level_add_link(wits_level *level, wits_link *link, wits_error *error) {
    if (!level->walls) return wits_fail(error, WITS_INVALID, "a link needs a world with a map");
    /* A map's links were checked against its own walls, which play may have changed since. */
    if (!link->from_map &&
        (!check_end(level, link->from, error) || !check_end(level, link->to, error)))
        return false;
    if (level->links.count >= WITS_MOST_LINKS)
        return wits_fail_limit(error, NULL, "links", WITS_MOST_LINKS);
    if (level->last_link_id == UINT32_MAX)
        return wits_fail_limit(error, NULL, "links ever made", UINT32_MAX);
    link->id = level->last_link_id + 1;
    if (!WITS_PUSH(&level->allocator, &level->links, *link)) return wits_fail_memory(error);
    level->last_link_id++;
    note_change(level, link, true);
    return true;
}

const wits_link *wits_level_find_link(const wits_level *level, uint32_t id) {
    for (uint32_t low = 0, high = level->links.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        const wits_link *link = &level->links.items[middle];
        if (link->id == id) return link;
        if (id < link->id) high = middle;
        else low = middle + 1;
    }
    return NULL;
}

bool wits_level_remove_link(wits_level *level, uint32_t id) {
    const wits_link *link = wits_level_find_link(level, id);
    if (!link || link->from_map) return false; /* a reload or a load would bring it back */
    note_change(level, link, false);
    size_t at = (size_t)(link - level->links.items);
    memmove(&level->links.items[at], link + 1, (--level->links.count - at) * sizeof *link);
    return true;
}

double wits_level_link_cost(const wits_level *level, wits_costs costs, const wits_link *link) {
    const wits_walls *walls = wits_level_walls(level, costs);
    double cost = wits_level_costs(level, costs)[link->terrain];
    if (isinf(cost) || wits_walls_contain(walls, link->from) || wits_walls_contain(walls, link->to))
        return INFINITY;
    return cost * link->length;
}

bool wits_links_inherit(wits_level *level, const wits_level *old) {
    level->last_link_id = old->last_link_id;
    for (uint32_t i = 0; level->walls && i < old->links.count; i++) {
        wits_link link = old->links.items[i];
        if (link.from_map) continue;
        if (link.terrain != WITS_PLAIN)
            link.terrain = wits_level_find_terrain(level, old->terrains.items[link.terrain].name);
        if (!WITS_PUSH(&level->allocator, &level->links, link)) return false;
        note_change(level, &link, true);
    }
    return true;
}
