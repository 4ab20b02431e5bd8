#include "core/nav/regions.h"

enum { TILE = WITS_TILE };

/* Labelling is paid for in cells of rims, and a tile counts as so many. Each step of a walk between
 * tiles pays for a few times its own cost in labelling. */
enum { WORK_PER_TILE = 2048, CREDIT_PER_STEP = 512 };

/* A walk that meets more gives up, and the whole map is labelled. */
enum { MOST_PIECES = 1024 };

/* Labels count from 1 within a part; 0 is wall. */
typedef uint16_t label;

typedef struct part {
    int32_t corner[2], size[2]; /* along x, then y */
    struct part *whole, *halves[2];
    int cut; /* the axis along which the halves follow one another */
    bool stale;
    label open;     /* labels up to this reach the rim; higher ones are sealed inside */
    label *rim;     /* the left, right, top and bottom edges, one after another */
    label *outward; /* for each open label, what the whole calls it */
} part;

struct wits_regions {
    const wits_bit_rows *rows;
    wits_lattice *lattice;
    size_t size;
    int64_t credit;       /* the work that may go into labelling */
    label *roots, *names; /* scratch for joining halves */
    part parts[];         /* the whole map first; then come the labels */
};

static size_t rim_length(const int32_t size[2]) {
    return 2 * (size_t)(size[0] + size[1]);
}

/* Labels alternate with walls round a rim, so there are at most half as many as cells. */
static size_t label_room(const int32_t size[2]) {
    return rim_length(size) / 2 + 1;
}

/* The edge at the low or high end of an axis. */
static label *edge_of(const part *p, int axis, int end) {
    return p->rim + (ptrdiff_t)axis * 2 * p->size[1] + (ptrdiff_t)end * p->size[!axis];
}

/* Hands out parts and labels. Without a block it only counts them. */
typedef struct layout {
    part *parts;
    label *labels;
    size_t part_count, label_count;
} layout;

static part *lay_out(layout *plan, part shape) {
    part *placed = plan->parts ? &plan->parts[plan->part_count] : NULL;
    if (placed) {
        shape.rim = plan->labels + plan->label_count;
        shape.outward = shape.rim + rim_length(shape.size);
    }
    plan->part_count++;
    plan->label_count += rim_length(shape.size) + label_room(shape.size);

    int cut = shape.cut = shape.size[1] > shape.size[0];
    if (shape.size[cut] > TILE) {
        part low = shape, high = shape;
        low.whole = high.whole = placed;
        low.size[cut] = (shape.size[cut] + TILE - 1) / TILE / 2 * TILE;
        high.corner[cut] += low.size[cut];
        high.size[cut] -= low.size[cut];
        shape.halves[0] = lay_out(plan, low);
        shape.halves[1] = lay_out(plan, high);
    }
    if (placed) *placed = shape;
    return placed;
}

wits_regions *wits_regions_create(const wits_allocator *allocator, const wits_bit_rows *rows,
                                  wits_lattice *lattice) {
    part map = {.size = {rows->width, rows->height}, .stale = true};
    size_t scratch = 2 * label_room(map.size);
    layout needs = {.label_count = 2 * scratch};
    lay_out(&needs, map);
    size_t size =
        sizeof(wits_regions) + needs.part_count * sizeof(part) + needs.label_count * sizeof(label);
    /* Labels are cleared as their part is labelled, so most of the block may never be touched. */
    wits_regions *regions = allocator->resize(allocator->user, NULL, 0, size);
    if (!regions) return NULL;

    label *labels = (label *)(regions->parts + needs.part_count);
    *regions = (wits_regions){rows, lattice, size, 0, labels, labels + scratch};
    lay_out(&(layout){regions->parts, labels, .label_count = 2 * scratch}, map);
    return regions;
}

void wits_regions_destroy(wits_regions *regions, const wits_allocator *allocator) {
    if (regions) wits_free(allocator, regions, regions->size);
}

static part *tile_at(wits_regions *regions, int32_t x, int32_t y) {
    part *p = regions->parts;
    while (p->halves[0]) p = p->halves[(p->cut ? y : x) >= p->halves[1]->corner[p->cut]];
    return p;
}

static void make_stale(part *p, wits_area area) {
    wits_area own = {{p->corner[0], p->corner[0] + p->size[0] - 1},
                     {p->corner[1], p->corner[1] + p->size[1] - 1}};
    if (wits_area_is_empty(wits_area_overlap(own, area))) return;
    p->stale = true;
    if (!p->halves[0]) return;
    make_stale(p->halves[0], area);
    make_stale(p->halves[1], area);
}

