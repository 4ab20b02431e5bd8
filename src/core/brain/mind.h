/* The inside of a mind, for the files of this folder alone. */
#ifndef WITS_BRAIN_MIND_H
#define WITS_BRAIN_MIND_H

#include "core/brain/brain.h"

enum {
    WITS_FRAME_ACTIVE = 1,
    WITS_FRAME_SUSPENDED = 2, /* under an interrupt */
    WITS_FRAME_OPEN = 4,      /* `enter` was called, so `exit` is owed */
    WITS_FRAME_BROKEN = 8,    /* its `enter` or a coroutine failed: resuming restarts it */
    WITS_FRAME_MARKED = 16,   /* still to be visited in this phase of the tick */
    WITS_FRAME_ASKED = 32,    /* for an edge, in this selection */
    WITS_FRAME_PRESENT = WITS_FRAME_ACTIVE | WITS_FRAME_SUSPENDED
};

/* A state that the agent is in. */
typedef struct wits_frame {
    wits_state_index state;
    uint16_t flags;
    wits_ticks entered; /* while suspended, the time spent instead */
    wits_value payload;
    uint32_t stamp; /* changes when it is left, suspended or swapped */
} wits_frame;

typedef enum wits_phase { WITS_IDLE, WITS_WAITING, WITS_SUCCEEDED, WITS_FAILED } wits_phase;

/* A coroutine: a state's `run`, or an action of its tree. */
typedef struct wits_coroutine {
    wits_value coroutine;
    wits_ticks deadline;
    wits_name event, name;
    uint8_t phase, role;
    wits_awaited_sense *awaited;
} wits_coroutine;

/* Deadlines in a state's cells are on that state's own clock, which stops while it is suspended. */
typedef union wits_cell {
    wits_coroutine routine;
    struct {
        float range, field_of_view;
        wits_ticks duration;
        wits_ticks since, seen; /* `held`: the unbroken stretch, on the world's clock */
        wits_ticks checked;     /* `held`: when it was last asked */
    } sense;
    struct {
        bool running, finished, tried;
        uint32_t child;
        wits_ticks ticks;
        wits_value finding; /* only while it is running */
        double number;
    } node;
    wits_ticks cooled; /* on the world's clock */
    wits_placing remembered;
} wits_cell;

struct wits_awaited_sense {
    uint32_t size;
    wits_sense *senses;
    wits_cell cells[];
};

/* A top-level state that an interrupt has suspended. */
typedef struct wits_layer {
    wits_state_index top;
    wits_state_index next_top; /* during a swap: the same in the new machine, or 0 */
    void *order;
} wits_layer;

struct wits_mind {
    wits_brains *brains;
    wits_machine *machine;
    wits_handle agent;
    wits_state_index top; /* the active top-level state */
    wits_name last_leaf;
    uint8_t needs; /* of all its active states */
    bool faulted, doomed;
    wits_ticks calm_until;        /* no rule can be taken before this tick */
    wits_ticks vigils_calm_until; /* nor can a sense that a `run` awaits come to hold */
    wits_transition_log journal;
    WITS_ARRAY(wits_layer) layers;
    wits_cell cells[]; /* and after them, the frames */
};

/* An edge chosen to be taken, or a switch. */
struct wits_move {
    const wits_edge *edge;
    const wits_destination *to;
    uint32_t to_count;
    bool back;
    wits_state_index source;
    wits_state_index domain; /* the innermost state that is neither left nor entered */
    wits_value payload;      /* owned */
    wits_name event, from_leaf, to_leaf;
};

static inline bool wits_move_leads_somewhere(const wits_move *move) {
    return move->back || move->to_count > 0;
}

/* Checks of senses that belong together. */
typedef struct wits_sensing {
    wits_mind *mind;
    const wits_frame *frame;
    wits_ticks gap;  /* ticks between checks */
    wits_ticks calm; /* lowered to how many more ticks the answers are sure to hold */
    bool delegable;  /* the world has not yet taken over a look: see wits_sense_query */
} wits_sensing;

static inline wits_frame *wits_frames(const wits_mind *mind) {
    return (wits_frame *)&mind->cells[mind->machine->cell_count];
}

static inline const wits_state *wits_state_of(const wits_mind *mind, const wits_frame *frame) {
    return wits_state_at(mind->machine, frame->state);
}

static inline wits_frame *wits_frame_of(const wits_mind *mind, const wits_state *state) {
    return &wits_frames(mind)[state->frames.begin];
}

static inline wits_ticks wits_clock(const wits_mind *mind, const wits_frame *frame) {
    return frame->flags & WITS_FRAME_SUSPENDED ? frame->entered
                                               : mind->brains->now - frame->entered;
}

static inline bool wits_is_active_leaf(const wits_mind *mind, const wits_frame *frame) {
    return frame->flags & WITS_FRAME_ACTIVE && !wits_state_of(mind, frame)->first_child;
}

static inline bool wits_is_able(const wits_mind *mind) {
    return !mind->faulted && !mind->doomed;
}

static inline bool wits_is_probed(const wits_mind *mind) {
    return mind->brains->probed == mind->agent.id;
}

