#include "os/link.h"

#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "lua/base/userdata.h"
#include "os/platform.h"

#define LINK "wits.link"

/* A worker's ends of its pipes, which leave it the standard streams. */
enum { WORKER_READS = 3, WORKER_WRITES = 4, STREAMS };
enum { READ_SIZE = 1 << 16 };

typedef struct link_end {
    uv_process_t child;
    uv_pipe_t reader, writer;
    int open_handles; /* libuv uses this memory until it has closed them all */
    bool has_child, is_running, has_read_all;
    int exit_status, exit_signal;
    char *inbox; /* what has been read, and not yet received */
    size_t size, capacity;
} link_end;

typedef struct message {
    uv_write_t request;
    bool is_last;
    char bytes[];
} message;

static void turn_loop(uv_run_mode mode) {
    wits_ignore_closed_pipes(true);
    uv_run(uv_default_loop(), mode);
    wits_ignore_closed_pipes(false);
}

static int push_failure(lua_State *L, const char *program, int error) {
    luaL_pushfail(L);
    lua_pushfstring(L, "%s: %s", program, uv_strerror(error));
    return 2;
}

/* Closing ---------------------------------------------------------------------------------------*/

static void on_close(uv_handle_t *handle) {
    link_end *link = handle->data;
    link->open_handles--;
}

static void close_handle(void *handle) {
    if (!uv_is_closing(handle)) uv_close(handle, on_close);
}

static void on_child_exit(uv_process_t *child, int64_t status, int signal) {
    link_end *link = child->data;
    link->is_running = false;
    link->exit_status = (int)status;
    link->exit_signal = signal;
    close_handle(child);
}

static int link_close(lua_State *L) {
    link_end *link = luaL_checkudata(L, 1, LINK);
    if (link->open_handles == 0) return 0;
    if (link->is_running) uv_process_kill(&link->child, SIGKILL);
    close_handle(&link->reader);
    close_handle(&link->writer);
    while (link->open_handles > 0) turn_loop(UV_RUN_ONCE);
    link_end was = *link;
    *link = (link_end){.has_read_all = true};
    free(was.inbox);
    if (!was.has_child) return 0;
    if (was.exit_signal) lua_pushstring(L, wits_signal_name(was.exit_signal));
    else lua_pushfstring(L, "exit status %d", was.exit_status);
    return 1;
}

/* Reading ---------------------------------------------------------------------------------------*/

static void make_room(uv_handle_t *reader, size_t suggested, uv_buf_t *room) {
    (void)suggested;
    link_end *link = reader->data;
    if (link->capacity - link->size < READ_SIZE) {
        size_t capacity = 2 * link->size + READ_SIZE;
        char *inbox = realloc(link->inbox, capacity);
        if (!inbox) return; /* `on_read` then gets an error */
        link->inbox = inbox;
        link->capacity = capacity;
    }
    *room = uv_buf_init(link->inbox + link->size, READ_SIZE);
}

static void on_read(uv_stream_t *reader, ssize_t count, const uv_buf_t *room) {
    (void)room;
    link_end *link = reader->data;
    if (count >= 0) {
        link->size += (size_t)count;
    } else {
        link->has_read_all = true;
        uv_read_stop(reader);
    }
}

static void start_reading(link_end *link) {
    link->has_read_all = uv_read_start((uv_stream_t *)&link->reader, make_room, on_read) != 0;
}

static int link_receive(lua_State *L) {
    link_end *link = luaL_checkudata(L, 1, LINK);
    size_t size = (size_t)luaL_checkinteger(L, 2);
    while (link->size < size && !link->has_read_all) turn_loop(UV_RUN_ONCE);
    if (link->size < size) return 0;
    lua_pushlstring(L, link->inbox, size);
    link->size -= size;
    if (link->size > 0) memmove(link->inbox, link->inbox + size, link->size);
    return 1;
}

static int link_poll(lua_State *L) {
    const link_end *link = luaL_checkudata(L, 1, LINK);
    turn_loop(UV_RUN_NOWAIT);
    if (link->is_running || !link->has_read_all) return 0;
    lua_pushboolean(L, link->exit_status == 0 && link->exit_signal == 0);
    lua_pushlstring(L, link->inbox, link->size);
    return 2;
}

static lua_Integer first_ready(lua_State *L) {
    for (lua_Integer position = 1; lua_rawgeti(L, 1, position) != LUA_TNIL; position++) {
        const link_end *link = luaL_checkudata(L, -1, LINK);
        lua_pop(L, 1);
        if (link->size > 0 || link->has_read_all) return position;
    }
    lua_pop(L, 1);
    return 0;
}

/* Without this the loop would go on to wait for the pipes, after a timer that was due at once. */
static void on_timeout(uv_timer_t *timer) {
    uv_stop(timer->loop);
}

