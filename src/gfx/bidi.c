/* wits.gfx.bidi: splits a line into runs of one direction and one script, which is what a
 * font can shape in one go. FriBidi orders them, and HarfBuzz knows each character's script. */
#include <fribidi.h>
#include <hb.h>

#include "gfx/gfx.h"

#define LONGEST_LINE (1 << 20) /* bytes */

/* Each array has an entry for each character. */
typedef struct line {
    int length;
    FriBidiChar *characters;
    FriBidiLevel *levels;   /* odd from right to left */
    FriBidiStrIndex *order; /* the characters' indices, from the left of the screen */
    hb_script_t *scripts;
} line;

static void *push_array(lua_State *L, size_t count, size_t size) {
    return lua_newuserdatauv(L, count * size, 0);
}

/* Not fribidi_log2vis, which would move accents about. That is for the font to do. */
static void find_order(lua_State *L, line *self, FriBidiParType base) {
    int length = self->length;
    FriBidiCharType *types = push_array(L, (size_t)length, sizeof *types);
    FriBidiBracketType *brackets = push_array(L, (size_t)length, sizeof *brackets);
    fribidi_get_bidi_types(self->characters, length, types);
    fribidi_get_bracket_types(self->characters, length, types, brackets);
    for (int i = 0; i < length; i++) self->order[i] = i;
    if (!fribidi_get_par_embedding_levels_ex(types, brackets, length, &base, self->levels) ||
        !fribidi_reorder_line(0, types, length, 0, base, self->levels, NULL, self->order))
        luaL_error(L, "not enough memory");
}

/* Spaces, signs and accents belong to no script, and stay with the letter before them. */
static void find_scripts(line *self) {
    hb_script_t present = HB_SCRIPT_LATIN;
    for (int i = 0; i < self->length; i++) {
        hb_script_t own = hb_unicode_script(hb_unicode_funcs_get_default(), self->characters[i]);
        if (own != HB_SCRIPT_COMMON && own != HB_SCRIPT_INHERITED) present = own;
        self->scripts[i] = present;
    }
}

/* Whether the character at a position on the screen is in the same run as the one to its left. */
static bool continues_run(const line *self, int position) {
    int left = self->order[position - 1], right = self->order[position];
    return self->levels[left] == self->levels[right] &&
           self->scripts[left] == self->scripts[right] &&
           right - left == (FRIBIDI_LEVEL_IS_RTL(self->levels[left]) ? -1 : 1);
}

static void push_run(lua_State *L, const line *self, int left, int right) {
    bool backwards = FRIBIDI_LEVEL_IS_RTL(self->levels[left]);
    char script[4];
    hb_tag_to_string(hb_script_to_iso15924_tag(self->scripts[left]), script);
    lua_createtable(L, 0, 4);
    lua_pushinteger(L, (backwards ? right : left) + 1);
    lua_setfield(L, -2, "first");
    lua_pushinteger(L, (backwards ? left : right) + 1);
    lua_setfield(L, -2, "last");
    lua_pushboolean(L, backwards);
    lua_setfield(L, -2, "right_to_left");
    lua_pushlstring(L, script, sizeof script);
    lua_setfield(L, -2, "script");
}

static int bidi_runs(lua_State *L) {
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size);
    luaL_argcheck(L, size <= LONGEST_LINE, 1, "the line is too long");
    FriBidiParType base = lua_toboolean(L, 2) ? FRIBIDI_PAR_LTR : FRIBIDI_PAR_WLTR;
    line self;
    self.characters = push_array(L, size + 1, sizeof *self.characters);
    self.levels = push_array(L, size, sizeof *self.levels);
    self.order = push_array(L, size, sizeof *self.order);
    self.scripts = push_array(L, size, sizeof *self.scripts);
    self.length =
        fribidi_charset_to_unicode(FRIBIDI_CHAR_SET_UTF8, text, (int)size, self.characters);
    find_order(L, &self, base);
    find_scripts(&self);

    lua_newtable(L);
    for (int start = 0, end = 1, count = 0; end <= self.length; end++) {
        if (end < self.length && continues_run(&self, end)) continue;
        push_run(L, &self, self.order[start], self.order[end - 1]);
        lua_rawseti(L, -2, ++count);
        start = end;
    }
    return 1;
}

int wits_open_bidi(lua_State *L) {
    static const luaL_Reg functions[] = {{"runs", bidi_runs}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
