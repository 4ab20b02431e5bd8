/* Paths, arguments and the environment are in UTF-8 already: the executable's manifest says so. */
#include "os/platform.h"

#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <windows.h>

#include "os/interrupt.h"

static atomic_int stop_signal;
static UINT usual_code_page;

/* The console outlives this process, and its shell expects it as it was. */
static void restore_console(void) {
    SetConsoleOutputCP(usual_code_page);
}

void wits_prepare_streams(void) {
    FILE *streams[] = {stdout, stderr};
    for (int i = 0; i < 2; i++) {
        int descriptor = _fileno(streams[i]);
        _setmode(descriptor, _O_BINARY);
        HANDLE console = (HANDLE)_get_osfhandle(descriptor);
        DWORD mode;
        if (GetConsoleMode(console, &mode))
            SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
    setvbuf(stderr, NULL, _IONBF, 0); /* Windows buffers it when it is not a console */
    usual_code_page = GetConsoleOutputCP();
    if (usual_code_page != CP_UTF8 && SetConsoleOutputCP(CP_UTF8)) atexit(restore_console);
}

/* Windows calls this on a thread of its own. */
static BOOL WINAPI note_event(DWORD event) {
    bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    int none = 0;
    if (!atomic_compare_exchange_strong(&stop_signal, &none, is_key ? WITS_SIGINT : WITS_SIGTERM))
        return FALSE;
    wits_interrupt_soon();
    /* The console is closing, and the process would be ended as soon as this returned. */
    if (!is_key) Sleep(INFINITE);
    return TRUE;
}

void wits_catch_signals(void) {
    SetConsoleCtrlHandler(note_event, TRUE);
}

/* No signal tells of a closed pipe, so a failed write has to. */
int wits_stop_signal(void) {
    if (stop_signal || !ferror(stdout)) return stop_signal;
    return GetFileType(GetStdHandle(STD_OUTPUT_HANDLE)) == FILE_TYPE_PIPE ? WITS_SIGPIPE : 0;
}

const char *wits_signal_name(int number) {
    (void)number;
    return "Killed";
}

void wits_ignore_closed_pipes(bool ignore) {
    (void)ignore;
}

/* libuv puts its children in a job, which ends with the parent. */
void wits_end_with_parent(void) {
}

void wits_keep_from_children(int descriptor) {
    SetHandleInformation((HANDLE)_get_osfhandle(descriptor), HANDLE_FLAG_INHERIT, 0);
}

bool wits_set_variable(const char *name, const char *value) {
    return _putenv_s(name, value) == 0;
}

/* A new file takes its permissions from its folder, as the old one is likely to have done. */
void wits_copy_access(const char *model, FILE *file) {
    (void)model;
    (void)file;
}
