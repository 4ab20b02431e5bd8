/* Describes the members of a struct that users set by name, so that one table serves the checks,
 * the messages and both front ends. Every value travels as a double, which holds each exactly. */
#ifndef WITS_WORLD_SETTINGS_H
#define WITS_WORLD_SETTINGS_H

#include "core/base/error.h"
#include "core/world/ranges.h"

typedef enum wits_setting_type {
    WITS_SETTING_NUMBER, /* a float */
    WITS_SETTING_BOOLEAN,
    WITS_SETTING_COLOR,
    WITS_SETTING_AVOIDANCE,
    WITS_SETTING_COSTS /* the number of a cost table */
} wits_setting_type;

typedef struct wits_setting {
    const char *name;   /* in scripts */
    const char *member; /* in C descriptors */
    wits_setting_type type;
    size_t offset;
    const wits_range *range; /* NULL if every value of the type will do */
} wits_setting;

double wits_setting_get(const wits_setting *setting, const void *object);
/* Refuses a value that is out of range, and then leaves the object as it was. */
bool wits_setting_set(const wits_setting *setting, void *object, double value, wits_error *error);
/* The same check, of a member that was assigned directly. */
bool wits_setting_check(const wits_setting *setting, const void *object, wits_error *error);

#endif
