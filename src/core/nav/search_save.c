#include "core/nav/search_save.h"

#include <float.h>

#include "core/nav/paths_private.h"
#include "core/nav/search_pages.h"

static const uint64_t MOST_EFFORT = 1ULL << 48;

static uint64_t transfer_effort(wits_archive *archive, uint64_t effort) {
    return wits_archive_uint(archive, effort, MOST_EFFORT);
}

static double transfer_cost(wits_archive *archive, double cost) {
    return wits_archive_double(archive, cost, 0, INFINITY);
}

/* The cost of a way that exists. Rounding may leave it just below 0. */
static double transfer_sum(wits_archive *archive, double cost) {
    return wits_archive_double(archive, cost, -1, DBL_MAX / 8);
}

static wits_grid_node transfer_node(wits_archive *archive, wits_grid_node node, wits_area area) {
    node.x = (int32_t)wits_archive_int(archive, node.x, area.columns.first, area.columns.last);
    node.y = (int32_t)wits_archive_int(archive, node.y, area.rows.first, area.rows.last);
    return node;
}

/* All that matters of a stamp is whether it is the level's own. */
static uint64_t transfer_stamp(wits_archive *archive, uint64_t stamp, const wits_level *level) {
    uint64_t current = wits_level_stamp(level);
    bool is_current = wits_archive_bool(archive, stamp == current);
    return !archive->reading ? stamp : is_current ? current : ~current;
}

/* Node searches -------------------------------------------------------------------------------- */

/* Most nodes weigh what the one before does, and many have no cost yet. */
static void transfer_block(wits_archive *archive, const wits_search_page *page, wits_area fence) {
    double weight = INFINITY;
    for (int32_t i = 0; i < PAGE_NODES && !archive->failed; i++) {
        wits_search_node *node = &page->block->nodes[i];
        uint8_t *state = &page->block->states[i];
        uint64_t word = (uint64_t)*state << 2 | (node->weight != weight) << 1 | !isinf(node->cost);
        word = wits_archive_uint(archive, word, (2 * MARKED << 2) - 1);
        if (word & 2) weight = wits_archive_double(archive, node->weight, DBL_MIN, INFINITY);
        *node = (wits_search_node){word & 1 ? transfer_sum(archive, node->cost) : INFINITY, weight};
        *state = (uint8_t)(word >> 2);
        wits_grid_node at = {page->corner.x + i % SIDE, page->corner.y + i / SIDE};
        bool is_unused = isinf(weight) && isinf(node->cost) && !(*state & QUEUED);
        wits_archive_check(
            archive, (*state & ARRIVAL) <= AT_START && (is_unused || wits_area_holds(fence, at)),
            "a node of a search");
    }
}

static wits_grid_node transfer_corner(wits_archive *archive, const wits_node_search *search,
                                      uint32_t page, const wits_grid *grid) {
    wits_area places = {{-1, grid->rows.width / SIDE}, {-1, grid->rows.height / SIDE}};
    wits_grid_node corner =
        archive->reading ? (wits_grid_node){0} : search->pages.items[page].corner;
    wits_grid_node place =
        transfer_node(archive, (wits_grid_node){corner.x / SIDE, corner.y / SIDE}, places);
    return (wits_grid_node){place.x * SIDE, place.y * SIDE};
}

static void transfer_pages(wits_archive *archive, wits_node_search *search, const wits_grid *grid) {
    uint32_t count = wits_archive_count(archive, archive->reading ? 0 : search->pages.count - 1);
    if (archive->reading) wits_archive_check_memory(archive, wits_search_pages_clear(search));
    for (uint32_t page = 1; page <= count && !archive->failed; page++) {
        wits_grid_node corner = transfer_corner(archive, search, page, grid);
        if (archive->reading &&
            !wits_archive_check_memory(archive, wits_search_pages_add(search, corner)))
            return;
        transfer_block(archive, &search->pages.items[page], grid->fence);
    }
}

/* A node that the search has come to, or 0. */
static uint32_t transfer_index(wits_archive *archive, const wits_node_search *search,
                               uint32_t index) {
    index = (uint32_t)wits_archive_uint(archive, index, search->pages.count * PAGE_NODES - 1);
    bool is_known = !index || (index >= PAGE_NODES && !isinf(node_of(search, index)->cost));
    return wits_archive_check(archive, is_known, "a node of a search") ? index : 0;
}

