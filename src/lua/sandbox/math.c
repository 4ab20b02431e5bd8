/* The functions of `math` whose last bit would depend on the platform. */
#include <lauxlib.h>
#include <math.h>

#include "core/base/elementary.h"
#include "lua/sandbox/sandbox.h"

static int push(lua_State *L, double result) {
    lua_pushnumber(L, result);
    return 1;
}

static int math_sin(lua_State *L) {
    return push(L, wits_sin(luaL_checknumber(L, 1)));
}

static int math_cos(lua_State *L) {
    return push(L, wits_cos(luaL_checknumber(L, 1)));
}

static int math_tan(lua_State *L) {
    return push(L, wits_tan(luaL_checknumber(L, 1)));
}

static int math_asin(lua_State *L) {
    return push(L, wits_asin(luaL_checknumber(L, 1)));
}

static int math_acos(lua_State *L) {
    return push(L, wits_acos(luaL_checknumber(L, 1)));
}

static int math_atan(lua_State *L) {
    double y = luaL_checknumber(L, 1);
    return push(L, wits_atan2(y, luaL_optnumber(L, 2, 1)));
}

static int math_exp(lua_State *L) {
    return push(L, wits_exp(luaL_checknumber(L, 1)));
}

static int math_log(lua_State *L) {
    double x = luaL_checknumber(L, 1);
    if (lua_isnoneornil(L, 2)) return push(L, wits_log(x));
    double base = luaL_checknumber(L, 2);
    if (base == 2) return push(L, wits_log2(x));
    return push(L, base == 10 ? wits_log10(x) : wits_log(x) / wits_log(base));
}

/* The rest are not part of Lua 5.4, but most builds of it have them, so scripts use them. */

static int math_log10(lua_State *L) {
    return push(L, wits_log10(luaL_checknumber(L, 1)));
}

/* e^x - 1 for x of 0 or more. Kahan's correction restores the digits that cancel near 0. */
static double exp_less_one(double x) {
    double power = wits_exp(x);
    if (x > 1) return power - 1;
    return power == 1 ? x : (power - 1) * (x / wits_log(power));
}

static int math_sinh(lua_State *L) {
    double x = luaL_checknumber(L, 1);
    return push(L, copysign(exp_less_one(fabs(x)) * (1 + wits_exp(-fabs(x))) / 2, x));
}

static int math_cosh(lua_State *L) {
    double power = wits_exp(fabs(luaL_checknumber(L, 1)));
    return push(L, (power + 1 / power) / 2);
}

static int math_tanh(lua_State *L) {
    double x = luaL_checknumber(L, 1), growth = exp_less_one(2 * fabs(x));
    return push(L, copysign(isinf(growth) ? 1 : growth / (growth + 2), x));
}

const luaL_Reg wits_sandbox_math[] = {
    {"sin", math_sin},     {"cos", math_cos},   {"tan", math_tan},   {"asin", math_asin},
    {"acos", math_acos},   {"atan", math_atan}, {"exp", math_exp},   {"log", math_log},
    {"log10", math_log10}, {"sinh", math_sinh}, {"cosh", math_cosh}, {"tanh", math_tanh},
    {NULL, NULL},
};
