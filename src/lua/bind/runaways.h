/* Tracks the states whose scripts have run past a limit, to give them less time. */
#ifndef WITS_BIND_RUNAWAYS_H
#define WITS_BIND_RUNAWAYS_H

#include "core/world/world.h"

struct wits_binding;

enum { WITS_MOST_RUNAWAYS = 32 };

/* A state of a machine, which stands for all the scripts that are called there. */
typedef struct wits_site {
    uint32_t machine;
    wits_name state;
} wits_site;

/* A state in which a script has been stopped for its time or memory. */
typedef struct wits_runaway {
    wits_site site;
    uint32_t overruns;
    int status;     /* of the overrun whose message is kept */
    bool is_recent; /* one of them was in this step */
} wits_runaway;

typedef struct wits_runaways {
    wits_runaway items[WITS_MOST_RUNAWAYS];
    uint32_t count, latest;
    uint32_t recent_overruns, recent_sites; /* in this step */
    uint64_t step;                          /* these two are the world's, as last seen */
    uint32_t resumptions;
} wits_runaways;

#define WITS_SITE_OF_ON_FAULT ((wits_site){.machine = UINT32_MAX})
wits_site wits_site_of(const struct wits_binding *binding, uint32_t slot, wits_name state);
/* Takes note of the failure whose message is at `index`, if it was an overrun. */
void wits_note_failure(struct wits_binding *binding, wits_site site, int status, int index);
/* Sets the seconds that a call there may take. False if it is not to be made at all. */
bool wits_allow_call(struct wits_binding *binding, wits_site site, double *seconds);
/* Reports the fault of a call that was not allowed, and gives false. */
bool wits_report_skipped(struct wits_binding *binding, uint32_t slot, wits_name state);

#endif
