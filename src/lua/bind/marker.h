/* How agents are packed for drawing: as an array of these, in a string. */
#ifndef WITS_BIND_MARKER_H
#define WITS_BIND_MARKER_H

#include <stdint.h>

typedef uint32_t wits_rgba; /* 0xRRGGBBAA */

/* A disc with an arrowhead that shows its heading. */
typedef struct wits_marker {
    float x, y, radius;
    float ahead_x, ahead_y; /* of any length; zero for no arrowhead */
    wits_rgba color;
} wits_marker;

#endif
