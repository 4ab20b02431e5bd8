/* Starts the library's own threads. */
#ifndef WITS_BASE_THREAD_H
#define WITS_BASE_THREAD_H

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

/* The usual 8 MB each would use up a limited address space, and these threads run no scripts. */
enum { WITS_THREAD_STACK = 1 << 20 };

/* The thread blocks every signal, so that the host's handlers run on the host's threads. */
static inline bool wits_thread_start(pthread_t *thread, void *(*body)(void *), void *argument) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return false;
    pthread_attr_setstacksize(&attributes, WITS_THREAD_STACK);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(thread, &attributes, body, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

#endif
