/* Notices a guard who has frozen. It goes by where the body gets to, since a frozen guard's state
 * may look as busy as any other. */
#include "heist.h"

enum { PATIENCE = 15 }; /* seconds, in which a guard must get a stride away from where he was */

static const double STRIDE = 2;

static struct Mark {
    cpVect place;
    int ticks_since;
} marks[MOST_ACTORS];

bool guards_make_progress(const Game *game) {
    bool all_do = true;
    for (size_t i = 0; i < game->actor_count; i++) {
        wits_id agent = game->actors[i].agent;
        cpVect place = cpBodyGetPosition(game->actors[i].body);
        if (cpvdist(place, marks[i].place) > STRIDE) marks[i] = (struct Mark){place, 0};
        if (agent == game->thief || ++marks[i].ticks_since != PATIENCE * TICKS_PER_SECOND) continue;
        printf("tick %lld: %s has not got anywhere in %d seconds\n",
               (long long)wits_get_ticks(game->world), wits_get_name(game->world, agent), PATIENCE);
        all_do = false;
    }
    return all_do;
}