/* One of the queue's lists, in order. An item of 0 ends it. */
static void transfer_list(wits_archive *archive, wits_node_search *search, uint32_t *head) {
    wits_buckets *queue = &search->queue;
    for (uint32_t at = archive->reading ? 0 : *head, last = 0;;
         last = at, at = queue->entries.items[at].next) {
        wits_bucket_entry entry =
            at ? queue->entries.items[at] : (wits_bucket_entry){.key = queue->lowest};
        if (!(entry.item = transfer_index(archive, search, entry.item))) return;
        entry.key =
            queue->lowest + wits_archive_uint(archive, entry.key - queue->lowest, 1ULL << 62);
        if (!archive->reading) continue;
        at = queue->entries.count;
        if (!wits_archive_check_memory(archive,
                                       WITS_PUSH(search->allocator, &queue->entries, entry)))
            return;
        *(last ? &queue->entries.items[last].next : head) = at;
    }
}

static void transfer_queue(wits_archive *archive, wits_node_search *search) {
    wits_buckets *queue = &search->queue;
    uint64_t lowest = wits_archive_uint(archive, queue->lowest, 1ULL << 62);
    if (archive->reading &&
        !wits_archive_check_memory(archive, wits_buckets_restart(queue, search->allocator, lowest)))
        return;
    for (size_t word = 0; word < WITS_COUNT(queue->filled); word++) {
        queue->filled[word] = wits_archive_uint(archive, queue->filled[word], UINT64_MAX);
        for (uint64_t bits = queue->filled[word]; bits; bits &= bits - 1)
            transfer_list(archive, search,
                          &queue->heads[word * 64 + (size_t)__builtin_ctzll(bits)]);
    }
    for (size_t i = 0; i < WITS_COUNT(queue->later); i++)
        transfer_list(archive, search, &queue->later[i]);
}

static void transfer_link_steps(wits_archive *archive, wits_node_search *search, wits_area fence) {
    wits_link_steps *steps = &search->link_steps;
    uint32_t count = wits_archive_count(archive, steps->count);
    if (!wits_archive_check_memory(archive, WITS_RESERVE(search->allocator, steps, count))) return;
    steps->count = count;
    for (uint32_t i = 0; i < count; i++) {
        wits_link_step *step = &steps->items[i];
        step->to = wits_archive_uint32(archive, step->to);
        step->from = transfer_node(archive, step->from, fence);
        step->crossing.link =
            (uint32_t)wits_archive_int(archive, step->crossing.link, 1, UINT32_MAX);
        step->crossing.backward = wits_archive_bool(archive, step->crossing.backward);
    }
}

/* All but the settings. */
static void transfer_nodes(wits_archive *archive, wits_node_search *search, const wits_grid *grid) {
    transfer_pages(archive, search, grid);
    if (archive->failed) return;
    transfer_queue(archive, search);
    transfer_link_steps(archive, search, grid->fence);
    search->found = transfer_index(archive, search, search->found);
    search->keys_per_cost = wits_archive_double(archive, search->keys_per_cost, 0, DBL_MAX);
    search->cheapest = transfer_sum(archive, search->cheapest);
    search->tie = transfer_sum(archive, search->tie);
    search->is_finished = wits_archive_bool(archive, search->is_finished);
    search->is_confined = wits_archive_bool(archive, search->is_confined);
    search->work = transfer_effort(archive, search->work);
}

/* Path searches -------------------------------------------------------------------------------- */

void wits_path_search_transfer_landmarks(wits_archive *archive, wits_path_search *search,
                                         const wits_level *level) {
    const wits_area anywhere = {{0, 2 * WITS_WIDEST_MAP}, {0, 2 * WITS_WIDEST_MAP}};
    wits_landmark_cache *cache = &search->terrain.cache;
    cache->level_stamp = transfer_stamp(archive, cache->level_stamp, level);
    cache->doublings = (uint32_t)wits_archive_uint(archive, cache->doublings, 16);
    for (wits_landmarks *set = cache->sets; set < cache->sets + WITS_MOST_LANDMARK_SETS; set++) {
        if (!(set->walker = wits_archive_uint(archive, set->walker, UINT64_MAX))) continue;
        set->flood.allocator = cache->allocator;
        set->searches = transfer_effort(archive, set->searches);
        set->credit = wits_archive_int(archive, set->credit, INT64_MIN / 2, INT64_MAX / 2);
        set->nodes = wits_archive_uint32(archive, set->nodes);
        uint32_t steps = wits_archive_uint32(archive, set->steps_due ? set->steps_due : set->steps);
        if (archive->reading) set->steps_due = steps;
        for (size_t i = 0; i < WITS_MOST_LANDMARKS; i++)
            set->starts[i] = transfer_node(archive, set->starts[i], anywhere);
    }
}

