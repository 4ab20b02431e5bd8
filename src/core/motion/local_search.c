/* A* over a lattice about as fine as the body's radius, made as the search reaches it. A node that
 * falls just inside a wall or an obstacle is moved out, so that tight gaps are found too. */
#include "core/motion/local_search.h"

#include "core/base/hash.h"

#define WALL_ROOM 0.98F   /* the share of its radius that a body needs: it slides past a graze */
#define SLIDING_ROOM 0.9F /* the same, on the first leg */
/* Shares of the distance at which two bodies touch. */
#define BODY_ROOM 0.995F /* that it needs to pass another */
#define NODE_ROOM 1.03F  /* at which nodes lie round a body, so that their edges clear it */

#define MOST_GROUND_TOLL 8.0

enum { TABLE_SIZE = 2 * WITS_MOST_LOCAL_NODES, MOST_NEAR = 24, START = 0 };

typedef struct node {
    int32_t column, row;
    wits_vector point;
    float cost, estimate; /* from the start, and of the whole way through here */
    uint16_t parent;
    uint16_t place; /* in the heap, counted from 1; 0 once it has been expanded */
} node;

typedef struct near_body {
    wits_vector centre;
    float touching, toll;
    uint32_t slot;
} near_body;

struct wits_local_search {
    const wits_motion *motion;
    const wits_local_query *query;
    wits_local_result *result;
    const wits_walls *walls;
    float radius, spacing;
    bool costs_vary;
    uint32_t node_count, open_count, near_count;
    near_body near[MOST_NEAR + 1]; /* round the node or segment in hand */
    node nodes[WITS_MOST_LOCAL_NODES];
    uint16_t open[WITS_MOST_LOCAL_NODES + 1]; /* a binary heap of nodes */
    uint16_t table[TABLE_SIZE]; /* nodes by column and row; START marks a free entry */
};

wits_local_search *wits_local_search_create(const wits_allocator *allocator) {
    return wits_allocate(allocator, sizeof(wits_local_search));
}

void wits_local_search_destroy(wits_local_search *search, const wits_allocator *allocator) {
    wits_free(allocator, search, sizeof *search);
}

static float estimate_at(const wits_local_search *search, uint32_t place) {
    return search->nodes[search->open[place]].estimate;
}

static void put_open(wits_local_search *search, uint32_t place, uint16_t index) {
    search->open[place] = index;
    search->nodes[index].place = (uint16_t)place;
}

static void sift_up(wits_local_search *search, uint32_t place, uint16_t index) {
    for (; place > 1 && search->nodes[index].estimate < estimate_at(search, place / 2); place /= 2)
        put_open(search, place, search->open[place / 2]);
    put_open(search, place, index);
}

static uint16_t take_cheapest(wits_local_search *search) {
    uint16_t cheapest = search->open[1], last = search->open[search->open_count--];
    uint32_t hole = 1;
    for (uint32_t child = 2; child <= search->open_count; hole = child, child *= 2) {
        child += child < search->open_count &&
                 estimate_at(search, child + 1) < estimate_at(search, child);
        put_open(search, hole, search->open[child]);
    }
    sift_up(search, hole, last);
    search->nodes[cheapest].place = 0;
    return cheapest;
}

static uint16_t *table_entry(wits_local_search *search, int32_t column, int32_t row) {
    for (uint64_t at = wits_hash((uint32_t)column, (uint64_t)(uint32_t)row << 32);; at++) {
        uint16_t *entry = &search->table[at % TABLE_SIZE];
        const node *found = &search->nodes[*entry];
        if (*entry == START || (found->column == column && found->row == row)) return entry;
    }
}

/* Lists the bodies that this one could touch from within `range` of the point. */
static void gather_near(wits_local_search *search, wits_vector point, float range) {
    const wits_local_query *query = search->query;
    wits_space *space = search->motion->space;
    wits_neighbour found[MOST_NEAR];
    wits_query around = {point, range + search->radius + space->sizes.widest, WITS_SOLID,
                         query->slot};
    uint32_t count = wits_space_within(space, &around, found, MOST_NEAR);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = found[i].agent.slot;
        wits_vector centre = wits_space_position(space, other);
        float touching = search->radius + space->radius[other];
        /* To come free of a wedge, it may have to press a little harder still. */
        if (query->squeeze > 0)
            touching = wits_least(touching, wits_distance(search->nodes[START].point, centre));
        search->near[i] = (near_body){centre, touching * (1 - query->squeeze),
                                      query->toll(query->context, other), other};
    }
    if (query->obstacle)
        search->near[count++] =
            (near_body){query->obstacle->centre, search->radius + query->obstacle->radius, INFINITY,
                        WITS_NO_SLOT};
    search->near_count = count;
}

