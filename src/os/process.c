/* wits.os.process: child processes, each joined to its parent by a socket. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl*) */
#include <errno.h>
#include <fcntl.h>
#include <lauxlib.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lua/base/userdata.h"
#include "os/os.h"

#define LINK "wits.link"

enum { PARENT_SOCKET = 3, MOST_LINKS = 256 };

typedef struct link_end {
    int socket;
    pid_t child; /* 0 at the child's end */
} link_end;

static link_end *push_link(lua_State *L) {
    link_end *link = lua_newuserdatauv(L, sizeof *link, 0);
    *link = (link_end){.socket = -1};
    luaL_setmetatable(L, LINK);
    return link;
}

static int start_child(link_end *link, char **words, bool quiet) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return errno;
    link->socket = ends[0];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], PARENT_SOCKET);
    if (quiet) posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    int error = posix_spawn(&link->child, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    return error;
}

static int process_spawn(lua_State *L) {
    bool quiet = lua_toboolean(L, 1);
    char *words[] = {(char *)luaL_checkstring(L, 2), (char *)luaL_checkstring(L, 3), NULL};
    errno = start_child(push_link(L), words, quiet);
    return errno ? luaL_fileresult(L, 0, words[0]) : 1;
}

static int process_parent(lua_State *L) {
    int type;
    socklen_t size = sizeof type;
    if (getsockopt(PARENT_SOCKET, SOL_SOCKET, SO_TYPE, &type, &size) != 0) return 0;
    fcntl(PARENT_SOCKET, F_SETFD, FD_CLOEXEC);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    push_link(L)->socket = PARENT_SOCKET;
    return 1;
}

static int process_ready(lua_State *L) {
    struct pollfd sockets[MOST_LINKS];
    lua_Integer count = luaL_len(L, 1);
    luaL_argcheck(L, count <= MOST_LINKS, 1, "too many links");
    for (int i = 0; i < count; i++) {
        lua_geti(L, 1, i + 1);
        const link_end *link = luaL_checkudata(L, -1, LINK);
        sockets[i] = (struct pollfd){.fd = link->socket, .events = POLLIN};
        lua_pop(L, 1);
    }
    if (poll(sockets, (nfds_t)count, (int)(luaL_checknumber(L, 2) * 1000)) <= 0) return 0;
    int first = 0;
    while (first < count && !sockets[first].revents) first++;
    lua_pushinteger(L, first + 1);
    return 1;
}

static int process_cores(lua_State *L) {
    cpu_set_t allowed;
    bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    lua_pushinteger(L, known ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN));
    return 1;
}

static int process_has_room(lua_State *L) {
    size_t size = (size_t)luaL_checkinteger(L, 1);
    void *probe = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (probe != MAP_FAILED) munmap(probe, size);
    lua_pushboolean(L, probe != MAP_FAILED);
    return 1;
}

static int process_is_terminal(lua_State *L) {
    const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
    lua_pushboolean(L, stream->closef && isatty(fileno(stream->f)));
    return 1;
}

/* A stream remembers that a write failed, but not why. Writing once more finds that out. */
static int process_flush(lua_State *L) {
    const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
    luaL_argcheck(L, stream->closef, 1, "the file is closed");
    if (fflush(stream->f) != 0) return luaL_fileresult(L, false, NULL);
    bool has_failed = ferror(stream->f);
    if (has_failed && fputc('\n', stream->f) != EOF && fflush(stream->f) == 0) errno = EIO;
    return luaL_fileresult(L, !has_failed, NULL);
}

/* A link that has broken says so at the next `receive`. */
static int link_send(lua_State *L) {
    const link_end *link = luaL_checkudata(L, 1, LINK);
    size_t left;
    const char *bytes = luaL_checklstring(L, 2, &left);
    for (ssize_t sent; left > 0; bytes += sent, left -= (size_t)sent)
        if ((sent = send(link->socket, bytes, left, MSG_NOSIGNAL)) < 0) break;
    return 0;
}

static int link_receive(lua_State *L) {
    const link_end *link = luaL_checkudata(L, 1, LINK);
    size_t size = (size_t)luaL_checkinteger(L, 2);
    luaL_Buffer buffer;
    char *bytes = luaL_buffinitsize(L, &buffer, size);
    for (size_t filled = 0; filled < size;) {
        ssize_t received = recv(link->socket, bytes + filled, size - filled, 0);
        if (received <= 0) return 0;
        filled += (size_t)received;
    }
    luaL_pushresultsize(&buffer, size);
    return 1;
}

static int link_close(lua_State *L) {
    link_end *link = luaL_checkudata(L, 1, LINK);
    link_end was = *link;
    *link = (link_end){.socket = -1};
    if (was.child) kill(was.child, SIGKILL);
    if (was.socket >= 0) close(was.socket);
    int status;
    if (!was.child || waitpid(was.child, &status, 0) < 0) return 0;
    if (WIFSIGNALED(status)) lua_pushstring(L, strsignal(WTERMSIG(status)));
    else lua_pushfstring(L, "exit status %d", WEXITSTATUS(status));
    return 1;
}

int wits_open_process(lua_State *L) {
    static const luaL_Reg methods[] = {{"send", link_send},
                                       {"receive", link_receive},
                                       {"close", link_close},
                                       {"__gc", link_close},
                                       {NULL, NULL}};
    static const luaL_Reg functions[] = {{"spawn", process_spawn},
                                         {"parent", process_parent},
                                         {"ready", process_ready},
                                         {"cores", process_cores},
                                         {"is_terminal", process_is_terminal},
                                         {"flush", process_flush},
                                         {"has_room", process_has_room},
                                         {NULL, NULL}};
    wits_define_type(L, LINK, methods);
    luaL_newlib(L, functions);
    return 1;
}
