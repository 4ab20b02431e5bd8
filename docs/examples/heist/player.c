/* Stands in for a person with a mouse, who clicks on the gem, and on a door when chased. */
#include "heist.h"

enum { TICKS_PER_CLICK = 20 };

static const float TOO_CLOSE = 4; /* metres */

void play(const Game *game) {
    if (wits_get_ticks(game->world) % TICKS_PER_CLICK != 0) return;
    wits_vector here = position_of(game, game->thief);
    wits_id guard;
    check(game, wits_nearest(game->world, here, "guard", TOO_CLOSE, 0, &guard));

    wits_order_desc order = {sizeof order, WITS_ORDER_GO_TO, .target = game->gem};
    if (guard && wits_in_state(game->world, guard, "chase")) {
        order.target = 0;
        order.point = door_farthest_from(position_of(game, guard));
    }
    check(game, wits_give_order(game->world, game->thief, &order));
}
