#include "core/nav/flood.h"

#include "core/nav/node_search.h"

/* The cheapest step costs this many units, and a key of the queue spans as many. Dearer steps and
 * ways are capped, which keeps sums in range and leaves them lower bounds. */
enum { LEAST_STEP = 512, DEAREST_HALF_STEP = INT16_MAX, DEAREST_WAY = 1 << 30 };

/* √2, rounded down, as a fraction of 2^15. */
enum { DIAGONAL = 46340, DIAGONAL_SHIFT = 15 };

enum { NODES_PER_EFFORT = 4, LOADED_PER_EFFORT = 16 };

void wits_flood_release(wits_flood *flood) {
    WITS_RELEASE(flood->allocator, &flood->nodes);
    wits_buckets_release(&flood->queue, flood->allocator);
}

static uint32_t whole_units(const wits_flood *flood, double cost, uint32_t most) {
    double units = cost / flood->unit;
    return units < most ? (uint32_t)units : most;
}

static void close_row(wits_flood *flood, int32_t y) {
    memset(&flood->nodes.items[wits_flood_index(flood, (wits_grid_node){-1, y})], 0,
           (size_t)flood->stride * sizeof *flood->nodes.items);
}

static void load_row(wits_flood *flood, const wits_ground *ground, int32_t y) {
    const wits_grid *grid = ground->grid;
    wits_flood_node *row = &flood->nodes.items[wits_flood_index(flood, (wits_grid_node){0, y})];
    close_row(flood, y);
    for (int32_t x = 0; x < grid->rows.width; x += WITS_PAGE_SIDE) {
        wits_search_node weighed[WITS_PAGE_SIDE];
        for (uint32_t open = wits_weigh_nodes(ground, (wits_grid_node){x, y}, weighed); open;
             open &= open - 1) {
            int i = __builtin_ctz(open);
            row[x + i].cost = WITS_NOT_FLOODED;
            row[x + i].half_step =
                (uint16_t)whole_units(flood, weighed[i].weight * grid->step / 2, DEAREST_HALF_STEP);
        }
    }
    const wits_link_ends *ends = &grid->ends_by_node;
    for (uint32_t i = wits_first_link_end(grid, (wits_grid_node){0, y});
         i < ends->count && ends->items[i].node.y == y; i++)
        row[ends->items[i].node.x].has_link = true;
}

/* The queue has room. */
static inline void relax(wits_flood *flood, wits_flood_node *nodes, uint32_t index, uint32_t cost) {
    if (cost >= nodes[index].cost) return;
    nodes[index].cost = cost;
    nodes[index].is_queued = true;
    wits_buckets_put(&flood->queue, index, cost / LEAST_STEP);
}

static inline uint32_t capped(uint32_t cost) {
    return cost < DEAREST_WAY ? cost : DEAREST_WAY;
}

static bool follow_links(wits_flood *flood, const wits_ground *ground, uint32_t index) {
    const wits_link_ends *ends = &ground->grid->ends_by_node;
    wits_grid_node at = {(int32_t)index % flood->stride - 1, (int32_t)index / flood->stride - 1};
    for (uint32_t i = wits_first_link_end(ground->grid, at);
         i < ends->count && wits_same_node(ends->items[i].node, at); i++) {
        const wits_link_end *end = &ends->items[i];
        double cost =
            fmin(wits_link_end_cost(ground, end, false), wits_link_end_cost(ground, end, true));
        if (cost == INFINITY) continue;
        if (!wits_buckets_reserve(&flood->queue, flood->allocator, 1)) return false;
        relax(flood, flood->nodes.items, wits_flood_index(flood, end->other),
              capped(flood->nodes.items[index].cost + whole_units(flood, cost, DEAREST_WAY)));
    }
    return true;
}

/* Which steps gain is hard to predict, so all eight are costed without a branch. */
static inline void take_steps(wits_flood *flood, uint32_t index, const int32_t offsets[8]) {
    wits_flood_node *nodes = flood->nodes.items;
    const wits_flood_node *node = &nodes[index], here = *node;
    uint32_t costs[8];
    unsigned cheaper = 0, open = 0;
#pragma GCC unroll 8
    for (unsigned i = 8; i-- > 0;) {
        const wits_flood_node *next = &node[offsets[i]];
        uint32_t step = (uint32_t)here.half_step + next->half_step;
        costs[i] = here.cost + (i < 4 ? step : step * DIAGONAL >> DIAGONAL_SHIFT);
        cheaper += cheaper + (costs[i] < next->cost);
        if (i < 4) open += open + (next->half_step > 0);
    }
    unsigned uncut = open & (open >> 1 | open << 3);
    for (cheaper &= open | uncut << 4; cheaper; cheaper &= cheaper - 1) {
        int i = __builtin_ctz(cheaper);
        relax(flood, nodes, index + (uint32_t)offsets[i], capped(costs[i]));
    }
}

bool wits_flood_start(wits_flood *flood, const wits_ground *ground, wits_grid_node origin) {
    const wits_grid *grid = ground->grid;
    if (flood->nodes.count == 0) {
        flood->stride = grid->rows.width + 2;
        flood->rows_loaded = 0;
        flood->unit = grid->step * wits_level_least_cost(ground->level, ground->costs) / LEAST_STEP;
        uint32_t count = (uint32_t)(flood->stride * (grid->rows.height + 2));
        /* Rows are cleared as they are loaded, within a budget. */
        flood->nodes.items = flood->allocator->resize(flood->allocator->user, NULL, 0,
                                                      count * sizeof *flood->nodes.items);
        if (!flood->nodes.items) return false;
        flood->nodes.count = flood->nodes.capacity = count;
        close_row(flood, -1);
        close_row(flood, grid->rows.height);
    }
    if (!wits_buckets_restart(&flood->queue, flood->allocator, 0)) return false;
    flood->origin = wits_flood_index(flood, origin);
    flood->is_finished = false;
    return true;
}

bool wits_flood_spread(wits_flood *flood, const wits_ground *ground, uint64_t budget,
                       uint32_t *effort) {
    if (flood->rows_loaded < ground->grid->rows.height) {
        load_row(flood, ground, flood->rows_loaded++);
        *effort += 1 + (uint32_t)flood->stride / LOADED_PER_EFFORT;
        return true;
    }
    relax(flood, flood->nodes.items, flood->origin, 0);
    /* The straight directions, and then the diagonal between each and the next. */
    int32_t down = flood->stride;
    const int32_t offsets[] = {1, down, -1, -down, down + 1, down - 1, -down - 1, -down + 1};
    uint64_t work = 0;
    while (work < budget * NODES_PER_EFFORT) {
        uint32_t index = wits_buckets_take(&flood->queue, UINT64_MAX);
        if ((flood->is_finished = !index)) break;
        wits_flood_node *node = &flood->nodes.items[index];
        if (!node->is_queued) continue;
        node->is_queued = false;
        work++;
        if ((node->has_link && !follow_links(flood, ground, index)) ||
            !wits_buckets_reserve(&flood->queue, flood->allocator, WITS_COUNT(offsets)))
            return false;
        take_steps(flood, index, offsets);
    }
    *effort += (uint32_t)(work / NODES_PER_EFFORT);
    return true;
}