static float transfer_length(wits_archive *archive, float length) {
    return wits_archive_float(archive, length, 0, FLT_MAX);
}

static void transfer_query(wits_archive *archive, wits_path_search *search) {
    wits_path_query *query = &search->query;
    query->from = wits_archive_vector(archive, query->from, FLT_MAX);
    query->to = wits_archive_vector(archive, query->to, FLT_MAX);
    query->walker.radius = transfer_length(archive, query->walker.radius);
    query->within = transfer_length(archive, query->within);
    query->partial = wits_archive_bool(archive, query->partial);
    uint32_t count = wits_archive_count(archive, query->disc_count);
    if (!wits_archive_check_memory(archive,
                                   WITS_RESERVE(&search->allocator, &search->discs, count) &&
                                       WITS_RESERVE(&search->allocator, &search->closed, count)))
        return;
    query->disc_count = count;
    for (uint32_t i = 0; i < count; i++) {
        wits_disc *disc = &search->discs.items[i];
        disc->centre = wits_archive_vector(archive, disc->centre, FLT_MAX);
        disc->radius = transfer_length(archive, disc->radius);
    }
}

static void transfer_plan(wits_archive *archive, wits_path_search *search, wits_area fence) {
    wits_path_plan *plan = &search->plan;
    wits_path_goal *goal = &plan->goal;
    plan->start = transfer_node(archive, plan->start, fence);
    plan->partial = wits_archive_bool(archive, plan->partial);
    goal->node = transfer_node(archive, goal->node, fence);
    if (wits_archive_bool(archive, goal->area.within > 0))
        goal->area =
            (wits_goal_area){search->query.to, search->query.within, search->query.walker.radius};
    goal->step_cost = transfer_cost(archive, goal->step_cost);
    goal->slack = transfer_cost(archive, goal->slack);
    goal->least_unlisted = transfer_cost(archive, goal->least_unlisted);
    goal->least_share = wits_archive_double(archive, goal->least_share, 0, 1);
    goal->short_cut_count =
        (uint32_t)wits_archive_uint(archive, goal->short_cut_count, WITS_MOST_SHORT_CUTS);
    for (wits_short_cut *cut = goal->short_cuts; cut < goal->short_cuts + goal->short_cut_count;
         cut++) {
        cut->start = transfer_node(archive, cut->start, fence);
        cut->cost = transfer_cost(archive, cut->cost);
    }
}

/* Gives a search that has been read its pointers again, and its landmarks. */
static void restore_settings(wits_archive *archive, wits_path_search *search,
                             const wits_ground *ground) {
    wits_terrain_search *terrain = &search->terrain;
    wits_path_search_grow_discs(search, ground->grid);
    terrain->settings = (wits_node_search_settings){search->plan.start, &search->plan.goal,
                                                    INFINITY, .discs = search->closed.items,
                                                    .disc_count = search->query.disc_count};
    if (terrain->is_guided) {
        terrain->landmarks = wits_landmarks_for(&terrain->cache, ground);
        if (!wits_archive_check(archive, terrain->landmarks && terrain->landmarks->count > 0,
                                "landmarks"))
            return;
    }
    terrain->nodes.settings = wits_terrain_stage_settings(terrain, ground->grid);
}

