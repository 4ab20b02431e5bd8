/* wits for C and C++: worlds, agents and machines. wits/lua.h adds scenes written in Lua.
 *
 * A call that is refused changes nothing, and leaves its reason in wits_last_error. Whatever is
 * passed in is copied. One thread at a time may use a world; worlds share nothing. */
#ifndef WITS_WITS_H
#define WITS_WITS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#include "base.h"

/* Descriptors grow in later releases, so each starts with its own size. WITS_INIT(type) gives one
 * with every default. In all but a body a default is zero, so C may also write
 * {sizeof(type), .field = value}. The structs that callbacks are given may grow too. No other
 * struct ever changes. */
#ifdef __cplusplus
#define WITS_INIT(type)                                                                            \
    ([] {                                                                                          \
        auto desc_ = wits_defaults_(type());                                                       \
        desc_.size = sizeof desc_;                                                                 \
        return desc_;                                                                              \
    }())
extern "C" {
#else
/* A type with defaults of its own has a macro, TYPE_defaults_, whose comma moves them into second
 * place. The result is a plain list in braces, which also suits a static variable. */
#define WITS_INIT(type) WITS_INIT_(type)
#define WITS_INIT_(type) WITS_SECOND_(type##_defaults_, ({.size = sizeof(type)}), ~)
#define WITS_SECOND_(...) WITS_SECOND_OF_(__VA_ARGS__)
#define WITS_SECOND_OF_(first, second, ...) WITS_UNWRAP_ second
#define WITS_UNWRAP_(...) __VA_ARGS__
#endif

typedef struct wits_world wits_world;

/* An agent. Ids count up from 1 and are never used again; 0 is nobody. */
typedef uint32_t wits_id;

typedef enum wits_type {
    WITS_TYPE_NIL,
    WITS_TYPE_BOOLEAN,
    WITS_TYPE_INTEGER,
    WITS_TYPE_NUMBER,
    WITS_TYPE_STRING,
    WITS_TYPE_AGENT,
    WITS_TYPE_POINT,  /* { x =, y = } to a script */
    WITS_TYPE_POINTER /* a light userdata to a script; wits never follows it */
} wits_type;

/* A payload, or a value for a script. */
typedef struct wits_variant {
    wits_type type;
    union {
        bool boolean;
        int64_t integer;
        double number;
        const char *string;
        wits_id agent;
        wits_vector point;
        void *pointer;
    } as;
} wits_variant;

typedef struct wits_field {
    const char *name;
    wits_variant value;
} wits_field;

/* The release of the library, as WITS_VERSION is that of the headers. */
WITS_API const char *wits_version(void);
/* A few words for a status. Never NULL. */
WITS_API const char *wits_status_text(wits_status status);
/* The message of the world's latest failure, until its next. Never NULL. */
WITS_API const char *wits_last_error(const wits_world *world);

/* Worlds --------------------------------------------------------------------------------------- */

/* Callbacks may call anything that does not step, save, load, reload or destroy the world. Events
 * that they fire wait until they return. They must return: no longjmp or exception may leave one.
 */
typedef struct wits_transition {
    wits_world *world;
    void *user; /* the world's */
    wits_id agent;
    const char *from, *to;
    const char *event; /* NULL for a rule or a switch */
} wits_transition;

/* A brain has failed. Its agent stands still until it is despawned, or its scene is reloaded. */
typedef struct wits_fault {
    wits_world *world;
    void *user;    /* the world's */
    wits_id agent; /* 0 for a scene's `update` */
    const char *message;
    const char *traceback; /* a script's calls that led to it, or "" */
} wits_fault;

/* A kind of ground. */
typedef struct wits_terrain_desc {
    size_t size;
    const char *name;
    bool opaque; /* it stops sight */
    float speed; /* multiplies a body's own; 1 by default */
    double cost; /* of a metre, to paths; 1 by default, and INFINITY stops bodies */
} wits_terrain_desc;

typedef struct wits_world_desc {
    size_t size;
    uint64_t seed;            /* 0 is a seed like any other */
    double tick;              /* seconds; 1/60 by default */
    wits_box bounds;          /* none by default */
    uint32_t max_agents;      /* 2,000,000 by default */
    uint32_t max_events;      /* waiting at once; 4,000,000 by default */
    uint32_t threads;         /* 1 by default; callbacks always run on the caller's */
    wits_allocator allocator; /* realloc and free by default */
    void (*on_transition)(const wits_transition *transition);
    void (*on_fault)(const wits_fault *fault); /* without it, the call gives WITS_FAULT */
    void *user;
    double cell; /* metres along the side of a cell; 1 by default */
    const wits_terrain_desc *terrains;
    size_t terrain_count;
} wits_world_desc;

/* Makes a world for machines written in C. `desc` may be NULL. A failure leaves NULL in `world`,
 * and its reason in `message` unless that is NULL. */
WITS_API wits_status wits_create_world(const wits_world_desc *desc, wits_world **world,
                                       char *message, size_t capacity);
/* Ends a world of either kind, without running any `exit`. NULL is fine. */
WITS_API wits_status wits_destroy_world(wits_world *world);
/* Runs one tick: every brain decides, and then every body moves. */
WITS_API wits_status wits_step(wits_world *world);
/* How many ticks have run. */
WITS_API int64_t wits_get_ticks(const wits_world *world);
/* How long one tick is. */
WITS_API double wits_get_tick_seconds(const wits_world *world);
/* One number for the world's state. In 16 hexadecimal digits, it is a script's world:hash(). */
WITS_API wits_status wits_get_hash(wits_world *world, uint64_t *hash);
/* Saves a world of either kind, and changes nothing. The bytes last until the world is next saved
 * or is destroyed. The agents' `data` is left out, and a POINTER payload is refused. */
WITS_API wits_status wits_save_world(wits_world *world, const void **bytes, size_t *size);
/* Goes on from a save of C machines, in a world from wits_create_world that has the same `tick`,
 * has its machines, and has had no agents. It takes the save's seed, walls, terrain and links. */
WITS_API wits_status wits_load_world(wits_world *world, const void *bytes, size_t size);

/* Machines ------------------------------------------------------------------------------------- */

/* What a machine's callback is told. Fields that do not apply to it are zero. */
typedef struct wits_context {
    wits_world *world;
    void *user; /* the machine's */
    void *data; /* the agent's */
    wits_id agent;
    wits_id other;        /* filter, notice: the one to judge */
    const char *state;    /* the one that the callback belongs to */
    const char *from;     /* enter */
    const char *to;       /* exit */
    const char *event;    /* enter, exit */
    wits_variant payload; /* enter, guard, action */
    double dt;            /* stay, reason, act */
    /* Where `payload` is the point that AWARE found, and for that sense's filter. */
    const wits_memory *memory;
} wits_context;

typedef void (*wits_callback)(const wits_context *context);
typedef bool (*wits_predicate)(const wits_context *context);

/* An agent that a sense finds becomes the payload. */
typedef struct wits_sense_desc {
    size_t size;
    wits_sense_kind kind;
    const char *tag;       /* NEAR, SEES, TOUCHING; anyone by default */
    float range;           /* NEAR, SEES; unlimited by default */
    float fov;             /* SEES: the full angle; all round by default */
    double seconds;        /* AFTER, HELD */
    double max_seconds;    /* AFTER: if given, the time is drawn up to this on each entry */
    wits_predicate filter; /* NEAR, SEES, TOUCHING; for CUSTOM, the sense itself */
    const struct wits_sense_desc *operands; /* one for HELD and NO; one or more for ANY and ALL */
    size_t operand_count;
    const char *terrain; /* ON_TERRAIN */
    double level;        /* AWARE; 1 by default */
} wits_sense_desc;

/* Taken `on` an event, or in a tick `when` a sense holds; with neither, whenever its guard lets it.
 * Of several that could be taken, the first is. */
typedef struct wits_edge_desc {
    size_t size;
    const char *on;
    const wits_sense_desc *when;
    const char *to; /* without it, the state is not left */
    bool back;      /* instead of `to`: resumes what an interrupt suspended */
    wits_predicate guard;
    wits_callback action;
} wits_edge_desc;

typedef struct wits_state_desc {
    size_t size;
    const char *name;
    wits_callback enter, exit;
    wits_callback stay;        /* every tick */
    wits_callback reason, act; /* every think; what `reason` fires is delivered before `act` */
    const wits_edge_desc *edges;
    size_t edge_count;
    const char *parent;
    const char *initial; /* its first child by default */
    bool parallel;       /* all its children are active at once */
    bool interrupt;      /* entering it suspends the active states */
    wits_history history;
} wits_state_desc;

/* What a machine's agents see and hear in every state, and how they remember it. */
typedef struct wits_perception_desc {
    size_t size;
    const char *tag;       /* anyone by default */
    float range;           /* unlimited by default */
    float fov;             /* the full angle; all round by default */
    wits_predicate filter; /* whether the context's `other` can be seen */
    double notice;         /* seconds in view to become fully aware; 0.5 by default */
    /* Gives those seconds for the context's `other`, in place of `notice`. */
    double (*time_to_notice)(const wits_context *context, float distance);
    double forget;    /* seconds out of view to lose full awareness; 10 by default */
    float hearing;    /* multiplies the range of a noise; 1 by default */
    bool deaf;        /* makes `hearing` 0 */
    char reserved[3]; /* zero */
} wits_perception_desc;

typedef struct wits_machine_desc {
    size_t size;
    const char *name;
    const wits_state_desc *states;
    size_t state_count;
    const wits_edge_desc *edges; /* these apply in every state */
    size_t edge_count;
    const char *initial; /* the first state by default */
    double think;        /* seconds between thinks; every tick by default */
    void *user;
    const wits_perception_desc *perceptions;
    size_t perception_count;
} wits_machine_desc;

/* Adds a machine to a world from wits_create_world, for agents to have as their brain. */
WITS_API wits_status wits_define_machine(wits_world *world, const wits_machine_desc *desc);

/* Agents --------------------------------------------------------------------------------------- */

/* Here zero means zero, so start from WITS_INIT(wits_body_desc) or wits_get_body. */
typedef struct wits_body_desc {
    size_t size;
    wits_vector position, velocity;
    float heading, speed, radius, turn_rate, acceleration;
    wits_avoidance avoid;
    bool driven; /* the engine owns the position: a tick works out the velocity and moves nothing */
    bool visible;
    uint32_t color;   /* 0xRRGGBBAA, or 0 for none */
    bool non_solid;   /* queries and senses find it, but it is in nobody's way */
    char reserved[7]; /* zero */
    /* In place of the world's. Those from wits_get_body last until they or the walls are
     * replaced, or the scene is reloaded. */
    const wits_terrain_cost *costs;
    size_t cost_count;
} wits_body_desc;

#define WITS_BODY_INIT                                                                             \
    {                                                                                              \
        sizeof(wits_body_desc), {0, 0}, {0, 0}, 0, 1, 0.5F, INFINITY, INFINITY, WITS_AVOID_NONE,   \
            false, true, 0, false, {0}, NULL, 0                                                    \
    }

#ifdef __cplusplus
extern "C++" {
template <typename desc> constexpr desc wits_defaults_(desc zeroed) {
    return zeroed;
}
constexpr wits_body_desc wits_defaults_(wits_body_desc) {
    return WITS_BODY_INIT;
}
}
#else
#define wits_body_desc_defaults_ ~, (WITS_BODY_INIT)
#endif

typedef struct wits_agent_desc {
    size_t size;
    const char *brain; /* a machine's name; none by default */
    const char *state; /* to start in; the initial one by default */
    const char *name;
    const char *const *tags;
    size_t tag_count;
    const wits_body_desc *body; /* WITS_BODY_INIT by default */
    const wits_field *fields;   /* in a scene: what scripts find on `self` */
    size_t field_count;
    void *data; /* the engine's own */
} wits_agent_desc;

/* Adds an agent, and enters its first state. `desc` and `agent` may be NULL. */
WITS_API wits_status wits_spawn(wits_world *world, const wits_agent_desc *desc, wits_id *agent);
/* Runs the agent's exits, and removes it. */
WITS_API wits_status wits_despawn(wits_world *world, wits_id agent);
/* Whether it has been spawned, and not despawned. */
WITS_API bool wits_exists(const wits_world *world, wits_id agent);
/* The oldest agent with that name, or 0. */
WITS_API wits_id wits_find(wits_world *world, const char *name);
/* Lists those with the tag, or everyone for NULL, by id. `count` may come out above `capacity`. */
WITS_API wits_status wits_list_agents(wits_world *world, const char *tag, wits_id *agents,
                                      size_t capacity, size_t *count);
/* Its name, until the world next changes; or NULL. */
WITS_API const char *wits_get_name(wits_world *world, wits_id agent);
/* The engine's own pointer for it, or NULL. */
WITS_API void *wits_get_data(wits_world *world, wits_id agent);
/* Sets that pointer, as for an agent that a script has spawned. */
WITS_API wits_status wits_set_data(wits_world *world, wits_id agent, void *data);
/* False also for an agent that is gone. */
WITS_API bool wits_has_tag(wits_world *world, wits_id agent, const char *tag);
/* Adds or removes a tag. */
WITS_API wits_status wits_set_tag(wits_world *world, wits_id agent, const char *tag, bool present);

/* Bodies --------------------------------------------------------------------------------------- */

/* Fills in `body`, whose size must be set. */
WITS_API wits_status wits_get_body(wits_world *world, wits_id agent, wits_body_desc *body);
/* Sets every field. Setting what was got changes nothing. */
WITS_API wits_status wits_set_body(wits_world *world, wits_id agent, const wits_body_desc *body);
/* Where it is. */
WITS_API wits_status wits_get_position(wits_world *world, wits_id agent, wits_vector *position);
/* Puts it there. Bounds and walls hold back any body that is not driven. */
WITS_API wits_status wits_set_position(wits_world *world, wits_id agent, wits_vector position);
/* How it moved in the last tick, in metres a second; or, if it is driven, how it wants to. */
WITS_API wits_status wits_get_velocity(wits_world *world, wits_id agent, wits_vector *velocity);

/* The same three for many agents. They skip an entry that is refused, such as an agent that is
 * gone, do all the rest, and give the status of the last refusal. */
WITS_API wits_status wits_get_positions(wits_world *world, const wits_id *agents,
                                        wits_vector *positions, size_t count);
WITS_API wits_status wits_set_positions(wits_world *world, const wits_id *agents,
                                        const wits_vector *positions, size_t count);
WITS_API wits_status wits_get_velocities(wits_world *world, const wits_id *agents,
                                         wits_vector *velocities, size_t count);

typedef struct wits_order_desc {
    size_t size;
    wits_order_kind kind;
    wits_id target;           /* PURSUE, EVADE; SEEK, GO_TO and FLEE track it in place of `point` */
    wits_vector point;        /* SEEK, GO_TO, FLEE; for MOVE, the direction */
    float within;             /* SEEK, PURSUE, GO_TO; FOLLOW, where it is 1 by default */
    bool loop;                /* FOLLOW */
    const wits_vector *route; /* FOLLOW */
    size_t route_count;
    const char *tag;                       /* FLOCK; anyone by default */
    float range;                           /* FLOCK; unlimited by default */
    float separation, alignment, cohesion; /* FLOCK; 1.5, 1 and 1 if all three are zero */
    bool partial;                          /* GO_TO: with no way there, it goes as near as it can */
    char reserved[7];                      /* zero */
} wits_order_desc;

/* Gives an order, which stands until the next. The agent stops instead if there is no way there
 * (WITS_UNREACHABLE), or if the target is gone (WITS_NO_AGENT). */
WITS_API wits_status wits_give_order(wits_world *world, wits_id agent, const wits_order_desc *desc);
/* Turns it to look, whatever its order: along a NUMBER of radians, or at a POINT or an AGENT. NULL
 * or NIL lets go. */
WITS_API wits_status wits_face(wits_world *world, wits_id agent, const wits_variant *target);

/* Events --------------------------------------------------------------------------------------- */

/* An event is delivered at once, or when the callback under way returns. `payload` may be NULL. */

/* Sends an event, which the agent's machine must name in some `on` or be awaiting. */
WITS_API wits_status wits_fire(wits_world *world, wits_id agent, const char *event,
                               const wits_variant *payload);
/* The same, at the start of a later tick. It outlives the state, but not the agent. */
WITS_API wits_status wits_fire_after(wits_world *world, wits_id agent, double seconds,
                                     const char *event, const wits_variant *payload);
/* Goes to a state, with no need of an edge. */
WITS_API wits_status wits_switch(wits_world *world, wits_id agent, const char *state,
                                 const wits_variant *payload);
/* Sends an event to all who have the tag, or to everyone for NULL, and know the event. */
WITS_API wits_status wits_broadcast(wits_world *world, const char *tag, const char *event,
                                    const wits_variant *payload);
/* The first active leaf, or NULL. Names of states and events last as long as the world. */
WITS_API const char *wits_get_state(wits_world *world, wits_id agent);
/* Whether the state is active, as a leaf or as a parent. */
WITS_API bool wits_in_state(wits_world *world, wits_id agent, const char *state);

/* Memories ------------------------------------------------------------------------------------- */

/* Those whose way to it round walls is within `range` times their hearing become at least that
 * aware of `source`, which may be 0. */
WITS_API wits_status wits_make_noise(wits_world *world, wits_vector position, float range,
                                     wits_id source, double awareness);
/* Passes a memory on to one agent. Older news never replaces newer. */
WITS_API wits_status wits_tell(wits_world *world, wits_id agent, const wits_memory *memory);
/* The same to all who have the tag, or to everyone for NULL. */
WITS_API wits_status wits_tell_tagged(wits_world *world, const char *tag,
                                      const wits_memory *memory);
/* Lists its memories, strongest first. `count` may come out above `capacity`. */
WITS_API wits_status wits_get_memories(wits_world *world, wits_id agent, wits_memory *memories,
                                       size_t capacity, size_t *count);
/* Drops its memory of `*other`, or for NULL all that it has. */
WITS_API wits_status wits_forget(wits_world *world, wits_id agent, const wits_id *other);

/* Space ---------------------------------------------------------------------------------------- */

/* Ranges run from centre to centre, and may be INFINITY. A NULL tag is anyone. `except` is an agent
 * to leave out, such as the one who asks, or 0. */

/* Finds the nearest in range, or 0. */
WITS_API wits_status wits_nearest(wits_world *world, wits_vector centre, const char *tag,
                                  float range, wits_id except, wits_id *nearest);
/* Lists those in range, nearest first. `count` may come out above `capacity`. */
WITS_API wits_status wits_within(wits_world *world, wits_vector centre, const char *tag,
                                 float range, wits_id except, wits_id *agents, size_t capacity,
                                 size_t *count);
/* Replaces the walls with a grid of cells, row by row, whose first is at column `left`, row `top`.
 * Any byte but zero is wall, and so is all outside the grid. All its terrain is plain, and links
 * stay. NULL leaves open ground, without links. */
WITS_API wits_status wits_set_walls(wits_world *world, int32_t left, int32_t top, int32_t width,
                                    int32_t height, const uint8_t *cells);
/* Changes one cell of the walls, as for a door. */
WITS_API wits_status wits_set_wall(wits_world *world, int32_t column, int32_t row, bool solid);
/* Paints one cell with one of the world's terrains, or with plain ground for NULL. */
WITS_API wits_status wits_set_terrain(wits_world *world, int32_t column, int32_t row,
                                      const char *terrain);
/* The name of a cell's terrain, until the walls are replaced or a reload; NULL for plain ground. */
WITS_API const char *wits_get_terrain(const wits_world *world, int32_t column, int32_t row);

/* Links count up from 1, and their ids are never used again. */
typedef uint32_t wits_link_id;

typedef struct wits_link_desc {
    size_t size;
    wits_vector from, to;
    const char *terrain; /* plain ground by default */
    bool one_way;
    bool instant; /* its length is 0, as a teleporter's is */
    float length; /* the straight distance by default */
} wits_link_desc;

/* Joins two points that are in no wall, as stairs or a jump do. `link` may be NULL. */
WITS_API wits_status wits_add_link(wits_world *world, const wits_link_desc *desc,
                                   wits_link_id *link);
/* One that has been removed already is fine. */
WITS_API wits_status wits_remove_link(wits_world *world, wits_link_id link);

typedef struct wits_path_desc {
    size_t size;
    wits_vector from, to;
    float radius;                   /* of the body; 0.5 by default */
    bool partial;                   /* with no way there, go as near as possible */
    const wits_terrain_cost *costs; /* in place of the world's */
    size_t cost_count;
} wits_path_desc;

typedef struct wits_path_info {
    size_t count; /* of all its points */
    double length, cost;
    bool partial; /* it ends short of the goal */
} wits_path_info;

/* Finds the cheapest path, and writes its first `capacity` points: the start, each turn, both ends
 * of each link, and the goal. WITS_UNREACHABLE if there is none. */
WITS_API wits_status wits_find_path(wits_world *world, const wits_path_desc *desc,
                                    wits_vector *points, size_t capacity, wits_path_info *info);
/* Gives the cost of getting from `desc->from` to the cell of each point, or INFINITY if that is
 * more than `range`. One search serves them all. `to` and `partial` are not used. */
WITS_API wits_status wits_get_distances(wits_world *world, const wits_path_desc *desc, double range,
                                        const wits_vector *points, size_t count, double *costs);

#ifdef __cplusplus
}
#endif

#endif