/* The mind as it is after the queue has been drained; NULL unless it can go on. */
static inline wits_mind *wits_mind_after_flush(const wits_mind *mind) {
    wits_brains *brains = mind->brains;
    wits_handle agent = mind->agent;
    brains->surroundings.flush(brains->surroundings.world);
    wits_mind *after = brains->minds.items[agent.slot];
    return after && after->agent.id == agent.id && wits_is_able(after) ? after : NULL;
}

/* mind.c */
wits_mind *wits_mind_allocate(wits_brains *brains, wits_handle agent, wits_machine *machine);
void wits_mind_free(wits_mind *mind);
bool wits_mind_amount(wits_mind *mind, const wits_frame *frame, wits_role role, wits_amount amount,
                      double *number);
void wits_mind_trace(wits_mind *mind, wits_trace_record record);
void wits_mind_post(wits_mind *mind, wits_name event, wits_value payload);
void wits_mind_forget(wits_mind *mind, wits_span memory);

/* A call that fails faults the mind. `reply` may be NULL. */
static inline bool wits_mind_call(wits_mind *mind, const wits_frame *frame, wits_call *call,
                                  wits_reply *reply) {
    const wits_scripts *scripts = &mind->brains->scripts;
    call->slot = mind->agent.slot;
    call->state = frame->state ? wits_state_of(mind, frame)->name : mind->last_leaf;
    wits_reply unread;
    if (!reply) reply = &unread;
    *reply = (wits_reply){0};
    if (scripts->call(scripts->host, call, reply)) return true;
    wits_mind_halt(mind);
    return false;
}

/* chain.c. False, with a fault, when this step is one too many. */
bool wits_loop_guard_step(wits_mind *mind, wits_name event);

/* plan.c: which states a change will enter, by frame, in brains->plan. */
void wits_plan_clear(const wits_mind *mind);
bool wits_plan_state(const wits_mind *mind, wits_placing placing, wits_state_index domain);
void wits_plan_targets(const wits_mind *mind, const wits_move *move);
void wits_plan_defaults(const wits_mind *mind, wits_span frames);
wits_name wits_plan_first_leaf(const wits_mind *mind, wits_span frames);
wits_state_index wits_move_domain(const wits_mind *mind, const wits_move *move);
wits_move wits_initial_move(const wits_mind *mind);

/* frames.c */
void wits_frames_remember(wits_mind *mind, wits_span frames);
void wits_frame_exit(wits_mind *mind, wits_frame *frame, wits_name to, wits_name event);
void wits_frames_exit(wits_mind *mind, wits_span frames, wits_name to, wits_name event);
void wits_frame_open(wits_mind *mind, wits_placing placing);
void wits_frames_enter(wits_mind *mind, wits_span frames, wits_name from, wits_name event);
void wits_frames_changed(wits_mind *mind);
void wits_root_restart(wits_mind *mind);
wits_name wits_frames_first_leaf(const wits_mind *mind, wits_span frames);

/* interrupt.c */
void wits_layers_leave(wits_mind *mind, const wits_move *move, wits_state_index next_top);
void wits_layers_remember(wits_mind *mind, const wits_move *move, wits_state_index next_top);
void wits_layer_resume(wits_mind *mind);
void wits_layer_discard(wits_mind *mind, uint32_t index);

/* transition.c: takes the moves in brains->moves, and says whether any state changed. */
bool wits_take_moves(wits_mind *mind);
void wits_mind_record(wits_mind *mind, wits_log_entry entry);

/* select.c */
void wits_follow_rules(wits_mind *mind);
void wits_follow_instant_rules(wits_mind *mind);
bool wits_mind_handles(const wits_mind *mind, wits_name event);

/* sense.c. A sense that holds may set `finding`, which the caller then owns. */
bool wits_senses_arm(wits_mind *mind, const wits_frame *frame, const wits_sense *senses,
                     wits_cell *cells, uint32_t count);
bool wits_sense_holds(wits_sensing *sensing, const wits_sense *sense, wits_cell *cell,
                      wits_value *finding);
void wits_rules_keep_time(wits_sensing *sensing);

static inline wits_cell *wits_sense_cell(wits_mind *mind, const wits_state *state, uint32_t sense) {
    return &mind->cells[state->sense_cells + (sense - state->senses.begin)];
}

/* routine.c */
void wits_coroutine_start(wits_mind *mind, wits_frame *frame, wits_coroutine *routine,
                          wits_value script, wits_value argument);
void wits_coroutine_poll(wits_mind *mind, wits_frame *frame, wits_coroutine *routine);
void wits_coroutine_close(wits_mind *mind, const wits_frame *frame, wits_coroutine *routine);
void wits_coroutine_release(const wits_mind *mind, wits_coroutine *routine);
bool wits_coroutines_offer(wits_mind *mind, wits_name event, wits_value payload);
bool wits_coroutines_await(const wits_mind *mind, wits_name event);

/* tree.c. Ticking drains the queue, and returns what wits_mind_after_flush does. */
wits_mind *wits_tree_tick(wits_mind *mind, wits_frame *frame);
void wits_tree_abort(wits_mind *mind, wits_frame *frame);

#endif