static void transfer_terrain_search(wits_archive *archive, wits_path_search *search,
                                    const wits_ground *ground) {
    wits_terrain_search *terrain = &search->terrain;
    wits_landmarks *sets = terrain->cache.sets;
    transfer_plan(archive, search, ground->grid->fence);
    terrain->stage =
        (wits_terrain_stage)wits_archive_uint(archive, terrain->stage, WITS_CHOOSING_A_WAY);
    terrain->plain_limit = wits_archive_uint(archive, terrain->plain_limit, UINT64_MAX);
    terrain->earlier_effort = transfer_effort(archive, terrain->earlier_effort);
    uint64_t set = terrain->landmarks ? (uint64_t)(terrain->landmarks - sets) + 1 : 0;
    set = wits_archive_uint(archive, set, WITS_MOST_LANDMARK_SETS);
    terrain->landmarks = set ? &sets[set - 1] : NULL;
    transfer_nodes(archive, &terrain->nodes, ground->grid);
    if (archive->reading && !archive->failed) restore_settings(archive, search, ground);
}

void wits_path_search_transfer(wits_archive *archive, wits_path_search *search, wits_level *level,
                               wits_costs costs) {
    search->query.walker.costs = costs;
    transfer_query(archive, search);
    search->level_stamp = transfer_stamp(archive, search->level_stamp, level);
    search->effort = transfer_effort(archive, search->effort);
    search->uses_jumps = wits_archive_bool(archive, search->uses_jumps);
    search->shuns_jumps = wits_archive_bool(archive, search->shuns_jumps);
    search->terrain.is_guided = wits_archive_bool(archive, search->terrain.is_guided);
    bool is_current = search->level_stamp == wits_level_stamp(level);
    /* The others begin again when they are resumed. */
    if (search->uses_jumps || !(is_current || wits_path_search_outlives_changes(search))) return;
    wits_ground ground;
    if (wits_archive_check_memory(
            archive, wits_ground_init(&ground, level, costs, search->query.walker.radius)))
        transfer_terrain_search(archive, search, &ground);
}

/* Distance fields ------------------------------------------------------------------------------ */

static void spread_again(wits_archive *archive, wits_distances *field, wits_level *level) {
    wits_node_search *search = &field->search;
    uint64_t effort = transfer_effort(archive, wits_node_search_effort(search));
    bool is_finished = wits_archive_bool(archive, search->is_finished);
    if (!archive->reading || archive->failed) return;
    wits_distances_query query = field->query;
    uint32_t budget = is_finished ? WITS_NO_BUDGET : (uint32_t)effort;
    wits_path_status status = wits_distances_start(field, level, &query, budget, &(uint32_t){0});
    wits_archive_check_memory(archive, status != WITS_PATH_NO_MEMORY);
    wits_archive_check(archive, status != WITS_PATH_NO_WAY, "the origin of a field");
}

/* Gives a page that has the ground's present weights those that `saved` has, or that are read. Each
 * that differs is its place from 1, and its weight. */
static void transfer_old_weights(wits_archive *archive, const wits_search_node *saved,
                                 const wits_search_page *page, wits_area fence) {
    wits_search_node *nodes = page->block->nodes;
    for (uint32_t i = 0;; i++) {
        while (saved && i < PAGE_NODES && saved[i].weight == nodes[i].weight) i++;
        i = (uint32_t)wits_archive_uint(archive, (i + 1) % (PAGE_NODES + 1), PAGE_NODES);
        if (i-- == 0) return;
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a page always has its nodes */
        nodes[i].weight =
            wits_archive_double(archive, saved ? saved[i].weight : 0, DBL_MIN, INFINITY);
        wits_grid_node at = {page->corner.x + (int32_t)i % SIDE,
                             page->corner.y + (int32_t)i / SIDE};
        wits_archive_check(archive, wits_area_holds(fence, at), "a node of a search");
    }
}

/* Starts `copy` as the field's search started, with all the pages that that has come to. When
 * reading, they are the same search. */
static bool transfer_start(wits_archive *archive, const wits_distances *field,
                           wits_node_search *copy, const wits_ground *ground) {
    const wits_node_search *search = &field->search;
    wits_area fence = ground->grid->fence;
    wits_node_search_settings settings = wits_distances_settings(
        &field->query, transfer_node(archive, search->settings.start, fence));
    if (!wits_archive_check_memory(archive, wits_node_search_start(copy, ground, &settings)))
        return false;
    copy->keys_per_cost = wits_archive_double(archive, search->keys_per_cost, 0, DBL_MAX);
    uint32_t count = wits_archive_count(archive, search->pages.count - 1);
    for (uint32_t page = 1; page <= count; page++) {
        wits_grid_node corner = transfer_corner(archive, search, page, ground->grid);
        uint32_t loaded = wits_search_pages_load(copy, ground, corner);
        if (!wits_archive_check_memory(archive, loaded) ||
            !wits_archive_check(archive, loaded == page, "a page of a search"))
            return false;
        transfer_old_weights(archive, archive->reading ? NULL : node_of(search, page * PAGE_NODES),
                             &copy->pages.items[page], fence);
    }
    return !archive->failed;
}

