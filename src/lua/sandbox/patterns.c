/* Lua's pattern matcher can backtrack for years, and no hook reaches it. So a search that might be
 * long is first made here as a dry run, which the watch can stop. That gives no result: if it
 * ends, so will the standard function, which then gives the results and any errors. */
#include "lua/sandbox/sandbox.h"
#include "lua/sandbox/watch.h"

#include <ctype.h>
#include <lauxlib.h>
#include <string.h>

enum { MOST_CAPTURES = 32, DEEPEST_CHOICE = 220 }; /* Lua refuses a pattern before these */
static const double HARMLESS_STEPS = 2e7;

typedef const unsigned char *cursor;

typedef struct matcher {
    lua_State *L;
    const wits_watch *watch;
    cursor text, text_end, pattern_end; /* both end in a zero byte, as Lua's strings do */
    struct {
        cursor start, end; /* no end while it is open */
    } captures[MOST_CAPTURES];
    int capture_count, depth;
} matcher;

static bool in_class(int byte, int letter) {
    static const char LETTERS[] = "acdglpsuwx";
    static int (*const TESTS[])(int) = {isalpha, iscntrl, isdigit, isgraph, islower,
                                        ispunct, isspace, isupper, isalnum, isxdigit};
    const char *known = letter ? strchr(LETTERS, tolower(letter)) : NULL;
    if (!known) return tolower(letter) == 'z' ? (byte == 0) == (letter == 'z') : byte == letter;
    return (TESTS[known - LETTERS](byte) != 0) == (islower(letter) != 0);
}

/* Whether the one-byte pattern item [item, end) accepts `byte`. */
static bool accepts(cursor item, cursor end, int byte) {
    if (*item == '%') return in_class(byte, item[1]);
    if (*item != '[') return *item == '.' || *item == byte;
    bool is_negated = item[1] == '^';
    bool is_listed = false;
    for (cursor at = item + 1 + is_negated; at < end - 1 && !is_listed;) {
        bool is_range = *at != '%' && at[1] == '-' && at + 2 < end - 1;
        if (is_range) is_listed = at[0] <= byte && byte <= at[2];
        else is_listed = *at == '%' ? in_class(byte, at[1]) : *at == byte;
        at += is_range ? 3 : 1 + (*at == '%');
    }
    return is_listed != is_negated;
}

/* NULL if the item is malformed. */
static cursor end_of_item(const matcher *self, cursor item) {
    cursor at = item;
    if (*item == '[') at += 1 + (item[1] == '^');
    do at += 1 + (*at == '%');
    while (*item == '[' && at < self->pattern_end && *at != ']');
    at += *item == '[';
    return at <= self->pattern_end ? at : NULL;
}

/* These three give where the text goes on, or NULL if it does not fit. */
static cursor skip_balanced(const matcher *self, cursor at, int open, int close) {
    if (at == self->text_end || *at != open) return NULL;
    for (size_t depth = 1; ++at < self->text_end;) {
        if (*at == close && --depth == 0) return at + 1;
        if (*at != close && *at == open) depth++;
    }
    return NULL;
}

static cursor skip_frontier(const matcher *self, cursor at, cursor set, cursor end) {
    return !accepts(set, end, at == self->text ? 0 : at[-1]) && accepts(set, end, *at) ? at : NULL;
}

static cursor skip_back_reference(const matcher *self, cursor at, int capture) {
    if (capture < 0 || capture >= self->capture_count || !self->captures[capture].end) return NULL;
    size_t length = (size_t)(self->captures[capture].end - self->captures[capture].start);
    bool fits = length <= (size_t)(self->text_end - at);
    return fits && memcmp(self->captures[capture].start, at, length) == 0 ? at + length : NULL;
}

/* DEEPEST_CHOICE bounds the recursion. */
static cursor match(matcher *self, cursor at, cursor pattern);

static cursor match_capture(matcher *self, cursor at, cursor pattern) {
    int index = self->capture_count;
    if (*pattern == '(') {
        if (index == MOST_CAPTURES) return self->text_end;
        bool is_position = pattern[1] == ')'; /* which no text repeats */
        self->captures[index].start = is_position ? NULL : at;
        self->captures[index].end = NULL;
        self->capture_count++;
        cursor end = match(self, at, pattern + 1 + is_position);
        self->capture_count = index;
        return end;
    }
    do index--;
    while (index >= 0 && (self->captures[index].end || !self->captures[index].start));
    if (index < 0) return self->text_end;
    self->captures[index].end = at;
    cursor end = match(self, at, pattern + 1);
    self->captures[index].end = NULL;
    return end;
}

/* Tries the rest of the pattern after each number of repeats, in the order that Lua does. */
static cursor match_repeats(matcher *self, cursor at, cursor item, cursor mark) {
    cursor most = *mark == '?' && at < self->text_end ? at + 1 : self->text_end;
    cursor stop = at;
    if (*mark == '-') {
        for (;; stop++) {
            cursor end = match(self, stop, mark + 1);
            if (end || stop == most || !accepts(item, mark, *stop)) return end;
        }
    }
    while (stop < most && accepts(item, mark, *stop)) stop++;
    for (ptrdiff_t count = stop - at; count >= (*mark == '+'); count--) {
        cursor end = match(self, at + count, mark + 1);
        if (end) return end;
    }
    return NULL;
}