static void note_obstacle(wits_local_result *result, uint32_t slot) {
    if (slot == WITS_NO_SLOT || result->met_count == WITS_MOST_OBSTACLES_MET) return;
    for (uint32_t i = 0; i < result->met_count; i++)
        if (result->met[i] == slot) return;
    result->met[result->met_count++] = slot;
}

/* A body that starts against a wall's corner can leave only in an arc, by sliding round it. One
 * that is wider than a cell gets no such allowance, since it might take a gap that is too narrow.
 */
static float wall_room(const wits_local_search *search, wits_vector from) {
    bool slides =
        wits_same(from, search->nodes[START].point) && search->radius <= search->motion->cell / 2;
    return (slides ? SLIDING_ROOM : WALL_ROOM) * search->radius;
}

/* What each metre of the segment adds to its cost. It may lead out of an overlap for nothing. */
static float toll_between(wits_local_search *search, wits_vector from, wits_vector to) {
    if (!wits_same(to, wits_confine(to, search->motion->settings.bounds))) return INFINITY;
    if (search->walls && !wits_walls_passable(search->walls, from, to, wall_room(search, from)))
        return INFINITY;
    float toll = 0;
    for (const near_body *other = search->near; other < search->near + search->near_count;
         other++) {
        float nearest = wits_distance_to_segment(other->centre, from, to);
        if (nearest >= BODY_ROOM * other->touching ||
            nearest >= WITS_NEARER * wits_distance(from, other->centre))
            continue;
        if (isinf(other->toll)) note_obstacle(search->result, other->slot);
        toll += other->toll;
    }
    return toll;
}

static double cost_at(const wits_local_search *search, wits_vector point) {
    const wits_level *level = search->motion->level;
    wits_costs costs = search->motion->movers[search->query->slot].costs;
    return level->tables.items[costs].cost[wits_level_terrain_at(level, point)];
}

/* What each metre of the segment adds for its dearest terrain, if that is dearer than where the
 * body stands. It is bounded, since even bad ground is better than no way. */
static float toll_of_ground(const wits_local_search *search, wits_vector from, wits_vector to) {
    if (!search->costs_vary) return 0;
    double usual = cost_at(search, search->nodes[START].point), dearest = usual;
    wits_vector along = wits_subtract(to, from);
    int probes = 1 + (int)(wits_length(along) / (2 * search->spacing));
    for (int i = 1; i <= probes; i++)
        dearest =
            fmax(dearest, cost_at(search, wits_add_scaled(from, along, (float)i / (float)probes)));
    return (float)fmin(dearest / usual - 1, MOST_GROUND_TOLL);
}

static bool is_taken(const wits_local_search *search, wits_vector point) {
    for (const near_body *other = search->near; other < search->near + search->near_count; other++)
        if (wits_distance(point, other->centre) < BODY_ROOM * other->touching) return true;
    return false;
}

/* Where the node stands. False if that would be too far from its place in the lattice. */
static bool place_node(const wits_local_search *search, int32_t column, int32_t row,
                       wits_vector *point) {
    wits_vector exact = {(float)column * search->spacing, (float)row * search->spacing};
    *point = exact;
    for (const near_body *other = search->near; other < search->near + search->near_count;
         other++) {
        wits_vector out = wits_subtract(*point, other->centre);
        if (isinf(other->toll) && wits_length(out) < other->touching)
            *point = wits_add_scaled(other->centre, wits_direction(out, out),
                                     NODE_ROOM * other->touching);
    }
    if (search->walls) {
        if (wits_walls_contain(search->walls, *point)) return false;
        *point = wits_walls_push_out(search->walls, *point, search->radius);
    }
    return wits_distance(*point, exact) < 0.95F * search->spacing;
}

static float distance_to_aim(const wits_local_query *query, wits_vector point) {
    if (!query->aim) return 0;
    return wits_most(wits_distance(point, query->aim->centre) - query->aim->radius, 0);
}

static void relax(wits_local_search *search, uint16_t parent, int32_t column, int32_t row) {
    uint16_t *entry = table_entry(search, column, row);
    const node *from = &search->nodes[parent];
    node next = {.column = column, .row = row, .cost = INFINITY};
    if (*entry != START) {
        next = search->nodes[*entry];
        if (next.place == 0) return;
    } else if (search->node_count == search->query->most_nodes ||
               !place_node(search, column, row, &next.point)) {
        return;
    }
    float length = wits_distance(from->point, next.point);
    if (from->cost + length >= next.cost) return;
    float toll = toll_between(search, from->point, next.point) +
                 toll_of_ground(search, from->point, next.point);
    if (isinf(toll) || from->cost + length * (1 + toll) >= next.cost) return;
    next.cost = from->cost + length * (1 + toll), next.parent = parent;
    next.estimate = next.cost + distance_to_aim(search->query, next.point);
    if (*entry == START)
        *entry = (uint16_t)search->node_count++, next.place = (uint16_t)++search->open_count;
    search->nodes[*entry] = next;
    sift_up(search, next.place, *entry);
}

