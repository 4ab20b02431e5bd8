/* The OS layer on 64-bit Windows. It has no signals, so to interrupt a thread is to suspend it, and
 * to change its registers as if it had just called the handler. */
#include "core/base/os.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

enum { THREAD_STACK = 1 << 20 };

_Static_assert(sizeof(SRWLOCK) <= sizeof(wits_mutex), "a mutex must fit");
_Static_assert(sizeof(CONDITION_VARIABLE) <= sizeof(wits_condvar), "a condition variable must fit");

/* A thread is its id and, if it was started here, a handle that keeps the id from being reused. */
enum { THREAD_ID, THREAD_HANDLE };

static HANDLE open_thread(wits_thread thread, DWORD access) {
    return OpenThread(access, FALSE, (DWORD)thread.opaque[THREAD_ID]);
}

static DWORD milliseconds(double seconds) {
    return (DWORD)ceil(seconds * 1000);
}

double wits_seconds(void) {
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    return (double)now.QuadPart / (double)frequency.QuadPart;
}

static double seconds_in(FILETIME time) {
    return (double)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) * 1e-7;
}

double wits_thread_seconds(wits_thread thread) {
    HANDLE handle = open_thread(thread, THREAD_QUERY_LIMITED_INFORMATION);
    if (!handle) return 0;
    FILETIME created, ended, kernel = {0}, user = {0};
    GetThreadTimes(handle, &created, &ended, &kernel, &user);
    CloseHandle(handle);
    return seconds_in(kernel) + seconds_in(user);
}

typedef struct thread_start {
    void *(*body)(void *);
    void *argument;
} thread_start;

static DWORD WINAPI thread_main(void *given) {
    thread_start start = *(thread_start *)given;
    free(given);
    start.body(start.argument);
    return 0;
}

/* Threads may outlive the Lua state that loaded this DLL, so their code must stay. */
static void keep_code_loaded(void) {
    HMODULE module;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                       (const wchar_t *)thread_main, &module);
}

bool wits_thread_start(wits_thread *thread, void *(*body)(void *), void *argument) {
    keep_code_loaded();
    thread_start *start = malloc(sizeof *start);
    if (!start) return false;
    *start = (thread_start){body, argument};
    DWORD id;
    HANDLE handle = CreateThread(NULL, THREAD_STACK, thread_main, start,
                                 STACK_SIZE_PARAM_IS_A_RESERVATION, &id);
    if (handle) *thread = (wits_thread){{[THREAD_ID] = id, [THREAD_HANDLE] = (uintptr_t)handle}};
    else free(start);
    return handle != NULL;
}

void wits_thread_join(wits_thread thread) {
    WaitForSingleObject((HANDLE)thread.opaque[THREAD_HANDLE], INFINITE);
    wits_thread_detach(thread);
}

void wits_thread_detach(wits_thread thread) {
    CloseHandle((HANDLE)thread.opaque[THREAD_HANDLE]);
}

wits_thread wits_thread_self(void) {
    return (wits_thread){{[THREAD_ID] = GetCurrentThreadId()}};
}

bool wits_thread_is_self(wits_thread thread) {
    return thread.opaque[THREAD_ID] == GetCurrentThreadId();
}

void wits_thread_yield(void) {
    SwitchToThread();
}

void wits_thread_sleep(double seconds) {
    Sleep(milliseconds(seconds));
}

/* wits needs only one key. */
static void (*on_thread_exit)(void *value);
static DWORD exit_slot;

/* Unlike a callback of FlsAlloc, this does nothing as the process ends. By then Windows has killed
 * the other threads, whatever locks they held. */
static void NTAPI on_thread_event(void *module, DWORD event, void *unused) {
    (void)module;
    (void)unused;
    void *value = event == DLL_THREAD_DETACH && on_thread_exit ? TlsGetValue(exit_slot) : NULL;
    if (value) on_thread_exit(value);
}

/* The loader calls these in the order of their sections: this one before _Thread_local is freed. */
__attribute__((section(".CRT$XLB"), used)) static const PIMAGE_TLS_CALLBACK THREAD_EVENTS =
    on_thread_event;

void wits_thread_key_init(wits_thread_key *key, void (*on_exit)(void *value)) {
    key->opaque = exit_slot = TlsAlloc();
    on_thread_exit = on_exit;
}

void wits_thread_key_set(wits_thread_key key, void *value) {
    TlsSetValue((DWORD)key.opaque, value);
}

void wits_after_fork(void (*in_child)(void)) {
    (void)in_child;
}

void wits_mutex_init(wits_mutex *mutex) {
    InitializeSRWLock((SRWLOCK *)mutex);
}

void wits_mutex_destroy(wits_mutex *mutex) {
    (void)mutex;
}

void wits_mutex_lock(wits_mutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void wits_mutex_unlock(wits_mutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void wits_condvar_init(wits_condvar *condvar) {
    InitializeConditionVariable((CONDITION_VARIABLE *)condvar);
}

void wits_condvar_destroy(wits_condvar *condvar) {
    (void)condvar;
}

void wits_condvar_wait(wits_condvar *condvar, wits_mutex *mutex) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condvar, (SRWLOCK *)mutex, INFINITE, 0);
}

