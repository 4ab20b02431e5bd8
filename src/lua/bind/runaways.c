/* Keeps an endless loop that many agents share from costing the whole time limit for each of them.
 *
 * A state in which a script has overrun gets less time from then on, until a reload. The first few
 * agents are still tried, as the loop may depend on their own fields. After that, the rest of the
 * step's calls in that state fault without being made; and after many more overruns, which takes a
 * helper that dozens of states share, so do all its calls. */
#include <stdio.h>

#include "lua/bind/callbacks.h"
#include "lua/bind/faults.h"

enum { MOST_TRIED = 8 };

/* Of the time limit, by the number of earlier overruns that count against a call. */
static const double SHARES[] = {1, 0.2, 0.04, 0.01};

wits_site wits_site_of(const wits_binding *binding, uint32_t slot, wits_name state) {
    return (wits_site){wits_mind_machine(wits_world_mind(binding->world, slot))->index, state};
}

static wits_runaway *find(wits_runaways *runaways, wits_site site) {
    for (wits_runaway *each = runaways->items; each < runaways->items + runaways->count; each++)
        if (each->site.machine == site.machine && each->site.state == site.state) return each;
    return NULL;
}

/* Gives the runaways, after forgetting what a new step or a reload has made out of date. */
static wits_runaways *current(wits_binding *binding) {
    wits_runaways *runaways = &binding->runaways;
    const wits_world *world = binding->world;
    if (runaways->resumptions != world->resumptions) runaways->count = 0;
    else if (runaways->step == world->steps) return runaways;
    runaways->resumptions = world->resumptions;
    runaways->step = world->steps;
    runaways->recent_overruns = runaways->recent_sites = 0;
    for (uint32_t i = 0; i < runaways->count; i++) runaways->items[i].is_recent = false;
    return runaways;
}

bool wits_allow_call(wits_binding *binding, wits_site site, double *seconds) {
    wits_runaways *runaways = current(binding);
    if (runaways->count == 0) return true;
    const wits_runaway *own = find(runaways, site);
    bool is_recent = own && own->is_recent;
    size_t level =
        own ? own->overruns + runaways->recent_sites - is_recent : runaways->recent_sites;
    /* Other scripts' overruns are what on_fault is there to hear of. */
    if (!own && site.machine == WITS_SITE_OF_ON_FAULT.machine) level = 0;
    if (level >= WITS_COUNT(SHARES)) level = WITS_COUNT(SHARES) - 1;
    bool is_allowed =
        level == 0 || runaways->recent_overruns < (is_recent ? MOST_TRIED : WITS_MOST_RUNAWAYS);
    *seconds = binding->limits.full_seconds * (is_allowed ? SHARES[level] : 1);
    return is_allowed;
}

bool wits_report_skipped(wits_binding *binding, uint32_t slot, wits_name state) {
    wits_runaways *runaways = &binding->runaways;
    const wits_runaway *own = find(runaways, wits_site_of(binding, slot, state));
    if (!own) own = &runaways->items[runaways->latest];
    lua_State *L = binding->dispatcher;
    char message[1024];
    lua_rawgeti(L, WITS_PRIVATE, WITS_PRIVATE_RUNAWAYS + (own - runaways->items));
    (void)snprintf(message, sizeof message, "%s, for so many agents that this one was not run",
                   lua_tostring(L, -1));
    lua_pop(L, 1);
    return wits_report_text(binding, slot, state, own->status, message);
}

/* Takes the place of wits_call_script at the first overrun, so that other worlds pay nothing. */
static bool call_with_less_time(void *host, const wits_call *call, wits_reply *reply) {
    wits_binding *binding = host;
    wits_site site = wits_site_of(binding, call->slot, call->state);
    bool ok = wits_allow_call(binding, site, &binding->limits.seconds)
                  ? wits_call_script(host, call, reply)
                  : wits_report_skipped(binding, call->slot, call->state);
    binding->limits.seconds = binding->limits.full_seconds;
    return ok;
}

/* With no room left, it takes the place of the one after the latest. */
static wits_runaway *add(wits_runaways *runaways, wits_site site) {
    uint32_t place = runaways->count < WITS_MOST_RUNAWAYS
                         ? runaways->count++
                         : (runaways->latest + 1) % WITS_MOST_RUNAWAYS;
    runaways->items[place] = (wits_runaway){.site = site};
    return &runaways->items[place];
}

void wits_note_failure(wits_binding *binding, wits_site site, int status, int index) {
    lua_State *L = binding->dispatcher;
    if (status != WITS_OVER_TIME && status != WITS_OVER_MEMORY) return;

    wits_runaways *runaways = current(binding);
    wits_scripts *scripts = &binding->world->brains.scripts;
    if (scripts->call != call_with_less_time)
        binding->limits.full_seconds = binding->limits.seconds;
    scripts->call = call_with_less_time;
    wits_runaway *own = find(runaways, site);
    if (!own) own = add(runaways, site);
    runaways->latest = (uint32_t)(own - runaways->items);
    if (!own->is_recent) {
        own->is_recent = true;
        own->status = status;
        runaways->recent_sites++;
        lua_pushvalue(L, index);
        lua_rawseti(L, WITS_PRIVATE, WITS_PRIVATE_RUNAWAYS + runaways->latest);
    }
    own->overruns++;
    /* Less time would not make another try at filling the memory cheap: it takes a collection. */
    runaways->recent_overruns += status == WITS_OVER_MEMORY ? MOST_TRIED / 2 : 1;
}