/* The node where it is best to stop, or NULL. */
static const node *find_best(wits_local_search *search) {
    const wits_local_query *query = search->query;
    const node *best = NULL;
    float best_total = INFINITY;
    while (search->open_count > 0 && estimate_at(search, 1) < best_total) {
        uint16_t index = take_cheapest(search);
        const node *here = &search->nodes[index];
        search->result->effort++;
        /* The start is off the lattice, and where it is tight no next node may be in reach. */
        int32_t reach = index == START ? 2 : 1;
        gather_near(search, here->point, (float)(2 * reach + 1) * search->spacing);
        float total =
            here->cost + query->penalty(query->context, here->point, is_taken(search, here->point));
        if (total < best_total) best = here, best_total = total;
        for (int32_t down = -reach; down <= reach; down++)
            for (int32_t right = -reach; right <= reach; right++)
                relax(search, index, here->column + right, here->row + down);
    }
    return best;
}

static float toll_of_leg(wits_local_search *search, wits_vector from, wits_vector to) {
    gather_near(search, wits_scale(wits_add(from, to), 0.5F), wits_distance(from, to) / 2);
    return toll_between(search, from, to) + toll_of_ground(search, from, to);
}

/* Whether the corner can be left out. Through other bodies or dear terrain, only if it is hardly a
 * corner. */
static bool can_cut(wits_local_search *search, wits_vector from, wits_vector corner,
                    wits_vector to) {
    if (wits_distance_to_segment(corner, from, to) < 0.02F * search->spacing) return true;
    return toll_of_leg(search, from, to) == 0 && search->near_count < MOST_NEAR;
}

static void trace_way(wits_local_search *search, const node *last, wits_way *way) {
    uint16_t *chain = search->open; /* which the search has done with */
    uint32_t count = 0;
    for (const node *at = last; at != search->nodes; at = &search->nodes[at->parent])
        chain[count++] = (uint16_t)(at - search->nodes);
    wits_extend_way(way, search->nodes[START].point);
    for (; count > 1; count--) {
        wits_vector corner = search->nodes[chain[count - 1]].point;
        if (!can_cut(search, wits_way_end(way), corner, search->nodes[chain[count - 2]].point))
            wits_extend_way(way, corner);
    }
    wits_extend_way(way, last->point);
}

/* Goes on from the way's end, by ever shorter steps, until it would touch something. */
static void close_in(wits_local_search *search, wits_vector aim, wits_way *way) {
    wits_vector from = wits_way_end(way), reached = from;
    wits_vector stride = wits_shorten(wits_subtract(aim, from), 2 * search->spacing);
    gather_near(search, from, 2 * search->spacing);
    for (int halvings = 0; halvings < 5; halvings++, stride = wits_scale(stride, 0.5F)) {
        if (isinf(toll_between(search, from, wits_add(reached, stride)))) continue;
        reached = wits_add(reached, stride);
        if (halvings == 0) break;
    }
    if (!wits_same(reached, from)) wits_extend_way(way, reached);
}

/* On a map it divides half a cell, so that nodes lie along the middle of every corridor. */
static float spacing_for(const wits_motion *motion, float radius) {
    if (!motion->walls) return wits_most(radius, 0.1F);
    float spacing = motion->cell / (radius < 0.35F * motion->cell ? 4 : 2);
    while (4 * spacing <= radius) spacing *= 2;
    return spacing;
}

void wits_search_locally(wits_local_search *search, const wits_motion *motion,
                         const wits_local_query *query, wits_local_result *result) {
    *result = (wits_local_result){0};
    search->motion = motion, search->query = query, search->result = result;
    search->walls = wits_walls_of(motion, query->slot);
    search->costs_vary =
        motion->walls && !wits_level_is_uniform(motion->level, motion->movers[query->slot].costs);
    search->radius = motion->space->radius[query->slot];
    search->spacing = spacing_for(motion, search->radius) / (query->fine ? 2 : 1);
    wits_vector start = wits_space_position(motion->space, query->slot);
    wits_vector place = wits_clamp_huge(wits_scale(start, 1 / search->spacing));
    search->nodes[START] =
        (node){.column = (int32_t)roundf(place.x), .row = (int32_t)roundf(place.y), .point = start};
    memset(search->table, 0, sizeof search->table);
    search->node_count = search->open_count = 1;
    put_open(search, 1, START);

    const node *best = find_best(search);
    if (!best) return;
    trace_way(search, best, &result->way);
    if (query->aim) close_in(search, query->aim->centre, &result->way);
}