void wits_regions_area_changed(wits_regions *regions, wits_area area) {
    make_stale(regions->parts, area);
}

/* A flood fill within one tile, a row at a time. */
typedef struct flood {
    const wits_bit_rows *rows;
    const part *tile;
    uint64_t waiting; /* rows beside one that has just gained cells */
    uint64_t filled[TILE];
} flood;

static uint64_t free_cells(const flood *f, int32_t y) {
    const part *tile = f->tile;
    uint8_t *byte = wits_bit_rows_byte(f->rows, tile->corner[0], tile->corner[1] + y);
    return ~wits_bit_rows_word(byte) & UINT64_MAX >> (TILE - tile->size[0]);
}

/* Fills the whole of each free run that holds a seed, and returns those runs. */
static uint64_t fill_runs(flood *f, int32_t y, uint64_t seeds) {
    uint64_t unfilled = free_cells(f, y) & ~f->filled[y], runs = seeds & unfilled;
    if (!runs) return 0;
    runs |= unfilled & ~(unfilled + runs); /* a carry ripples to the high end of its run */
    for (int reach = 1; reach < TILE; reach *= 2) {
        runs |= unfilled & runs >> reach;
        unfilled &= unfilled >> reach;
    }
    f->filled[y] |= runs;
    f->waiting |= (1ULL << y << 1 | 1ULL << y >> 1) & UINT64_MAX >> (TILE - f->tile->size[1]);
    return runs;
}

/* Takes a waiting row, and returns the runs that it gained. */
static uint64_t spread(flood *f, int32_t *y) {
    *y = __builtin_ctzll(f->waiting);
    f->waiting &= f->waiting - 1;
    return fill_runs(f, *y,
                     (*y > 0 ? f->filled[*y - 1] : 0) | (*y < TILE - 1 ? f->filled[*y + 1] : 0));
}

static uint64_t rim_cells(const part *tile, int32_t y) {
    return y == 0 || y == tile->size[1] - 1 ? UINT64_MAX : 1 | 1ULL << (tile->size[0] - 1);
}

static void mark_rim(part *tile, int32_t y, uint64_t cells) {
    for (cells &= rim_cells(tile, y); cells; cells &= cells - 1) {
        int32_t cell[] = {__builtin_ctzll(cells), y};
        for (int axis = 0; axis < 2; axis++) {
            if (cell[axis] == 0) edge_of(tile, axis, 0)[cell[!axis]] = tile->open;
            if (cell[axis] == tile->size[axis] - 1)
                edge_of(tile, axis, 1)[cell[!axis]] = tile->open;
        }
    }
}

static void label_tile(const wits_bit_rows *rows, part *tile) {
    memset(tile->rim, 0, rim_length(tile->size) * sizeof(label));
    flood f = {.rows = rows, .tile = tile};
    for (int32_t y = 0; y < tile->size[1]; y++) {
        uint64_t unfilled;
        while ((unfilled = free_cells(&f, y) & rim_cells(tile, y) & ~f.filled[y])) {
            tile->open++;
            mark_rim(tile, y, fill_runs(&f, y, unfilled & -unfilled));
            while (f.waiting) {
                int32_t row;
                uint64_t runs = spread(&f, &row);
                mark_rim(tile, row, runs);
            }
        }
    }
}

/* Union-find over the labels of both halves, the second's numbered after the first's. */
static label find_root(label *roots, unsigned member) {
    while (roots[member] != member) member = roots[member] = roots[roots[member]];
    return (label)member;
}

static label name_of(wits_regions *regions, unsigned member, label *count) {
    label *name = &regions->names[find_root(regions->roots, member)];
    if (!*name) *name = ++*count;
    return *name;
}

static void join_halves(wits_regions *regions, part *whole) {
    part **halves = whole->halves;
    int cut = whole->cut;
    unsigned offset = halves[0]->open;
    for (unsigned member = 0; member <= offset + halves[1]->open; member++) {
        regions->roots[member] = (label)member;
        regions->names[member] = 0;
    }
    const label *low = edge_of(halves[0], cut, 1), *high = edge_of(halves[1], cut, 0);
    for (int32_t i = 0; i < whole->size[!cut]; i++)
        if (low[i] && high[i])
            regions->roots[find_root(regions->roots, offset + high[i])] =
                find_root(regions->roots, low[i]);
}

