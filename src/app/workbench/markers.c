#include "app/workbench/markers.h"

#include <math.h>
#include <string.h>

#include "gfx/gfx.h"
#include "lua/bind/marker.h"

/* Dark on a light marker and light on a dark one. */
static uint32_t contrast_to(wits_rgba color) {
    uint32_t brightness = 3 * (color >> 24) + 6 * (color >> 16 & 0xFF) + (color >> 8 & 0xFF);
    return wits_mix(color >> 8, brightness > 900 ? 0x0B0D12 : 0xFFFFFF, 200);
}

/* How far a point is inside the notched arrowhead of a marker that heads along x. */
static double depth_in_arrowhead(double ahead, double aside, double radius) {
    double flank = (0.74 * radius - ahead) * 0.39 - aside * 0.92;
    double notch = (ahead + 0.14 * radius) * 0.88 + aside * 0.47;
    return flank < notch ? flank : notch;
}

static void draw_marker(wits_image *image, const wits_marker *marker) {
    double radius = marker->radius, x0 = marker->x, y0 = marker->y;
    int left = wits_column_at(image, x0 - radius), right = wits_column_at(image, x0 + radius + 1);
    int top = wits_row_at(image, y0 - radius), bottom = wits_row_at(image, y0 + radius + 1);
    if (left >= right || top >= bottom) return;

    double length = sqrtf(marker->ahead_x * marker->ahead_x + marker->ahead_y * marker->ahead_y);
    bool pointed = radius >= 3.5 && length > 0; /* any smaller, and the arrowhead is a smudge */
    double cosine = pointed ? marker->ahead_x / length : 0;
    double sine = pointed ? marker->ahead_y / length : 0;
    uint32_t ink = contrast_to(marker->color);
    for (int y = top; y < bottom; y++) {
        uint32_t *row = wits_pixel_row(image, y);
        for (int x = left; x < right; x++) {
            double dx = x + 0.5 - x0, dy = y + 0.5 - y0;
            wits_rgba color = marker->color;
            if (pointed) {
                double depth = depth_in_arrowhead(dx * cosine + dy * sine,
                                                  fabs(dy * cosine - dx * sine), radius);
                uint32_t share = (uint32_t)(wits_between(depth + 0.5, 0, 1) * 256);
                color = wits_mix(color >> 8, ink, share) << 8 | (color & 0xFF);
            }
            wits_cover(&row[x], color, radius + 0.5 - sqrt(dx * dx + dy * dy));
        }
    }
}

static int markers_draw(lua_State *L) {
    wits_image *image = wits_check_image(L, 1);
    size_t size;
    const char *packed = luaL_checklstring(L, 2, &size);
    wits_point origin = {luaL_checknumber(L, 3) * image->density,
                         luaL_checknumber(L, 4) * image->density};
    double scale = luaL_checknumber(L, 5) * image->density;
    double smallest = luaL_checknumber(L, 6) * image->density;
    for (size_t at = 0; at + sizeof(wits_marker) <= size; at += sizeof(wits_marker)) {
        wits_marker marker;
        memcpy(&marker, packed + at, sizeof marker);
        marker.x = (float)(origin.x + marker.x * scale);
        marker.y = (float)(origin.y + marker.y * scale);
        marker.radius = (float)wits_between(marker.radius * scale, smallest, INFINITY);
        draw_marker(image, &marker);
    }
    return 0;
}

int wits_open_markers(lua_State *L) {
    static const luaL_Reg functions[] = {{"draw", markers_draw}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