int wits_link_ready(lua_State *L) {
    static uv_timer_t timer;
    luaL_checktype(L, 1, LUA_TTABLE);
    uint64_t milliseconds = (uint64_t)(luaL_checknumber(L, 2) * 1000);
    lua_Integer position = first_ready(L);
    if (!timer.loop) uv_timer_init(uv_default_loop(), &timer);
    uv_update_time(timer.loop);
    uv_timer_start(&timer, on_timeout, milliseconds, 0);
    while (!position && uv_is_active((uv_handle_t *)&timer)) {
        turn_loop(UV_RUN_ONCE);
        position = first_ready(L);
    }
    uv_timer_stop(&timer);
    lua_pushinteger(L, position);
    return position ? 1 : 0;
}

/* Writing ---------------------------------------------------------------------------------------*/

static void on_written(uv_write_t *request, int error) {
    (void)error; /* a link that has broken says so at the next `receive` */
    message *sent = (message *)request;
    if (sent->is_last) close_handle(request->handle);
    free(sent);
}

static void send_string(lua_State *L, link_end *link, int index, bool is_last) {
    size_t size;
    const char *bytes = luaL_checklstring(L, index, &size);
    if (link->open_handles == 0) return;
    message *sent = malloc(sizeof *sent + size);
    if (!sent) {
        luaL_error(L, "not enough memory");
        return;
    }
    sent->is_last = is_last;
    uv_buf_t all = uv_buf_init(memcpy(sent->bytes, bytes, size), (unsigned)size);
    wits_ignore_closed_pipes(true);
    if (uv_write(&sent->request, (uv_stream_t *)&link->writer, &all, 1, on_written)) free(sent);
    wits_ignore_closed_pipes(false);
}

static int link_send(lua_State *L) {
    send_string(L, luaL_checkudata(L, 1, LINK), 2, false);
    return 0;
}

/* Opening ---------------------------------------------------------------------------------------*/

static link_end *push_link(lua_State *L) {
    if (!uv_default_loop()) luaL_error(L, "too many files are open");
    link_end *link = memset(lua_newuserdatauv(L, sizeof *link, 0), 0, sizeof *link);
    luaL_setmetatable(L, LINK);
    uv_pipe_init(uv_default_loop(), &link->reader, false);
    uv_pipe_init(uv_default_loop(), &link->writer, false);
    link->child.data = link->reader.data = link->writer.data = link;
    link->open_handles = 2;
    return link;
}

static uv_stdio_container_t piped(uv_pipe_t *end, int childs_use) {
    return (uv_stdio_container_t){UV_CREATE_PIPE | childs_use, .data.stream = (uv_stream_t *)end};
}

static uv_stdio_container_t shared(int descriptor) {
    return (uv_stdio_container_t){UV_INHERIT_FD, .data.fd = descriptor};
}

/* The program and its argument are the second and third on the stack. Gives Lua's results. */
static int start_child(lua_State *L, link_end *link, uv_stdio_container_t streams[STREAMS]) {
    char *words[] = {(char *)luaL_checkstring(L, 2), (char *)luaL_checkstring(L, 3), NULL};
    uv_process_options_t options = {.file = words[0],
                                    .args = words,
                                    .stdio = streams,
                                    .stdio_count = STREAMS,
                                    .exit_cb = on_child_exit};
    int error = uv_spawn(uv_default_loop(), &link->child, &options);
    link->open_handles++;
    if (error) {
        close_handle(&link->child);
        return push_failure(L, words[0], error);
    }
    link->has_child = link->is_running = true;
    start_reading(link);
    return 1;
}

int wits_link_spawn(lua_State *L) {
    link_end *link = push_link(L);
    uv_stdio_container_t streams[STREAMS] = {shared(0), shared(1), shared(2)};
    if (lua_toboolean(L, 1)) streams[1].flags = UV_IGNORE;
    streams[WORKER_READS] = piped(&link->writer, UV_READABLE_PIPE);
    streams[WORKER_WRITES] = piped(&link->reader, UV_WRITABLE_PIPE);
    return start_child(L, link, streams);
}

int wits_link_filter(lua_State *L) {
    link_end *link = push_link(L);
    uv_stdio_container_t streams[STREAMS] = {piped(&link->writer, UV_READABLE_PIPE),
                                             piped(&link->reader, UV_WRITABLE_PIPE)};
    int results = start_child(L, link, streams);
    if (link->has_child) send_string(L, link, 1, true);
    return results;
}

int wits_link_parent(lua_State *L) {
    if (uv_guess_handle(WORKER_READS) != UV_NAMED_PIPE) return 0;
    if (uv_guess_handle(WORKER_WRITES) != UV_NAMED_PIPE) return 0;
    wits_keep_from_children(WORKER_READS);
    wits_keep_from_children(WORKER_WRITES);
    wits_end_with_parent();
    link_end *link = push_link(L);
    if (uv_pipe_open(&link->reader, WORKER_READS) || uv_pipe_open(&link->writer, WORKER_WRITES))
        return 0;
    start_reading(link);
    return 1;
}

void wits_link_define(lua_State *L) {
    static const luaL_Reg methods[] = {{"send", link_send},  {"receive", link_receive},
                                       {"poll", link_poll},  {"close", link_close},
                                       {"__gc", link_close}, {NULL, NULL}};
    wits_define_type(L, LINK, methods);
}
