#include "support/group.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#include "support/child.h"
#include "support/clock.h"
#include "support/error.h"

enum { WATCH_INTERVAL_MS = 100, OUTPUT_KEPT = 4000, READ_SIZE = 1 << 16 };

typedef struct {
    const GroupJob *job;
    pid_t group;
    GSubprocess *program;
    GString *output;
    gboolean is_cut;
    gint64 start_ns, end_ns;
    GError *stop;
} Watch;

static _Atomic pid_t running_group;

void group_stop(void) {
    pid_t group = running_group;
    if (group > 0)
        kill(-group, SIGKILL);
}

static void lead_group(G_GNUC_UNUSED gpointer unused) {
    setpgid(0, 0);
}

/* The group's leader kills it when its input ends, which it does however clgauge dies. */
static GSubprocess *start_guard(GError **error) {
    g_autoptr(GSubprocessLauncher) launcher = child_launcher_new(
        G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
    g_subprocess_launcher_set_child_setup(launcher, lead_group, NULL, NULL);
    GSubprocess *guard =
        g_subprocess_launcher_spawn(launcher, error, "/bin/sh", "-c",
                                    "trap '' HUP INT TERM TTIN TTOU; echo; read -r _; kill -KILL 0", NULL);
    /* Its start is not to compete with the program's. */
    if (guard)
        g_input_stream_skip(g_subprocess_get_stdout_pipe(guard), 1, NULL, NULL);
    return guard;
}

static void join_group(gpointer data) {
    const Watch *watch = data;
    setpgid(0, watch->group);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    (void)signal(SIGXFSZ, SIG_DFL);
    if (watch->job->exec_ns)
        *watch->job->exec_ns = clock_now_ns();
}

static gboolean start_program(Watch *watch, int output, GError **error) {
    const GroupJob *job = watch->job;
    g_autoptr(GSubprocessLauncher) launcher =
        child_launcher_new(G_SUBPROCESS_FLAGS_STDERR_MERGE | G_SUBPROCESS_FLAGS_SEARCH_PATH_FROM_ENVP);
    g_subprocess_launcher_set_child_setup(launcher, join_group, watch, NULL);
    g_subprocess_launcher_take_stdout_fd(launcher, output);
    g_subprocess_launcher_set_cwd(launcher, job->folder);
    g_subprocess_launcher_setenv(launcher, "PWD", job->folder, TRUE);
    child_set_environment(launcher, job->environment);
    g_autoptr(GError) failure = NULL;
    watch->start_ns = clock_now_ns();
    watch->program = g_subprocess_launcher_spawnv(launcher, job->argv, &failure);
    return watch->program ||
           fail_as(error, ERROR_LAUNCH,
                   "%s. The program is looked for on PATH, or, with a / in its name, from %s",
                   failure->message, job->folder);
}

static ssize_t read_output(Watch *watch, int pipe_end) {
    char bytes[READ_SIZE];
    ssize_t count = read(pipe_end, bytes, sizeof bytes);
    g_string_append_len(watch->output, bytes, MAX(count, 0));
    if (watch->output->len > OUTPUT_KEPT) {
        g_string_erase(watch->output, 0, (gssize)watch->output->len - OUTPUT_KEPT);
        watch->is_cut = TRUE;
    }
    return count;
}

static gboolean on_output(int pipe_end, G_GNUC_UNUSED GIOCondition condition, gpointer watch) {
    return read_output(watch, pipe_end) != 0;
}

static gboolean on_tick(gpointer data) {
    Watch *watch = data;
    if (watch->job->may_go_on(watch->job->state, clock_seconds_since(watch->start_ns), &watch->stop))
        return G_SOURCE_CONTINUE;
    g_subprocess_force_exit(watch->program);
    return G_SOURCE_REMOVE;
}

static void on_end(G_GNUC_UNUSED GObject *program, G_GNUC_UNUSED GAsyncResult *result, gpointer watch) {
    ((Watch *)watch)->end_ns = clock_now_ns();
}

static void attach(GSource *source, GSourceFunc callback, Watch *watch, GMainContext *context) {
    g_source_set_callback(source, callback, watch, NULL);
    g_source_attach(source, context);
    g_source_unref(source);
}

static void await_end(Watch *watch, int pipe_end) {
    g_autoptr(GMainContext) context = g_main_context_new();
    g_main_context_push_thread_default(context);
    attach(g_unix_fd_source_new(pipe_end, G_IO_IN), G_SOURCE_FUNC(on_output), watch, context);
    attach(g_timeout_source_new(WATCH_INTERVAL_MS), on_tick, watch, context);
    g_subprocess_wait_async(watch->program, NULL, on_end, watch);
    while (!watch->end_ns)
        g_main_context_iteration(context, TRUE);
    g_main_context_pop_thread_default(context);
}

static gboolean judge(const Watch *watch, GError **error) {
    GSubprocess *program = watch->program;
    if (!watch->stop && g_subprocess_get_successful(program))
        return TRUE;
    g_autofree char *cause =
        watch->stop ? g_strdup(watch->stop->message)
        : g_subprocess_get_if_exited(program)
            ? g_strdup_printf("ended with exit status %d", g_subprocess_get_exit_status(program))
            : g_strdup_printf("died of SIG%s", sigabbrev_np(g_subprocess_get_term_sig(program)));
    g_autofree char *output = g_strchomp(g_utf8_make_valid(watch->output->str, (gssize)watch->output->len));
    return fail_as(error, watch->stop ? ERROR_TIMEOUT : ERROR_CRASH, "%s%s%s%s", cause, *output ? ":\n" : "",
                   watch->is_cut ? "…" : "", output);
}

gboolean group_run(const GroupJob *job, gint64 *end_ns, GError **error) {
    int ends[2];
    g_autoptr(GSubprocess) guard = start_guard(error);
    if (!guard || !g_unix_open_pipe(ends, FD_CLOEXEC, error))
        return FALSE;
    g_autoptr(GString) output = g_string_new(NULL);
    Watch watch = {job, (pid_t)g_ascii_strtoll(g_subprocess_get_identifier(guard), NULL, 10),
                   .output = output};
    running_group = watch.group;
    gboolean started =
        g_unix_set_fd_nonblocking(ends[0], TRUE, error) && start_program(&watch, ends[1], error);
    if (started)
        await_end(&watch, ends[0]);
    kill(-watch.group, SIGKILL);
    running_group = 0;
    g_subprocess_wait(guard, NULL, NULL);
    /* One read takes all that a pipe holds. */
    read_output(&watch, ends[0]);
    close(ends[0]);
    *end_ns = watch.end_ns;
    gboolean ok = started && judge(&watch, error);
    g_clear_error(&watch.stop);
    g_clear_object(&watch.program);
    return ok;
}
