/* All that wits asks of the operating system to run a world: clocks, threads, locks, interrupts and
 * virtual memory. A port implements this header in one file, as os_posix.c and os_windows.c do. The
 * layer changes nothing in the process until it is asked to. */
#ifndef WITS_BASE_OS_H
#define WITS_BASE_OS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Room for the system's own types, so that no system header is needed here. */
typedef struct wits_thread {
    uint64_t opaque[2];
} wits_thread;

typedef struct wits_mutex {
    uint64_t opaque[8];
} wits_mutex;

typedef struct wits_condvar {
    uint64_t opaque[8];
} wits_condvar;

typedef struct wits_thread_key {
    uint64_t opaque;
} wits_thread_key;

/* Clocks serve profiles and time limits. Nothing else that a run does may depend on them. */

/* Never goes back. Safe in an interrupt handler. */
double wits_seconds(void);
/* The processor time that a running thread has used. */
double wits_thread_seconds(wits_thread thread);

/* Threads */

/* The thread has a small stack, and the host's signal handlers never run on it. */
bool wits_thread_start(wits_thread *thread, void *(*body)(void *), void *argument);
void wits_thread_join(wits_thread thread);
void wits_thread_detach(wits_thread thread);
wits_thread wits_thread_self(void);
bool wits_thread_is_self(wits_thread thread);
void wits_thread_yield(void);
void wits_thread_sleep(double seconds);

/* A thread that has set a value for the key passes it to `on_exit` as it ends. */
void wits_thread_key_init(wits_thread_key *key, void (*on_exit)(void *value));
void wits_thread_key_set(wits_thread_key key, void *value);
/* Has `in_child` called in each forked copy of the process, where the system has those. */
void wits_after_fork(void (*in_child)(void));

/* Locks */

void wits_mutex_init(wits_mutex *mutex);
void wits_mutex_destroy(wits_mutex *mutex);
void wits_mutex_lock(wits_mutex *mutex);
void wits_mutex_unlock(wits_mutex *mutex);

void wits_condvar_init(wits_condvar *condvar);
void wits_condvar_destroy(wits_condvar *condvar);
void wits_condvar_wait(wits_condvar *condvar, wits_mutex *mutex);
void wits_condvar_signal(wits_condvar *condvar);

/* Interrupts run a handler on a thread, in the middle of whatever that thread is doing. */

typedef enum wits_interrupt { WITS_INTERRUPT_OVERRUN, WITS_INTERRUPT_TIMER } wits_interrupt;

/* Holds for the whole process. The handler may leave by longjmp; its argument means nothing. */
void wits_interrupt_set_handler(wits_interrupt kind, void (*handler)(int));
/* Lets it reach the calling thread, even if the host had blocked it there. */
void wits_interrupt_unblock(wits_interrupt kind);
/* These two are safe in a handler. An interrupt goes to another thread, and may be dropped if that
 * is busy inside the system, so send it until it is answered. The timer interrupts any one thread,
 * again and again until it is set to 0. */
void wits_interrupt_send(wits_interrupt kind, wits_thread thread);
void wits_interrupt_set_timer(double seconds);

/* Such as "Linux x86_64 glibc 2.36". The C library counts, since Lua's `^` comes from it. */
void wits_describe_platform(char *text, size_t capacity);

/* Virtual memory, filled with zeroes. NULL if there is not that much. */

/* Takes only addresses. */
void *wits_pages_reserve(size_t size);
/* Makes a part of those usable. It takes memory only as each page is first used. */
bool wits_pages_commit(void *pages, size_t size);
/* Takes the memory at once, which is quicker if all of it is about to be written. */
void *wits_pages_allocate(size_t size);
void wits_pages_free(void *pages, size_t size);

#endif
