/* The plain types of the API. wits/wits.h includes this. */
#ifndef WITS_BASE_H
#define WITS_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WITS_VERSION "1.1.0"

#if defined(_WIN32) && defined(WITS_BUILDING)
#define WITS_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define WITS_API __attribute__((visibility("default")))
#else
#define WITS_API
#endif

/* Later releases may add values to any enum, after the last. */
typedef enum wits_status {
    WITS_OK,
    WITS_NO_MEMORY,   /* the allocator refused */
    WITS_INVALID,     /* an argument or a definition is wrong */
    WITS_OVER_LIMIT,  /* a stated limit would be passed */
    WITS_UNREACHABLE, /* no path leads there */
    WITS_NO_AGENT,    /* nobody has that id, or has it any longer */
    WITS_IN_CALLBACK, /* the call cannot be made from a callback */
    WITS_FAULT,       /* the call was carried out, and a brain failed on the way */
    WITS_LUA_ERROR    /* a scene did not load, or did not reload */
} wits_status;

/* The same contract as lua_Alloc: a new size of zero frees, and NULL is a refusal. */
typedef struct wits_allocator {
    void *(*resize)(void *user, void *block, size_t old_size, size_t new_size);
    void *user;
} wits_allocator;

/* A point or a direction, in metres; x runs right and y down. */
typedef struct wits_vector {
    float x, y;
} wits_vector;

typedef struct wits_box {
    wits_vector low, high;
} wits_box;

/* What a metre of some terrain costs a body. INFINITY stops it, as a wall does. */
typedef struct wits_terrain_cost {
    const char *terrain;
    double cost;
} wits_terrain_cost;

typedef enum wits_avoidance { WITS_AVOID_NONE, WITS_AVOID_PUSH, WITS_AVOID_STEER } wits_avoidance;

typedef enum wits_order_kind {
    WITS_ORDER_STOP,
    WITS_ORDER_MOVE,
    WITS_ORDER_SEEK,
    WITS_ORDER_PURSUE,
    WITS_ORDER_GO_TO,
    WITS_ORDER_FLEE,
    WITS_ORDER_EVADE,
    WITS_ORDER_FOLLOW,
    WITS_ORDER_WANDER,
    WITS_ORDER_FLOCK
} wits_order_kind;

typedef enum wits_sense_kind {
    WITS_SENSE_NEAR,
    WITS_SENSE_SEES,
    WITS_SENSE_TOUCHING,
    WITS_SENSE_ARRIVED,
    WITS_SENSE_BLOCKED,
    WITS_SENSE_AFTER,
    WITS_SENSE_HELD,
    WITS_SENSE_NO,
    WITS_SENSE_ANY,
    WITS_SENSE_ALL,
    WITS_SENSE_CUSTOM,
    WITS_SENSE_ON_TERRAIN,
    WITS_SENSE_AWARE
} wits_sense_kind;

typedef enum wits_history {
    WITS_HISTORY_NONE,
    WITS_HISTORY_SHALLOW,
    WITS_HISTORY_DEEP
} wits_history;

typedef enum wits_perceived_by { WITS_BY_SIGHT, WITS_BY_SOUND, WITS_BY_WORD } wits_perceived_by;

/* What an agent knows of another. */
typedef struct wits_memory {
    uint32_t agent;       /* the other's id, even after a despawn; 0 for a noise with no source */
    wits_vector position; /* where it was last perceived */
    wits_perceived_by by;
    double awareness; /* from 0 to 1 */
    double time;      /* when it was last perceived, in seconds on the world's clock */
    bool visible;
} wits_memory;

#ifdef __cplusplus
}
#endif

#endif