/* Takes one item that leaves no choice. Gives the rest of the pattern; NULL if it is malformed. */
static cursor skip_escape(const matcher *self, cursor *at, cursor pattern) {
    if (pattern[1] == 'b') {
        if (self->pattern_end - pattern < 4) return NULL;
        *at = skip_balanced(self, *at, pattern[2], pattern[3]);
        return pattern + 4;
    }
    if (pattern[1] == 'f') {
        cursor end = pattern[2] == '[' ? end_of_item(self, pattern + 2) : NULL;
        if (end) *at = skip_frontier(self, *at, pattern + 2, end);
        return end;
    }
    *at = skip_back_reference(self, *at, pattern[1] - '1');
    return pattern + 2;
}

/* Where Lua would raise an error, this claims the whole text, which ends the dry run. */
static cursor advance(matcher *self, cursor at, cursor pattern) {
    while (at && pattern && pattern < self->pattern_end) {
        if (*pattern == '(' || *pattern == ')') return match_capture(self, at, pattern);
        if (*pattern == '$' && pattern + 1 == self->pattern_end)
            return at == self->text_end ? at : NULL;
        if (*pattern == '%' && pattern[1] && strchr("bf0123456789", pattern[1])) {
            pattern = skip_escape(self, &at, pattern);
            continue;
        }
        cursor mark = end_of_item(self, pattern);
        if (!mark) return self->text_end;
        bool fits = at < self->text_end && accepts(pattern, mark, *at);
        bool is_optional = *mark == '*' || *mark == '-' || *mark == '?';
        if (fits && (is_optional || *mark == '+')) return match_repeats(self, at, pattern, mark);
        if (!is_optional) at = fits ? at + 1 : NULL;
        pattern = mark + is_optional;
    }
    return pattern ? at : self->text_end;
}

/* Where a match of `pattern` that starts at `at` ends, or NULL. */
static cursor match(matcher *self, cursor at, cursor pattern) {
    if (wits_watch_alarmed(self->watch)) wits_watch_check(self->L);
    if (self->depth == DEEPEST_CHOICE) return self->text_end;
    self->depth++;
    cursor end = advance(self, at, pattern);
    self->depth--;
    return end;
}

static double most_steps(size_t text_length, cursor pattern, size_t pattern_length) {
    double choices = (double)text_length + 1;
    double steps = choices * (double)pattern_length;
    for (cursor at = pattern; at < pattern + pattern_length; at++) {
        bool scans = *at == '%' && (at[1] == 'b' || isdigit(at[1]));
        if (scans || *at == '*' || *at == '+' || *at == '-') steps *= choices;
        if (*at == '?') steps *= 2;
    }
    return steps;
}

/* Looks for up to `wanted` matches, from Lua's position `start`. */
static int dry_run(lua_State *L, lua_Integer start, lua_Integer wanted, bool can_anchor) {
    size_t length = 0;
    size_t pattern_length = 0;
    cursor text = (cursor)luaL_checklstring(L, 1, &length);
    cursor pattern = (cursor)luaL_checklstring(L, 2, &pattern_length);
    const wits_watch *watch = wits_watch_here();
    if (!wits_watch_timing(watch) || most_steps(length, pattern, pattern_length) < HARMLESS_STEPS)
        return wits_sandbox_standard(L);

    matcher self = {.L = L, .watch = watch, .text = text, .text_end = text + length};
    self.pattern_end = pattern + pattern_length;
    bool is_anchored = can_anchor && *pattern == '^';
    if (start < 0) start += (lua_Integer)length + 1;
    cursor last_end = NULL;
    for (size_t offset = start > 0 ? (size_t)start - 1 : 0; offset <= length && wanted > 0;) {
        cursor end = match(&self, text + offset, pattern + is_anchored);
        bool is_new = end && end != last_end;
        offset = is_new ? (size_t)(end - text) : offset + 1;
        wanted = is_anchored ? 0 : wanted - is_new;
        if (is_new) last_end = end;
    }
    return wits_sandbox_standard(L);
}

/* A plain search can take the product of the two lengths. */
static int dry_run_plain(lua_State *L) {
    size_t length = 0;
    size_t wanted_length = 0;
    const char *text = luaL_checklstring(L, 1, &length);
    const char *wanted = luaL_checklstring(L, 2, &wanted_length);
    lua_Integer start = luaL_optinteger(L, 3, 1);
    if ((double)length * (double)wanted_length < HARMLESS_STEPS) return wits_sandbox_standard(L);
    const wits_watch *watch = wits_watch_here();
    if (start < 0) start += (lua_Integer)length + 1;
    for (size_t at = start > 0 ? (size_t)start - 1 : 0; at + wanted_length <= length; at++) {
        const char *next = memchr(text + at, *wanted, length - wanted_length - at + 1);
        if (!next || memcmp(next, wanted, wanted_length) == 0) break;
        if (wits_watch_alarmed(watch)) wits_watch_check(L);
        at = (size_t)(next - text);
    }
    return wits_sandbox_standard(L);
}

int wits_sandbox_find(lua_State *L) {
    return lua_toboolean(L, 4) ? dry_run_plain(L) : wits_sandbox_match(L);
}

int wits_sandbox_match(lua_State *L) {
    return dry_run(L, luaL_optinteger(L, 3, 1), 1, true);
}

int wits_sandbox_gmatch(lua_State *L) {
    return dry_run(L, luaL_optinteger(L, 3, 1), LUA_MAXINTEGER, false);
}

int wits_sandbox_gsub(lua_State *L) {
    return dry_run(L, 1, luaL_optinteger(L, 4, LUA_MAXINTEGER), true);
}
