/* The OS layer on POSIX systems. Interrupts are signals. */
#include "core/base/os.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

/* The usual 8 MB each would use up a limited address space, and these threads run no scripts. */
enum { THREAD_STACK = 1 << 20 };

typedef union thread_bits {
    wits_thread opaque;
    pthread_t native;
} thread_bits;

_Static_assert(sizeof(pthread_t) <= sizeof(wits_thread), "a thread must fit");
_Static_assert(sizeof(pthread_mutex_t) <= sizeof(wits_mutex), "a mutex must fit");
_Static_assert(sizeof(pthread_cond_t) <= sizeof(wits_condvar), "a condition variable must fit");

static pthread_t native(wits_thread thread) {
    return (thread_bits){.opaque = thread}.native;
}

static wits_thread opaque(pthread_t thread) {
    thread_bits bits = {0};
    bits.native = thread;
    return bits.opaque;
}

static double seconds_on(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static struct timespec duration(double seconds) {
    time_t whole = (time_t)seconds;
    return (struct timespec){whole, (long)((seconds - (double)whole) * 1e9)};
}

double wits_seconds(void) {
    return seconds_on(CLOCK_MONOTONIC);
}

double wits_thread_seconds(wits_thread thread) {
    clockid_t clock;
    return pthread_getcpuclockid(native(thread), &clock) == 0 ? seconds_on(clock) : 0;
}

bool wits_thread_start(wits_thread *thread, void *(*body)(void *), void *argument) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return false;
    pthread_attr_setstacksize(&attributes, THREAD_STACK);
    sigset_t all, before; /* a new thread inherits the signals that are blocked */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t created;
    bool started = pthread_create(&created, &attributes, body, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    if (started) *thread = opaque(created);
    return started;
}

void wits_thread_join(wits_thread thread) {
    pthread_join(native(thread), NULL);
}

void wits_thread_detach(wits_thread thread) {
    pthread_detach(native(thread));
}

wits_thread wits_thread_self(void) {
    return opaque(pthread_self());
}

bool wits_thread_is_self(wits_thread thread) {
    return pthread_equal(pthread_self(), native(thread));
}

void wits_thread_yield(void) {
    sched_yield();
}

void wits_thread_sleep(double seconds) {
    struct timespec time = duration(seconds);
    nanosleep(&time, NULL);
}

void wits_thread_key_init(wits_thread_key *key, void (*on_exit)(void *value)) {
    pthread_key_t created = 0;
    pthread_key_create(&created, on_exit);
    key->opaque = created;
}

void wits_thread_key_set(wits_thread_key key, void *value) {
    pthread_setspecific((pthread_key_t)key.opaque, value);
}

void wits_after_fork(void (*in_child)(void)) {
    pthread_atfork(NULL, NULL, in_child);
}

void wits_mutex_init(wits_mutex *mutex) {
    pthread_mutex_init((pthread_mutex_t *)mutex, NULL);
}

void wits_mutex_destroy(wits_mutex *mutex) {
    pthread_mutex_destroy((pthread_mutex_t *)mutex);
}

void wits_mutex_lock(wits_mutex *mutex) {
    pthread_mutex_lock((pthread_mutex_t *)mutex);
}

void wits_mutex_unlock(wits_mutex *mutex) {
    pthread_mutex_unlock((pthread_mutex_t *)mutex);
}

void wits_condvar_init(wits_condvar *condvar) {
    pthread_cond_init((pthread_cond_t *)condvar, NULL);
}

void wits_condvar_destroy(wits_condvar *condvar) {
    pthread_cond_destroy((pthread_cond_t *)condvar);
}

void wits_condvar_wait(wits_condvar *condvar, wits_mutex *mutex) {
    pthread_cond_wait((pthread_cond_t *)condvar, (pthread_mutex_t *)mutex);
}

void wits_condvar_signal(wits_condvar *condvar) {
    pthread_cond_signal((pthread_cond_t *)condvar);
}

static int signal_for(wits_interrupt kind) {
    return kind == WITS_INTERRUPT_OVERRUN ? SIGVTALRM : SIGALRM;
}

void wits_interrupt_set_handler(wits_interrupt kind, void (*handler)(int)) {
    /* Not deferred, so that the signal is not left blocked by a handler that jumps out. */
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART | SA_NODEFER};
    sigemptyset(&action.sa_mask);
    sigaction(signal_for(kind), &action, NULL);
}

void wits_interrupt_unblock(wits_interrupt kind) {
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, signal_for(kind));
    pthread_sigmask(SIG_UNBLOCK, &one, NULL);
}

void wits_interrupt_send(wits_interrupt kind, wits_thread thread) {
    pthread_kill(native(thread), signal_for(kind));
}

void wits_interrupt_set_timer(double seconds) {
    struct timespec time = duration(seconds);
    struct timeval interval = {time.tv_sec, time.tv_nsec / 1000};
    setitimer(ITIMER_REAL, &(struct itimerval){interval, interval}, NULL);
}

void wits_describe_platform(char *text, size_t capacity) {
    struct utsname names = {0};
    uname(&names);
    char library[64] = "";
#ifdef _CS_GNU_LIBC_VERSION
    (void)confstr(_CS_GNU_LIBC_VERSION, library, sizeof library);
#endif
    (void)snprintf(text, capacity, "%s %s%s%s", names.sysname, names.machine, *library ? " " : "",
                   library);
}

static void *map_pages(size_t size, int flags) {
    void *pages =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void *wits_pages_reserve(size_t size) {
    return map_pages(size, MAP_NORESERVE);
}

bool wits_pages_commit(void *pages, size_t size) {
    (void)pages;
    (void)size;
    return true;
}

void *wits_pages_allocate(size_t size) {
    return map_pages(size, MAP_POPULATE);
}

void wits_pages_free(void *pages, size_t size) {
    munmap(pages, size);
}
