#include "core/brain/kinds.h"

#include <math.h>

const char *const WITS_PARAMETER_TYPES[] = {
    "none",         "tag",     "terrain",    "name",   "filter",   "script", "sense",
    "resource",     "facts",   "fact_names", "number", "distance", "angle",  "seconds",
    "most_seconds", "operand", "operands",   "child",  "children"};

#define IN_SENSE(field) .offset = offsetof(wits_sense, field)
#define IN_NODE(field) .offset = offsetof(wits_node, field)
#define NOT_NEGATIVE .most = INFINITY, .wanted = "a number that is not negative"
#define FRACTION .most = 1, .wanted = "a number from 0 to 1"
#define OR_ZERO NOT_NEGATIVE, .optional = true
#define OR_UNLIMITED NOT_NEGATIVE, .optional = true, .fallback = INFINITY

/* clang-format off */
#define TAG      {"tag", WITS_PARAMETER_TAG, IN_SENSE(tag), .optional = true}
#define TERRAIN  {"name", WITS_PARAMETER_TERRAIN, IN_SENSE(tag)}
#define FILTER   {"filter", WITS_PARAMETER_FILTER, IN_SENSE(script), .optional = true}
#define RANGE    {"range", WITS_PARAMETER_DISTANCE, IN_SENSE(first), OR_UNLIMITED}
#define FOV      {"fov", WITS_PARAMETER_ANGLE, IN_SENSE(second), OR_UNLIMITED}
#define SECONDS  {"seconds", WITS_PARAMETER_SECONDS, IN_SENSE(first), NOT_NEGATIVE}
#define MOST     {"most", WITS_PARAMETER_MOST_SECONDS, IN_SENSE(second), OR_ZERO}
#define LEVEL    {"level", WITS_PARAMETER_NUMBER, IN_SENSE(first), FRACTION, .optional = true, .fallback = 1}
#define TEST     {"script", WITS_PARAMETER_SCRIPT, IN_SENSE(script)}
#define OPERAND  {"operand", .type = WITS_PARAMETER_OPERAND}
#define OPERANDS {"operands", .type = WITS_PARAMETER_OPERANDS}

const wits_kind WITS_SENSE_KINDS[] = {
    [WITS_SENSE_NEAR]     = {"near",     {TAG, RANGE, FILTER},      .can_sleep = true, .finds = true},
    [WITS_SENSE_SEES]     = {"sees",     {TAG, RANGE, FOV, FILTER}, .can_sleep = true, .finds = true},
    [WITS_SENSE_TOUCHING] = {"touching", {TAG, FILTER},             .can_sleep = true, .finds = true},
    [WITS_SENSE_ARRIVED]  = {"arrived",                             .can_sleep = true},
    [WITS_SENSE_BLOCKED]  = {"blocked",                             .can_sleep = true},
    [WITS_SENSE_AWARE]    = {"aware",    {LEVEL, FILTER},           .can_sleep = true},
    [WITS_SENSE_AFTER]    = {"after",    {SECONDS, MOST},           .can_sleep = true},
    [WITS_SENSE_HELD]     = {"held",     {OPERAND, SECONDS},        .can_sleep = true},
    [WITS_SENSE_NO]       = {"no",       {OPERAND},                 .can_sleep = true},
    [WITS_SENSE_ANY]      = {"any",      {OPERANDS},                .can_sleep = true},
    [WITS_SENSE_ALL]      = {"all",      {OPERANDS},                .can_sleep = true},
    [WITS_SENSE_CUSTOM]   = {"function", {TEST},                    .can_sleep = false},
    [WITS_SENSE_ON_TERRAIN] = {"on_terrain", {TERRAIN},             .can_sleep = true},
};

#define NUMBER(name) {name, WITS_PARAMETER_NUMBER, IN_NODE(amount), NOT_NEGATIVE}
#define DURATION     {"seconds", WITS_PARAMETER_SECONDS, IN_NODE(amount), NOT_NEGATIVE}
#define SENSE        {"sense", WITS_PARAMETER_SENSE, IN_NODE(sense)}
#define NAME         {"name", WITS_PARAMETER_NAME, IN_NODE(name), .optional = true}
#define SCRIPT       {"script", WITS_PARAMETER_SCRIPT, IN_NODE(script)}
#define RESOURCE     {"what", WITS_PARAMETER_RESOURCE, IN_NODE(script)}
#define FACTS(field) {#field, WITS_PARAMETER_FACTS, IN_NODE(field)}
#define FACT_NAMES   {"names", WITS_PARAMETER_FACT_NAMES, IN_NODE(fact_names)}
#define CHILD        {"child", .type = WITS_PARAMETER_CHILD}
#define CHILDREN     {"children", .type = WITS_PARAMETER_CHILDREN}

const wits_kind WITS_NODE_KINDS[] = {
    [WITS_NODE_SEQUENCE]  = {"sequence",  .parameters = {CHILDREN}},
    [WITS_NODE_SELECTOR]  = {"selector",  .parameters = {CHILDREN}},
    [WITS_NODE_PRIORITY]  = {"priority",  .parameters = {CHILDREN}},
    [WITS_NODE_PARALLEL]  = {"parallel",  .parameters = {CHILDREN}},
    [WITS_NODE_RANDOM]    = {"random",    .parameters = {CHILDREN}},
    [WITS_NODE_UTILITY]   = {"utility",   .parameters = {CHILDREN, NUMBER("inertia")}},
    [WITS_NODE_OPTION]    = {"option",    .parameters = {NUMBER("score"), CHILD}},
    [WITS_NODE_PLAN]      = {"plan",      .parameters = {CHILDREN, FACTS(needs), SCRIPT, FACT_NAMES}},
    [WITS_NODE_STEP]      = {"step",      .parameters = {FACTS(needs), FACTS(gives), NUMBER("cost"), CHILD}},
    [WITS_NODE_INVERT]    = {"invert",    .parameters = {CHILD}},
    [WITS_NODE_LOOP]      = {"loop",      .parameters = {NUMBER("times"), CHILD}},
    [WITS_NODE_TIMEOUT]   = {"timeout",   .parameters = {DURATION, CHILD}},
    [WITS_NODE_COOLDOWN]  = {"cooldown",  .parameters = {DURATION, CHILD}},
    [WITS_NODE_DURING]    = {"during",    .parameters = {SENSE, CHILD}},
    [WITS_NODE_CLAIM]     = {"claim",     .parameters = {RESOURCE, NUMBER("capacity"), CHILD}},
    [WITS_NODE_CONDITION] = {"condition", .parameters = {SENSE}},
    [WITS_NODE_WAIT]      = {"wait",      .parameters = {DURATION}},
    [WITS_NODE_ACTION]    = {"action",    .parameters = {NAME, SCRIPT}},
};
/* clang-format on */

const int WITS_SENSE_KIND_COUNT = WITS_COUNT(WITS_SENSE_KINDS);
const int WITS_NODE_KIND_COUNT = WITS_COUNT(WITS_NODE_KINDS);
