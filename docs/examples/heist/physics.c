/* Chipmunk owns the positions. wits says how each actor wants to move, and is told where it got. */
#include "heist.h"

static const double MASS = 70, GRIP = 25; /* kilograms, and metres per second squared */

void add_actor(Game *game, wits_id agent) {
    wits_body_desc desc = WITS_INIT(wits_body_desc);
    check(game, wits_get_body(game->world, agent, &desc));
    desc.driven = true;
    check(game, wits_set_body(game->world, agent, &desc));

    Actor *actor = &game->actors[game->actor_count++];
    *actor = (Actor){agent, cpBodyNew(MASS, INFINITY), cpBodyNewKinematic()};
    cpBodySetPosition(actor->body, to_chipmunk(desc.position));
    cpSpaceAddBody(game->space, actor->body);
    cpSpaceAddShape(game->space, cpCircleShapeNew(actor->body, desc.radius, cpvzero));

    /* With no bias, a pivot matches velocities and ignores positions. Walls can resist it. */
    cpConstraint *legs = cpPivotJointNew2(actor->motor, actor->body, cpvzero, cpvzero);
    cpConstraintSetMaxBias(legs, 0);
    cpConstraintSetMaxForce(legs, MASS * GRIP);
    cpSpaceAddConstraint(game->space, legs);
    check(game, wits_set_data(game->world, agent, actor));
}

void move_actors(Game *game) {
    Actor *end = game->actors + game->actor_count;
    for (Actor *actor = game->actors; actor < end; actor++) {
        wits_vector wanted;
        check(game, wits_get_velocity(game->world, actor->agent, &wanted));
        cpBodySetVelocity(actor->motor, to_chipmunk(wanted));
    }
    cpSpaceStep(game->space, wits_get_tick_seconds(game->world));
    for (Actor *actor = game->actors; actor < end; actor++) {
        wits_vector reached = to_wits(cpBodyGetPosition(actor->body));
        check(game, wits_set_position(game->world, actor->agent, reached));
    }
}

/* Unlike wits_set_position, wits_set_body touches nobody on the way. */
void teleport(const Game *game, wits_id agent, wits_vector place) {
    const Actor *actor = wits_get_data(game->world, agent);
    cpBodySetPosition(actor->body, to_chipmunk(place));
    cpBodySetVelocity(actor->body, cpvzero);
    wits_body_desc desc = WITS_INIT(wits_body_desc);
    check(game, wits_get_body(game->world, agent, &desc));
    desc.position = place;
    check(game, wits_set_body(game->world, agent, &desc));
}

static void free_shape(cpBody *body, cpShape *shape, void *space) {
    (void)body;
    cpSpaceRemoveShape(space, shape);
    cpShapeFree(shape);
}

static void free_joint(cpBody *body, cpConstraint *joint, void *space) {
    (void)body;
    cpSpaceRemoveConstraint(space, joint);
    cpConstraintFree(joint);
}

void free_physics(Game *game) {
    for (Actor *actor = game->actors; actor < game->actors + game->actor_count; actor++) {
        cpBodyEachConstraint(actor->body, free_joint, game->space);
        cpBodyEachShape(actor->body, free_shape, game->space);
        cpSpaceRemoveBody(game->space, actor->body);
        cpBodyFree(actor->body);
        cpBodyFree(actor->motor);
    }
    cpBodyEachShape(cpSpaceGetStaticBody(game->space), free_shape, game->space);
    cpSpaceFree(game->space);
}
