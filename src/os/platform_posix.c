#include "os/platform.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/interrupt.h"

static volatile sig_atomic_t stop_signal;

/* If a standard stream is closed, the next file opened would get its number, and all that is
 * printed. A read-only stand-in makes those writes fail instead. */
void wits_prepare_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0) (void)open("/dev/null", O_RDONLY);
}

static void note_signal(int number) {
    if (!stop_signal) stop_signal = number;
    if (number != SIGPIPE) wits_interrupt_soon();
}

void wits_catch_signals(void) {
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    (void)signal(SIGXFSZ, SIG_IGN); /* a write past a quota then fails, as on a full disk */
    sigaction(SIGPIPE, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, NULL); /* but for nohup */
    action.sa_flags |= SA_RESETHAND;
    sigaction(SIGINT, &action, NULL);
}

int wits_stop_signal(void) {
    return stop_signal;
}

const char *wits_signal_name(int number) {
    return strsignal(number);
}

void wits_ignore_closed_pipes(bool ignore) {
    static struct sigaction usual;
    if (ignore) sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_IGN}, &usual);
    else sigaction(SIGPIPE, &usual, NULL);
}

void wits_end_with_parent(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

void wits_keep_from_children(int descriptor) {
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
}

bool wits_set_variable(const char *name, const char *value) {
    return setenv(name, value, 1) == 0;
}

void wits_copy_access(const char *model, FILE *file) {
    struct stat old;
    if (stat(model, &old) != 0) return;
    int descriptor = fileno(file);
    /* Only root may give a file away. What one group was allowed must not pass to another. */
    bool same_group = fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                      fchown(descriptor, (uid_t)-1, old.st_gid) == 0;
    fchmod(descriptor, old.st_mode & (S_IRWXU | S_IRWXO | (same_group ? S_IRWXG : 0)));
}