/* Copies the edges of a half that are not on the seam. */
static void inherit_rim(wits_regions *regions, part *whole, int which) {
    const part *half = whole->halves[which];
    unsigned offset = which ? whole->halves[0]->open : 0;
    for (int axis = 0; axis < 2; axis++)
        for (int end = 0; end < 2; end++) {
            if (axis == whole->cut && end != which) continue;
            const label *from = edge_of(half, axis, end);
            label *to = edge_of(whole, axis, end) + (half->corner[!axis] - whole->corner[!axis]);
            label own = 0, name = 0; /* labels come in runs */
            for (int32_t i = 0, length = half->size[!axis]; i < length; i++) {
                if (from[i] != own) {
                    own = from[i];
                    name = own ? name_of(regions, offset + own, &whole->open) : 0;
                }
                to[i] = name;
            }
        }
}

static void label_whole(wits_regions *regions, part *whole) {
    join_halves(regions, whole);
    inherit_rim(regions, whole, 0);
    inherit_rim(regions, whole, 1);
    label count = whole->open;
    unsigned member = 1;
    for (int which = 0; which < 2; which++)
        for (unsigned own = 1; own <= whole->halves[which]->open; own++)
            whole->halves[which]->outward[own] = name_of(regions, member++, &count);
}

/* Its halves are not stale. */
static void label_part(wits_regions *regions, part *p) {
    p->stale = false;
    p->open = 0;
    if (p->halves[0]) {
        label_whole(regions, p);
    } else {
        wits_grid_node corner = {p->corner[0], p->corner[1]};
        wits_lattice_update(regions->lattice, wits_tile_area(corner));
        label_tile(regions->rows, p);
    }
}

/* Labels what is stale in a part. False if the credit runs out first. */
static bool refresh(wits_regions *regions, part *p, int64_t *credit) {
    if (!p->stale) return true;
    for (int which = 0; which < 2 && p->halves[0]; which++)
        if (!refresh(regions, p->halves[which], credit)) return false;
    if (*credit <= 0) return false;
    *credit -= p->halves[0] ? (int64_t)rim_length(p->size) : WORK_PER_TILE;
    label_part(regions, p);
    return true;
}

static const part *labelled_tile_at(wits_regions *regions, int32_t x, int32_t y) {
    part *tile = tile_at(regions, x, y);
    if (tile->stale) label_part(regions, tile);
    return tile;
}

static label label_on_rim(const part *tile, int32_t x, int32_t y) {
    if (y == 0 || y == tile->size[1] - 1) return edge_of(tile, 1, y > 0)[x];
    return edge_of(tile, 0, x > 0)[y];
}

/* A pocket that never reaches its tile's rim is named after its first cell. */
static label label_in_tile(const wits_bit_rows *rows, const part *tile, int32_t x, int32_t y) {
    flood f = {.rows = rows, .tile = tile};
    for (uint64_t runs = fill_runs(&f, y, 1ULL << x);; runs = spread(&f, &y)) {
        runs &= rim_cells(tile, y);
        if (runs) return label_on_rim(tile, __builtin_ctzll(runs), y);
        if (!f.waiting) break;
    }
    for (y = 0; !f.filled[y];) y++;
    return (label)(tile->open + y * TILE + __builtin_ctzll(f.filled[y]));
}

static uint64_t region_of(const wits_regions *regions, const part *p, label name) {
    for (; name <= p->open && p->whole; p = p->whole) name = p->outward[name];
    return (uint64_t)(p - regions->parts) << 16 | name;
}

/* The cells of a tile that have one label. */
typedef struct piece {
    const part *tile;
    label name;
    bool is_from_far_end;
    int32_t distance; /* from the walk's other end; INT32_MAX once it has been expanded */
} piece;

static piece piece_at(wits_regions *regions, wits_grid_node cell) {
    const part *tile = labelled_tile_at(regions, cell.x, cell.y);
    return (piece){tile, .name = label_in_tile(regions->rows, tile, cell.x % TILE, cell.y % TILE)};
}

uint64_t wits_regions_find(wits_regions *regions, int32_t x, int32_t y) {
    refresh(regions, regions->parts, &(int64_t){INT64_MAX});
    piece found = piece_at(regions, (wits_grid_node){x, y});
    return region_of(regions, found.tile, found.name);
}

/* A best-first search over pieces, from both ends in turn, so that it soon ends if either is shut
 * in. */
typedef struct walk {
    wits_regions *regions;
    piece *pieces; /* the first two hold the ends */
    uint32_t count;
} walk;

typedef enum verdict { UNDECIDED, CONNECTED, APART, TOO_FAR } verdict;

