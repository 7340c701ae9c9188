#include "protocol/client.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "protocol/socket.h"
#include "support/child.h"
#include "support/clock.h"
#include "support/error.h"

enum { WATCH_INTERVAL_MS = 100, GRACE_MS = 5000, CRASH_LOG_SIZE = 1500 };

struct Worker {
    GSubprocess *process;
    int socket, log;
    Beacon *shared;
    Beacon last; /* a safe copy, since a faulty kernel can write to the shared one */
    GString *pending;
    guint unanswered;
    double timeout_s;
};

static gboolean same_environment(const char *const *a, const char *const *b) {
    static const char *const NONE[] = {NULL};
    return g_strv_equal(a ? a : NONE, b ? b : NONE);
}

gboolean setup_is_split(const Setup *setup) {
    const SideSetup *base = &setup->sides[SIDE_BASE];
    const SideSetup *head = &setup->sides[SIDE_HEAD];
    return base->source.root && (g_strcmp0(base->device, head->device) != 0 ||
                                 !same_environment(base->environment, head->environment));
}

static json_t *side_to_json(const SideSetup *side) {
    if (!side->source.root)
        return json_null();
    json_t *paths = json_array();
    for (const char *const *path = side->source.paths; *path; path++)
        json_array_append_new(paths, protocol_from_path(*path));
    json_t *axes = json_array();
    for (const char *const *axis = side->axes; axis && *axis; axis++)
        json_array_append_new(axes, json_from_text(*axis));
    return json_pack("{s:o, s:o, s:o, s:o, s:o}", "axes", axes, "root", protocol_from_path(side->source.root),
                     "suite_root", protocol_from_path(side->source.suite_root), "paths", paths, "options",
                     json_from_text(side->options));
}

static json_t *setup_to_json(const Setup *setup, Side side) {
    /* Binaries from one runtime are of no use to another. */
    Side stash_owner = setup_is_split(setup) ? side : SIDE_HEAD;
    return json_pack("{s:[o,o], s:o, s:o, s:s, s:f}", "sides", side_to_json(&setup->sides[SIDE_BASE]),
                     side_to_json(&setup->sides[SIDE_HEAD]), "device",
                     json_from_text(setup->sides[side].device), "stash", protocol_from_path(setup->stash),
                     "runtime_key", SIDE_NAMES[stash_owner], "timeout_s", setup->timeout_s);
}

static char **command_line(const Setup *setup, GError **error) {
    g_autofree char *program = child_companion("clgauge-worker", error);
    if (!program)
        return NULL;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    if (setup->wrapper)
        g_strv_builder_addv(words, (const char **)setup->wrapper);
    g_strv_builder_add(words, program);
    return g_strv_builder_end(words);
}

/* Makes the socket, the beacon and the log, and hands the worker's ends to the launcher. */
static gboolean connect_to(Worker *worker, GSubprocessLauncher *launcher) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return FALSE;
    worker->socket = ends[0];
    g_subprocess_launcher_take_fd(launcher, ends[1], PROTOCOL_SOCKET);
    int page = memfd_create("beacon", MFD_CLOEXEC);
    if (page < 0)
        return FALSE;
    g_subprocess_launcher_take_fd(launcher, page, PROTOCOL_BEACON);
    void *shared = ftruncate(page, sizeof(Beacon)) == 0
                       ? mmap(NULL, sizeof(Beacon), PROT_READ, MAP_SHARED, page, 0)
                       : MAP_FAILED;
    if (shared == MAP_FAILED)
        return FALSE;
    worker->shared = shared;
    worker->log = memfd_create("log", MFD_CLOEXEC);
    g_subprocess_launcher_take_stderr_fd(launcher, fcntl(worker->log, F_DUPFD_CLOEXEC, 0));
    return worker->log >= 0;
}

Worker *worker_start(const Setup *setup, Side side, GError **error) {
    g_autoptr(Worker) worker = g_new0(Worker, 1);
    *worker = (Worker){.socket = -1, .log = -1, .pending = g_string_new(NULL), .timeout_s = setup->timeout_s};
    g_autoptr(GSubprocessLauncher) launcher = child_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE);
    child_set_environment(launcher, setup->sides[side].environment);
    if (!connect_to(worker, launcher))
        return fail_null(error, "cannot start a worker: %s", g_strerror(errno));
    g_auto(GStrv) argv = command_line(setup, error);
    worker->process = argv ? g_subprocess_launcher_spawnv(launcher, (const char *const *)argv, error) : NULL;
    if (!worker->process)
        return NULL;
    g_autoptr(json_t) greeting = setup_to_json(setup, side);
    protocol_send(worker->socket, greeting);
    return g_steal_pointer(&worker);
}

