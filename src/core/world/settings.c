#include "core/world/settings.h"

#include "core/motion/motion.h"

static bool check(const wits_setting *setting, double value, wits_error *error) {
    if (!setting->range || wits_in_range(value, setting->range)) return true;
    wits_fail_value(error, setting->name, setting->range->description, value);
    error->member = setting->member;
    return false;
}

double wits_setting_get(const wits_setting *setting, const void *object) {
    const void *member = (const char *)object + setting->offset;
    switch (setting->type) {
    case WITS_SETTING_BOOLEAN: return *(const bool *)member;
    case WITS_SETTING_COLOR: return *(const uint32_t *)member;
    case WITS_SETTING_AVOIDANCE: return (int)*(const wits_avoidance *)member;
    case WITS_SETTING_COSTS: return *(const wits_costs *)member;
    default: return *(const float *)member;
    }
}

bool wits_setting_set(const wits_setting *setting, void *object, double value, wits_error *error) {
    if (!check(setting, value, error)) return false;
    void *member = (char *)object + setting->offset;
    switch (setting->type) {
    case WITS_SETTING_NUMBER: *(float *)member = (float)value; break;
    case WITS_SETTING_BOOLEAN: *(bool *)member = value != 0; break;
    case WITS_SETTING_COLOR: *(uint32_t *)member = (uint32_t)value; break;
    case WITS_SETTING_AVOIDANCE: *(wits_avoidance *)member = (wits_avoidance)value; break;
    case WITS_SETTING_COSTS: *(wits_costs *)member = (wits_costs)value; break;
    }
    return true;
}

bool wits_setting_check(const wits_setting *setting, const void *object, wits_error *error) {
    return check(setting, wits_setting_get(setting, object), error);
}