static verdict add_piece(walk *w, piece next) {
    for (uint32_t i = w->count; i-- > 0;)
        if (w->pieces[i].tile == next.tile && w->pieces[i].name == next.name)
            return w->pieces[i].is_from_far_end == next.is_from_far_end ? UNDECIDED : CONNECTED;
    if (w->count == MOST_PIECES) return TOO_FAR;
    const part *goal = w->pieces[!next.is_from_far_end].tile;
    int32_t dx = next.tile->corner[0] - goal->corner[0],
            dy = next.tile->corner[1] - goal->corner[1];
    next.distance = dx * dx + dy * dy;
    w->pieces[w->count++] = next;
    return UNDECIDED;
}

static verdict cross_edge(walk *w, piece from, int axis, int end) {
    int32_t beyond[] = {from.tile->corner[0], from.tile->corner[1]};
    beyond[axis] += end ? TILE : -TILE;
    if (beyond[axis] < 0 || beyond[axis] >= w->regions->parts->size[axis]) return UNDECIDED;
    piece next = {.is_from_far_end = from.is_from_far_end};
    const label *own = edge_of(from.tile, axis, end);
    for (int32_t i = 0; i < from.tile->size[!axis]; i++) {
        if (own[i] != from.name) continue;
        if (!next.tile) next.tile = labelled_tile_at(w->regions, beyond[0], beyond[1]);
        label name = edge_of(next.tile, axis, !end)[i];
        if (!name || name == next.name) continue;
        next.name = name;
        verdict found = add_piece(w, next);
        if (found != UNDECIDED) return found;
    }
    return UNDECIDED;
}

static verdict take_step(walk *w, bool is_from_far_end) {
    piece *best = &(piece){.distance = INT32_MAX};
    for (piece *p = w->pieces; p < w->pieces + w->count; p++)
        if (p->distance < best->distance && p->is_from_far_end == is_from_far_end) best = p;
    if (!best->tile) return APART;
    best->distance = INT32_MAX;
    verdict found = UNDECIDED;
    for (int edge = 0; edge < 4 && found == UNDECIDED; edge++)
        found = cross_edge(w, *best, edge / 2, edge % 2);
    return found;
}

static verdict walk_between(wits_regions *regions, wits_grid_node a, wits_grid_node b) {
    piece pieces[MOST_PIECES];
    pieces[0] = piece_at(regions, a);
    pieces[1] = piece_at(regions, b);
    pieces[1].is_from_far_end = true;
    if (pieces[0].tile == pieces[1].tile && pieces[0].name == pieces[1].name) return CONNECTED;
    walk w = {regions, pieces, 2};
    verdict found = UNDECIDED;
    for (int step = 0; found == UNDECIDED; step++, regions->credit += CREDIT_PER_STEP)
        found = take_step(&w, step % 2);
    if (refresh(regions, regions->parts, &regions->credit)) regions->credit = 0;
    return found;
}

bool wits_regions_connect(wits_regions *regions, wits_grid_node a, wits_grid_node b) {
    verdict found = regions->parts->stale ? walk_between(regions, a, b) : TOO_FAR;
    if (found != TOO_FAR) return found == CONNECTED;
    return wits_regions_find(regions, a.x, a.y) == wits_regions_find(regions, b.x, b.y);
}

/* The index of the first of some sorted regions that is not below `region`. */
static uint32_t first_from(const uint64_t *sorted, uint32_t count, uint64_t region) {
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (sorted[middle] < region) low = middle + 1;
        else high = middle;
    }
    return low;
}

void wits_regions_cells_in_tile(wits_regions *regions, const uint64_t *wanted, uint32_t count,
                                wits_grid_node corner, uint64_t rows[TILE]) {
    const part *tile = tile_at(regions, corner.x, corner.y);
    flood f = {.rows = regions->rows, .tile = tile};
    bool is_wanted[2 * TILE + 1] = {false};
    for (label name = 1; name <= tile->open; name++) {
        uint64_t region = region_of(regions, tile, name);
        uint32_t index = first_from(wanted, count, region);
        is_wanted[name] = index < count && wanted[index] == region;
    }
    for (int32_t y = 0; y < tile->size[1]; y++)
        for (uint64_t cells = free_cells(&f, y) & rim_cells(tile, y); cells; cells &= cells - 1)
            if (is_wanted[label_on_rim(tile, __builtin_ctzll(cells), y)])
                fill_runs(&f, y, cells & -cells);

    uint64_t pockets = (uint64_t)(tile - regions->parts) << 16 | tile->open;
    for (uint32_t i = first_from(wanted, count, pockets + 1);
         i < count && wanted[i] >> 16 == pockets >> 16; i++)
        fill_runs(&f, (int32_t)(wanted[i] - pockets) / TILE, 1ULL << (wanted[i] - pockets) % TILE);
    for (int32_t y; f.waiting;) spread(&f, &y);
    memcpy(rows, f.filled, sizeof f.filled);
}
