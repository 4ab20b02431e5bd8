#include "core/motion/routes.h"

#include <string.h>

enum { ROUTES_REMEMBERED = 8 };

static size_t route_size(uint32_t count) {
    return sizeof(wits_route) + count * sizeof(wits_vector);
}

wits_route *wits_route_allocate(const wits_allocator *allocator, uint32_t count) {
    wits_route *route = wits_allocate(allocator, route_size(count));
    if (route) route->count = count;
    return route;
}

wits_route *wits_route_create(const wits_allocator *allocator, const wits_vector *points,
                              uint32_t count) {
    wits_route *route = wits_route_allocate(allocator, count);
    if (route) memcpy(route->points, points, count * sizeof *points);
    return route;
}

bool wits_route_has(const wits_route *route, const wits_vector *points, uint32_t count) {
    if (route->count != count) return false;
    for (uint32_t i = 0; i < count; i++)
        if (!wits_same(route->points[i], points[i])) return false;
    return true;
}

wits_route *wits_routes_take(wits_route **routes, const wits_vector *points, uint32_t count) {
    while (*routes && !wits_route_has(*routes, points, count)) routes = &(*routes)->older;
    wits_route *route = *routes;
    if (!route) return NULL;
    *routes = route->older;
    route->older = NULL;
    return route;
}

void wits_routes_put(const wits_allocator *allocator, wits_route **routes, wits_route *route) {
    route->older = *routes;
    *routes = route;
    for (int kept = 1; kept < ROUTES_REMEMBERED && route->older; kept++) route = route->older;
    wits_routes_free(allocator, route->older);
    route->older = NULL;
}

void wits_routes_free(const wits_allocator *allocator, wits_route *routes) {
    while (routes) {
        wits_route *older = routes->older;
        wits_free(allocator, routes, route_size(routes->count));
        routes = older;
    }
}
