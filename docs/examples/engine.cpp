// An engine with a Lua state and a physics of its own runs the brains of a scene.
//
//     c++ engine.cpp $(pkg-config --cflags --libs wits-lua lua5.4) -o engine
//     ./engine sentry.lua
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <lua.hpp>
#include <wits/lua.h>

static void check(wits_world *world, wits_status status) {
    if (status == WITS_OK) return;
    std::fprintf(stderr, "%s\n", wits_last_error(world));
    std::exit(EXIT_FAILURE);
}

// Scripts call this as say(agent, line).
static int say(lua_State *L) {
    wits_world *world = wits_lua_to_world(L, 1);
    wits_id agent = wits_lua_to_agent(L, world, 1);
    luaL_argexpected(L, agent != 0, 1, "agent");
    std::printf("%s says: %s\n", wits_get_name(world, agent), luaL_checkstring(L, 2));
    return 0;
}

static void print_transition(const wits_transition *change) {
    wits_vector place;
    check(change->world, wits_get_position(change->world, change->agent, &place));
    std::printf("%s -> %s at %.0f, %.0f\n", change->from, change->to, place.x, place.y);
}

static wits_world *load(lua_State *L, const char *path) {
    const luaL_Reg functions[] = {{"say", say}, {nullptr, nullptr}};
    wits_scene_desc scene = WITS_INIT(wits_scene_desc);
    scene.path = path;
    scene.globals = functions;
    scene.on_transition = print_transition;
    wits_world *world;
    char message[512];
    if (wits_lua_load(L, &scene, &world, message, sizeof message) == WITS_OK) return world;
    std::fprintf(stderr, "%s\n", message);
    std::exit(EXIT_FAILURE);
}

struct Crowd {
    std::vector<wits_id> agents;
    std::vector<wits_vector> positions, velocities;
};

// From here on, the engine owns the agent's position.
static void take_over(wits_world *world, Crowd &crowd, wits_id agent) {
    wits_body_desc body = WITS_INIT(wits_body_desc);
    check(world, wits_get_body(world, agent, &body));
    body.driven = true;
    check(world, wits_set_body(world, agent, &body));
    crowd.agents.push_back(agent);
    crowd.positions.push_back(body.position);
    crowd.velocities.push_back(body.velocity);
}

static void frame(wits_world *world, Crowd &crowd) {
    size_t count = crowd.agents.size();
    check(world, wits_set_positions(world, crowd.agents.data(), crowd.positions.data(), count));
    check(world, wits_step(world));
    check(world, wits_get_velocities(world, crowd.agents.data(), crowd.velocities.data(), count));
    check(world, wits_get_positions(world, crowd.agents.data(), crowd.positions.data(), count));
    float dt = static_cast<float>(wits_get_tick_seconds(world));
    for (size_t i = 0; i < count; i++) {
        crowd.positions[i].x += crowd.velocities[i].x * dt;
        crowd.positions[i].y += crowd.velocities[i].y * dt;
    }
}

// What the C API lacks is a method of the world: here `press` or `release`.
static void send_key(lua_State *L, wits_world *world, const char *method, const char *key) {
    check(world, wits_lua_push_world(L, world));
    lua_getfield(L, -1, method);
    lua_insert(L, -2);
    lua_pushstring(L, key);
    if (lua_pcall(L, 2, 0, 0) == LUA_OK) return;
    std::fprintf(stderr, "%s\n", lua_tostring(L, -1));
    lua_pop(L, 1);
}

static void reload_if_saved(wits_world *world) {
    if (!wits_lua_needs_reload(world)) return;
    const char *summary;
    bool swapped = wits_lua_reload(world, &summary) == WITS_OK;
    std::puts(swapped ? summary : wits_last_error(world));
}

int main(int argc, char **argv) {
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    wits_world *world = load(L, argc > 1 ? argv[1] : "sentry.lua");
    wits_id sentry = wits_find(world, "sentry");
    Crowd crowd;
    take_over(world, crowd, sentry);

    wits_variant place = {WITS_TYPE_POINT, {}};
    place.as.point = {7, 0};
    check(world, wits_fire(world, sentry, "noise", &place));
    for (int tick = 0; tick < 600; tick++) {
        if (tick % 30 == 0) reload_if_saved(world);
        if (tick == 500) send_key(L, world, "press", "space");
        if (tick == 510) send_key(L, world, "release", "space");
        frame(world, crowd);
    }
    std::printf("%s at %.0f, %.0f\n", wits_get_state(world, sentry), crowd.positions[0].x,
                crowd.positions[0].y);

    wits_destroy_world(world);
    lua_close(L);
}