void wits_condvar_signal(wits_condvar *condvar) {
    WakeConditionVariable((CONDITION_VARIABLE *)condvar);
}

static void (*handlers[WITS_INTERRUPT_TIMER + 1])(int);
static HANDLE timer;
static SRWLOCK sending = SRWLOCK_INIT;

/* An interrupted thread starts here, with the handler on top of its stack and the place to go on
 * from below that. It keeps the registers that a C function need not. Handlers use no AVX, so the
 * upper halves of the vector registers stay as they are. */
__attribute__((naked)) static void call_handler(void) {
    __asm__("pushfq\n"
            ".irp register, rax, rcx, rdx, r8, r9, r10, r11, rbp\n push %\\register\n .endr\n"
            "mov %rsp, %rbp\n"
            "and $-16, %rsp\n"
            "sub $544, %rsp\n" /* 512 for fxsave, and the 32 that a caller owes its callee */
            "fxsave 32(%rsp)\n"
            "cld\n"
            "call *72(%rbp)\n"
            "fxrstor 32(%rsp)\n"
            "mov %rbp, %rsp\n"
            ".irp register, rbp, r11, r10, r9, r8, rdx, rcx, rax\n pop %\\register\n .endr\n"
            "popfq\n"
            "lea 8(%rsp), %rsp\n"
            "ret\n");
}

/* The libraries in which a thread may hold the system's locks, or be waiting in the kernel. */
typedef struct system_code {
    HMODULE modules[2];
} system_code;

static bool may_interrupt_at(DWORD64 address, system_code system) {
    MEMORY_BASIC_INFORMATION code;
    return VirtualQuery((void *)address, &code, sizeof code) && code.Type == MEM_IMAGE &&
           code.AllocationBase != system.modules[0] && code.AllocationBase != system.modules[1];
}

static void divert(HANDLE suspended, void (*handler)(int), system_code system) {
    CONTEXT context = {.ContextFlags = CONTEXT_CONTROL};
    if (!GetThreadContext(suspended, &context) || !may_interrupt_at(context.Rip, system)) return;
    /* Only the thread itself can make its stack grow, by touching the guard page. */
    DWORD64 *top = (DWORD64 *)context.Rsp - 2;
    MEMORY_BASIC_INFORMATION stack;
    if (!VirtualQuery(top, &stack, sizeof stack) || stack.Protect != PAGE_READWRITE) return;
    top[0] = (DWORD64)handler;
    top[1] = context.Rip;
    context.Rsp = (DWORD64)top;
    context.Rip = (DWORD64)call_handler;
    SetThreadContext(suspended, &context);
}

void wits_interrupt_set_handler(wits_interrupt kind, void (*handler)(int)) {
    handlers[kind] = handler;
}

void wits_interrupt_unblock(wits_interrupt kind) {
    (void)kind;
}

void wits_interrupt_send(wits_interrupt kind, wits_thread thread) {
    /* Asked for now, since that takes a lock which the suspended thread might hold. */
    system_code system = {{GetModuleHandleW(L"ntdll"), GetModuleHandleW(L"win32u")}};
    HANDLE handle =
        open_thread(thread, THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT | THREAD_SET_CONTEXT);
    if (!handle) return;
    AcquireSRWLockExclusive(&sending);
    if (SuspendThread(handle) != (DWORD)-1) {
        divert(handle, handlers[kind], system);
        ResumeThread(handle);
    }
    ReleaseSRWLockExclusive(&sending);
    CloseHandle(handle);
}

static void CALLBACK on_timer(void *unused, BOOLEAN is_due) {
    (void)unused;
    (void)is_due;
    handlers[WITS_INTERRUPT_TIMER](0);
}

/* If the timer's thread were killed halfway, the thread that is exiting would stay suspended. */
static void stop_sending(void) {
    AcquireSRWLockExclusive(&sending);
}

void wits_interrupt_set_timer(double seconds) {
    static LONG is_prepared;
    if (!InterlockedExchange(&is_prepared, 1)) atexit(stop_sending);
    HANDLE fresh = NULL;
    DWORD period = milliseconds(seconds);
    if (period > 0)
        CreateTimerQueueTimer(&fresh, NULL, on_timer, NULL, period, period,
                              WT_EXECUTEINTIMERTHREAD);
    HANDLE old = InterlockedExchangePointer(&timer, fresh);
    if (old) DeleteTimerQueueTimer(NULL, old, NULL);
}

void wits_describe_platform(char *text, size_t capacity) {
    (void)snprintf(text, capacity, "Windows x86_64");
}

void *wits_pages_reserve(size_t size) {
    return VirtualAlloc(NULL, size, MEM_RESERVE, PAGE_NOACCESS);
}

bool wits_pages_commit(void *pages, size_t size) {
    return VirtualAlloc(pages, size, MEM_COMMIT, PAGE_READWRITE) != NULL;
}

void *wits_pages_allocate(size_t size) {
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void wits_pages_free(void *pages, size_t size) {
    (void)size;
    VirtualFree(pages, 0, MEM_RELEASE);
}
