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
    size_t log_taken;
    double timeout_s;
};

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
    socket_send(worker->socket, GREETING_FIELDS, &(Greeting){*setup, side});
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

/* A worker that is gone shows when its answer is awaited. */
static void send_question(Worker *worker, const Question *question) {
    socket_send(worker->socket, QUESTION_FIELDS, question);
    worker->unanswered++;
}

static char *end_of_log(const Worker *worker, size_t max_size) {
    off_t end = lseek(worker->log, 0, SEEK_END);
    size_t size = MIN((size_t)MAX(end, 0), max_size);
    g_autofree char *text = g_malloc0(size + 1);
    ssize_t count = pread(worker->log, text, size, end - (off_t)size);
    return g_strstrip(g_utf8_make_valid(text, MAX(count, 0)));
}

GBytes *worker_take_log(Worker *worker) {
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(worker->log, FALSE, NULL);
    g_autoptr(GBytes) all = file ? g_mapped_file_get_bytes(file) : g_bytes_new(NULL, 0);
    size_t start = MIN(worker->log_taken, g_bytes_get_size(all));
    worker->log_taken = g_bytes_get_size(all);
    return g_bytes_new_from_bytes(all, start, worker->log_taken - start);
}

static void copy_beacon(Worker *worker) {
    Beacon *last = &worker->last;
    memcpy(last, worker->shared, sizeof *last);
    last->side = last->side == SIDE_BASE ? SIDE_BASE : SIDE_HEAD;
    last->doing[sizeof last->doing - 1] = '\0';
    last->overrun_buffer[sizeof last->overrun_buffer - 1] = '\0';
    if (!*last->doing)
        g_strlcpy(last->doing, "starting", sizeof last->doing);
}

static void explain_death(Worker *worker, GError **error) {
    kill_and_wait(worker);
    copy_beacon(worker);
    GSubprocess *process = worker->process;
    g_autofree char *cause = g_subprocess_get_if_signaled(process)
                                 ? g_strdup_printf("SIG%s", sigabbrev_np(g_subprocess_get_term_sig(process)))
                                 : g_strdup_printf("exit status %d", g_subprocess_get_exit_status(process));
    g_autofree char *log = end_of_log(worker, CRASH_LOG_SIZE);
    g_set_error(error, CLGAUGE_ERROR, ERROR_CRASH, "the worker died (%s) while %s%s%s", cause,
                worker->last.doing, *log ? ":\n" : "", log);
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
                       worker->last.doing);
    }
    if (socket_read(worker->socket, worker->pending))
        return TRUE;
    explain_death(worker, error);
    return FALSE;
}

static gboolean receive(Worker *worker, Answer *answer, GError **error) {
    while (!socket_take(worker->pending, ANSWER_FIELDS, answer))
        if (!await_more(worker, error))
            return FALSE;
    worker->unanswered--;
    if (!answer->error)
        return TRUE;
    copy_beacon(worker);
    g_set_error_literal(error, CLGAUGE_ERROR, (gint)answer->error_code, answer->error);
    answer_clear(answer);
    return FALSE;
}

gboolean worker_ask(Worker *worker, const Question *question, Answer *answer, GError **error) {
    send_question(worker, question);
    return receive(worker, answer, error);
}

const Beacon *worker_beacon(const Worker *worker) {
    return &worker->last;
}

json_t *worker_describe(Topic topic, const char *device, double timeout_s, GError **error) {
    g_autoptr(Worker) worker =
        worker_start(&(Setup){.sides[SIDE_HEAD].device = device, .timeout_s = timeout_s}, SIDE_HEAD, error);
    g_auto(Answer) answer = {0};
    return worker && worker_ask(worker, &(Question){.topic = topic}, &answer, error)
               ? json_incref(answer.json)
               : NULL;
}

Worker **workers_slot(Workers *workers, Side side) {
    return &workers->by_side[workers->setup->is_split ? side : SIDE_HEAD];
}

void workers_stop(Workers *workers) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        g_clear_pointer(&workers->by_side[side], worker_stop);
}

gboolean workers_restart(Workers *workers, Side first, json_t *devices[SIDE_COUNT], GError **error) {
    gboolean is_split = workers->setup->is_split;
    workers_stop(workers);
    for (guint i = 0; i < (is_split ? SIDE_COUNT : 1); i++) {
        Side side = is_split ? (first + i) % SIDE_COUNT : SIDE_HEAD;
        if (!(workers->by_side[side] = worker_start(workers->setup, side, error)))
            return FALSE;
        send_question(workers->by_side[side], &(Question){.topic = ASK_OPEN});
    }
    for (Side side = SIDE_COUNT; side-- > 0;) {
        g_auto(Answer) answer = {0};
        if (workers->by_side[side] && !receive(workers->by_side[side], &answer, error))
            return FALSE;
        if (devices)
            devices[side] = json_incref(answer.json ? answer.json : devices[SIDE_HEAD]);
    }
    return TRUE;
}
