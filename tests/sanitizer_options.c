/* Linked into every executable of a sanitized build, so that it behaves the same however it is started. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "protocol/socket.h"

/* NOLINTBEGIN(readability-redundant-declaration) */
const char *__asan_default_options(void);
const char *__lsan_default_options(void);
const char *__lsan_default_suppressions(void);
const char *__ubsan_default_options(void);
void __sanitizer_set_death_callback(void (*callback)(void));
/* NOLINTEND(readability-redundant-declaration) */

/* The sanitizers' own status is 1, which a test would take for a regression that clgauge has found. */
#define EXIT_STATUS "exitcode=99"

const char *__asan_default_options(void) {
    return EXIT_STATUS ":detect_leaks=1"
                       /* A kernel that crashes must kill its worker by the signal, as in any other build. */
                       ":handle_segv=0:handle_sigbus=0:handle_sigfpe=0"
                       /* LLVM installs a signal stack of its own, which ASan would try to unmap. */
                       ":use_sigaltstack=0"
                       /* Oclgrind preloads its runtime. */
                       ":verify_asan_link_order=0"
                       /* It also deletes an image as a plain buffer. */
                       ":new_delete_type_mismatch=0"
                       /* The search for leaks misjudges some thread-local blocks of drivers, and crashes. */
                       ":intercept_tls_get_addr=0"
                       /* Running out of memory is an error that clgauge reports. */
                       ":allocator_may_return_null=1";
}

const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}

const char *__lsan_default_suppressions(void) {
    return "leak:__argz_add_sep\n" /* glibc, where LOCPATH is set */
           "leak:operator new\n"   /* only runtimes have C++, and a preloaded one hides its callers */
           "leak:libpocl\n"
           "leak:libintelocl\n"
           "leak:libcommon_clang\n"
           "leak:libLLVM\n"
           "leak:libclang-cpp\n"
           "leak:libhwloc\n"
           "leak:liboclgrind\n";
}

const char *__ubsan_default_options(void) {
    return EXIT_STATUS ":print_stacktrace=1";
}

static pid_t parent;

static void abort_parent(void) {
    if (getppid() == parent)
        kill(parent, SIGABRT);
}

/* Leaks are sought just after this, when nobody reads a worker's status or its standard error any more. */
static void pass_leaks_to_parent(void) {
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/%d/fd/2", parent);
    dup2(open(path, O_WRONLY | O_APPEND | O_CLOEXEC), STDERR_FILENO);
    __sanitizer_set_death_callback(abort_parent);
}

__attribute__((constructor)) static void watch_worker(void) {
    /* One that is started by hand has no socket, and its status is seen. */
    if (strcmp(program_invocation_short_name, "clgauge-worker") != 0 || fcntl(PROTOCOL_SOCKET, F_GETFD) < 0)
        return;
    parent = getppid();
    (void)atexit(pass_leaks_to_parent);
}