/* A field expands few nodes twice. The bound keeps a damaged save from taking long. */
static uint64_t most_work(const wits_node_search *search) {
    return 2 * (uint64_t)search->pages.count * PAGE_NODES;
}

static bool same_costs(const wits_search_block *a, const wits_search_block *b) {
    for (size_t i = 0; i < PAGE_NODES; i++)
        if (a->nodes[i].cost != b->nodes[i].cost || a->states[i] != b->states[i]) return false;
    return true;
}

static bool same_link_steps(const wits_link_steps *a, const wits_link_steps *b) {
    for (uint32_t i = 0; i < a->count && i < b->count; i++)
        if (a->items[i].to != b->items[i].to ||
            !wits_same_node(a->items[i].from, b->items[i].from) ||
            a->items[i].crossing.link != b->items[i].crossing.link)
            return false;
    return a->count == b->count;
}

/* Weights are all that a search takes from the level, but for its links. Whether a change to the
 * level has affected those is found by trying. */
static bool repeats(const wits_distances *field, wits_node_search *copy,
                    const wits_ground *ground) {
    const wits_node_search *search = &field->search;
    if (search->work > most_work(search)) return false;
    if (ground->level->last_link_id == 0 || field->level_stamp == wits_level_stamp(ground->level))
        return true;
    bool same = wits_search_pages_repeat(copy, ground, search->work, search->is_finished) &&
                copy->work == search->work && copy->pages.count == search->pages.count &&
                copy->is_finished == search->is_finished &&
                same_link_steps(&copy->link_steps, &search->link_steps);
    for (uint32_t page = 1; same && page < search->pages.count; page++)
        same = same_costs(copy->pages.items[page].block, search->pages.items[page].block);
    return same;
}

static void transfer_changed_field(wits_archive *archive, wits_distances *field,
                                   const wits_ground *ground) {
    wits_node_search *search = &field->search, trial = {.allocator = archive->allocator};
    bool repeatable = transfer_start(archive, field, archive->reading ? search : &trial, ground) &&
                      !archive->reading && repeats(field, &trial, ground);
    wits_node_search_release(&trial);
    if (archive->failed) return;
    if (!wits_archive_bool(archive, repeatable)) {
        transfer_nodes(archive, search, ground->grid);
        return;
    }
    uint64_t work = wits_archive_uint(archive, search->work, most_work(search));
    bool finishes = wits_archive_bool(archive, search->is_finished);
    if (archive->reading)
        wits_archive_check_memory(archive,
                                  wits_search_pages_repeat(search, ground, work, finishes));
}

void wits_distances_transfer(wits_archive *archive, wits_distances *field, wits_level *level,
                             wits_costs costs, const uint8_t *tolls) {
    wits_distances_query *query = &field->query;
    query->walker = (wits_walker){transfer_length(archive, query->walker.radius), costs};
    query->origin = wits_archive_vector(archive, query->origin, FLT_MAX);
    query->range = transfer_cost(archive, query->range);
    query->towards = wits_archive_bool(archive, query->towards);
    query->ignores_links = wits_archive_bool(archive, query->ignores_links);
    query->most_points = wits_archive_uint32(archive, query->most_points);
    query->tolls = tolls;
    field->level_stamp = transfer_stamp(archive, field->level_stamp, level);
    if (!tolls && field->level_stamp == wits_level_stamp(level)) {
        spread_again(archive, field, level);
        return;
    }
    wits_ground ground;
    if (!wits_archive_check_memory(archive,
                                   wits_ground_init(&ground, level, costs, query->walker.radius)))
        return;
    ground.tolls = tolls;
    transfer_changed_field(archive, field, &ground);
    if (!archive->reading || archive->failed) return;
    field->kind = wits_grid_is_wide(ground.grid) ? WITS_FIELD_HALF_CELLS : WITS_FIELD_CELLS;
    field->cell = level->cell;
    field->extent = level->extent;
}
