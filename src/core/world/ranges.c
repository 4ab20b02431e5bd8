#include "core/world/ranges.h"

#include <float.h>

#include "core/base/pool.h"

const wits_range WITS_COORDINATE = {-WITS_FARTHEST, WITS_FARTHEST,
                                    "a number within 1000000 of zero"};
const wits_range WITS_FINITE = {-FLT_MAX, FLT_MAX, "a finite number"};
const wits_range WITS_SIZE = {0, WITS_FARTHEST, "a number from 0 to 1000000"};
const wits_range WITS_EXTENT = {0, INFINITY, "a number that is not negative"};
const wits_range WITS_DURATION = {0, DBL_MAX, "a finite number that is not negative"};
const wits_range WITS_FRACTION = {0, 1, "a number from 0 to 1"};
const wits_range WITS_TICK = {1e-6, 3600, "a number of seconds from 0.000001 to 3600"};
const wits_range WITS_THREADS = {1, WITS_MOST_THREADS, "a whole number from 1 to 64"};
