/* wits.os.filter: passes text through another program, without waiting for it. Both ends are
 * nameless files, so neither side can block the other. */
#include <errno.h>
#include <fcntl.h>
#include <lauxlib.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lua/base/userdata.h"
#include "os/os.h"

#define FILTER "wits.filter"

extern char **environ;

typedef struct filter {
    FILE *input, *output;
    pid_t child;
} filter;

static int launch(filter *self, char **words) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(self->input), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(self->output), STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    int error = posix_spawnp(&self->child, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error) self->child = 0;
    return error;
}

static int filter_start(lua_State *L) {
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size);
    char *words[] = {(char *)luaL_checkstring(L, 2), (char *)luaL_checkstring(L, 3), NULL};
    filter *self = lua_newuserdatauv(L, sizeof *self, 0);
    *self = (filter){0};
    luaL_setmetatable(L, FILTER);
    self->input = tmpfile();
    self->output = tmpfile();
    if (!self->input || !self->output || fwrite(text, 1, size, self->input) < size ||
        fseek(self->input, 0, SEEK_SET) != 0)
        return luaL_fileresult(L, 0, "a temporary file");
    errno = launch(self, words);
    return errno ? luaL_fileresult(L, 0, words[0]) : 1;
}

static int filter_poll(lua_State *L) {
    filter *self = luaL_checkudata(L, 1, FILTER);
    luaL_argcheck(L, self->child, 1, "it has ended");
    int status = -1;
    if (waitpid(self->child, &status, WNOHANG) == 0) return 0;
    self->child = 0;
    lua_pushboolean(L, status == 0 && fseek(self->output, 0, SEEK_SET) == 0);
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    for (size_t count = BUFSIZ; count == BUFSIZ; luaL_addsize(&text, count))
        count = fread(luaL_prepbuffsize(&text, BUFSIZ), 1, BUFSIZ, self->output);
    luaL_pushresult(&text);
    return 2;
}

static int filter_close(lua_State *L) {
    filter *self = luaL_checkudata(L, 1, FILTER);
    if (self->child && kill(self->child, SIGKILL) == 0) waitpid(self->child, NULL, 0);
    if (self->input) (void)fclose(self->input);
    if (self->output) (void)fclose(self->output);
    *self = (filter){0};
    return 0;
}

int wits_open_filter(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"poll", filter_poll}, {"close", filter_close}, {"__gc", filter_close}, {NULL, NULL}};
    static const luaL_Reg functions[] = {{"start", filter_start}, {NULL, NULL}};
    wits_define_type(L, FILTER, methods);
    luaL_newlib(L, functions);
    return 1;
}