static gboolean wait_readable(const Worker *worker, int milliseconds) {
    return poll(&(struct pollfd){.fd = worker->socket, .events = POLLIN}, 1, milliseconds) > 0;
}

static void kill_and_wait(Worker *worker) {
    g_subprocess_force_exit(worker->process);
    g_subprocess_wait(worker->process, NULL, NULL);
}

void worker_stop(Worker *worker) {
    if (!worker)
        return;
    if (worker->process) {
        /* An idle worker ends by itself, so that its driver can write out caches. Its socket closes last. */
        shutdown(worker->socket, SHUT_WR);
        if (worker->unanswered == 0)
            wait_readable(worker, GRACE_MS);
        kill_and_wait(worker);
        g_object_unref(worker->process);
    }
    if (worker->shared)
        munmap(worker->shared, sizeof(Beacon));
    close(worker->socket);
    close(worker->log);
    g_string_free(worker->pending, TRUE);
    g_free(worker);
}

void worker_send(Worker *worker, json_t *request) {
    /* A worker that is gone shows when its reply is awaited. */
    protocol_send(worker->socket, request);
    json_decref(request);
    worker->unanswered++;
}

char *worker_log(const Worker *worker, size_t max_size) {
    off_t end = lseek(worker->log, 0, SEEK_END);
    size_t size = MIN((size_t)MAX(end, 0), max_size);
    g_autofree char *text = g_malloc0(size + 1);
    ssize_t count = pread(worker->log, text, size, end - (off_t)size);
    return g_strstrip(g_utf8_make_valid(text, MAX(count, 0)));
}

static void copy_beacon(Worker *worker) {
    Beacon *last = &worker->last;
    memcpy(last, worker->shared, sizeof *last);
    last->side = last->side == SIDE_BASE ? SIDE_BASE : SIDE_HEAD;
    last->activity[sizeof last->activity - 1] = '\0';
    last->overrun_buffer[sizeof last->overrun_buffer - 1] = '\0';
    if (!*last->activity)
        g_strlcpy(last->activity, "starting", sizeof last->activity);
}

static void explain_death(Worker *worker, GError **error) {
    kill_and_wait(worker);
    copy_beacon(worker);
    GSubprocess *process = worker->process;
    g_autofree char *cause = g_subprocess_get_if_signaled(process)
                                 ? g_strdup_printf("SIG%s", sigabbrev_np(g_subprocess_get_term_sig(process)))
                                 : g_strdup_printf("exit status %d", g_subprocess_get_exit_status(process));
    g_autofree char *log = worker_log(worker, CRASH_LOG_SIZE);
    g_set_error(error, CLGAUGE_ERROR, ERROR_CRASH, "the worker died (%s) while %s%s%s", cause,
                worker->last.activity, *log ? ":\n" : "", log);
}

static gboolean await_more(Worker *worker, GError **error) {
    while (!wait_readable(worker, WATCH_INTERVAL_MS)) {
        gint64 now_ns = clock_now_ns();
        gint64 deadline_ns = worker->shared->deadline_ns;
        if (deadline_ns == 0 || now_ns < deadline_ns)
            continue;
        kill_and_wait(worker);
        copy_beacon(worker);
        return fail_as(error, ERROR_TIMEOUT,
                       "stopped after %g s while %s; if it needs longer, raise --timeout", worker->timeout_s,
                       worker->last.activity);
    }
    if (protocol_read(worker->socket, worker->pending))
        return TRUE;
    explain_death(worker, error);
    return FALSE;
}

json_t *worker_receive(Worker *worker, GError **error) {
    g_autoptr(json_t) reply = NULL;
    while (!(reply = protocol_take(worker->pending)))
        if (!await_more(worker, error))
            return NULL;
    worker->unanswered--;
    const char *message = json_get_text(reply, "error");
    if (!message)
        return g_steal_pointer(&reply);
    copy_beacon(worker);
    g_set_error_literal(error, CLGAUGE_ERROR, (gint)json_get_integer(reply, "code"), message);
    return NULL;
}

json_t *worker_ask(Worker *worker, json_t *request, GError **error) {
    worker_send(worker, request);
    return worker_receive(worker, error);
}

const Beacon *worker_beacon(const Worker *worker) {
    return &worker->last;
}
