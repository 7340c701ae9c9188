#include "units/process/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/child.h"
#include "support/error.h"
#include "support/group.h"

/* A run may take this many times --timeout, however busy it is. */
enum { TIMEOUTS_PER_RUN = 10 };

typedef struct {
    int layer, file;
    Journal *journal;
    double timeout_s;
    guint64 steps;    /* of OpenCL work, when last looked at */
    double stepped_s; /* when they last changed */
} Tracer;

static void tracer_clear(Tracer *tracer) {
    if (tracer->journal)
        munmap(tracer->journal, sizeof(Journal));
    close(tracer->file);
    close(tracer->layer);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tracer, tracer_clear)

static gboolean tracer_open(Tracer *tracer, GError **error) {
    g_autofree char *path = child_companion("libclgauge-layer.so", error);
    if (!path)
        return FALSE;
    tracer->layer = open(path, O_RDONLY | O_CLOEXEC);
    if (tracer->layer < 0)
        return fail(error, "cannot open the layer %s: %s; build or install clgauge again", path,
                    g_strerror(errno));
    tracer->file = memfd_create("journal", MFD_CLOEXEC);
    void *shared = ftruncate(tracer->file, sizeof(Journal)) == 0
                       ? mmap(NULL, sizeof(Journal), PROT_READ | PROT_WRITE, MAP_SHARED, tracer->file, 0)
                       : MAP_FAILED;
    if (shared == MAP_FAILED)
        return fail(error, "cannot make shared memory for the layer: %s", g_strerror(errno));
    tracer->journal = shared;
    return TRUE;
}

/* It has no space or colon, which would split a list, and serves children that have closed their files. */
static char *path_of(int file) {
    return g_strdup_printf("/proc/%d/fd/%d", getpid(), file);
}

static char **prepend(char **added, const char *variable, const char *item) {
    const char *list = g_environ_getenv(added, variable);
    list = list ? list : g_getenv(variable);
    g_autofree char *joined = g_strjoin(":", item, list && *list ? list : NULL, NULL);
    return g_environ_setenv(added, variable, joined, TRUE);
}

static char **environment_for(const Tracer *tracer, const SideSetup *side) {
    g_autofree char *layer = path_of(tracer->layer);
    g_autofree char *journal = path_of(tracer->file);
    char **added = g_new0(char *, 1);
    for (const char *const *entry = side->environment; entry && *entry; entry++) {
        g_auto(GStrv) parts = g_strsplit(*entry, "=", 2);
        added = g_environ_setenv(added, parts[0], parts[1], TRUE);
    }
    added = prepend(prepend(added, "OPENCL_LAYERS", layer), "LD_PRELOAD", layer);
    /* AddressSanitizer would refuse to start after a preloaded library. */
    added = prepend(added, "ASAN_OPTIONS", "verify_asan_link_order=0");
    if (side->options)
        added = g_environ_setenv(added, OPTIONS_VARIABLE, side->options, TRUE);
    if (side->device)
        added = g_environ_setenv(added, "CLGAUGE_DEVICE", side->device, TRUE);
    return g_environ_setenv(added, JOURNAL_VARIABLE, journal, TRUE);
}

typedef struct {
    guint64 enqueued, ended;
} Work;

static void count_work(Work *work, const Tally *tally) {
    work->ended += tally->timed + tally->dropped;
    work->enqueued += tally->enqueued;
}

static Work work_of(const Journal *journal) {
    Work work = {journal->builds, journal->builds};
    count_work(&work, &journal->other_kernels);
    for (Transfer kind = 0; kind < TRANSFER_COUNT; kind++)
        count_work(&work, &journal->transfers[kind]);
    for (size_t i = 0; i < JOURNAL_KERNELS; i++)
        count_work(&work, &journal->kernels[i].tally);
    return work;
}

static gboolean may_go_on(void *state, double elapsed_s, GError **error) {
    Tracer *tracer = state;
    Work work = work_of(tracer->journal);
    if (work.enqueued + work.ended != tracer->steps) {
        tracer->steps = work.enqueued + work.ended;
        tracer->stepped_s = elapsed_s;
    }
    if (elapsed_s > TIMEOUTS_PER_RUN * tracer->timeout_s)
        return fail_as(error, ERROR_TIMEOUT,
                       "was stopped after %g s, the limit for one run (%d times --timeout)",
                       TIMEOUTS_PER_RUN * tracer->timeout_s, TIMEOUTS_PER_RUN);
    /* A program that waits for many commands shows nothing until the last has ended. */
    double patience_s = tracer->timeout_s * fmax(1, (double)work.enqueued - (double)work.ended);
    return elapsed_s - tracer->stepped_s <= patience_s ||
           fail_as(error, ERROR_TIMEOUT,
                   "was stopped after %g s in which no OpenCL work began or ended; if it needs longer, raise "
                   "--timeout",
                   patience_s);
}

/* Entries without a name go last. */
static int compare_first_launches(const void *a, const void *b) {
    const JournalKernel *first = a;
    const JournalKernel *second = b;
    if (!*first->name || !*second->name)
        return !*first->name - !*second->name;
    return (first->first_ns > second->first_ns) - (first->first_ns < second->first_ns);
}

/* The program could write anything to the journal. */
static void terminate(char text[JOURNAL_TEXT]) {
    text[JOURNAL_TEXT - 1] = '\0';
    for (char *at = text; *at; at++)
        if (g_ascii_iscntrl(*at))
            *at = ' ';
    g_strstrip(text);
}

static Trace *trace_from(const Journal *shared, gint64 end_ns) {
    Trace *trace = g_new0(Trace, 1);
    Journal *journal = memcpy(&trace->journal, shared, sizeof *shared);
    trace->end_ns = end_ns;
    for (JournalDevice *device = journal->devices; device < journal->devices + JOURNAL_DEVICES; device++) {
        terminate(device->name);
        terminate(device->runtime);
        terminate(device->driver);
    }
    for (size_t i = 0; i < JOURNAL_KERNELS; i++) {
        terminate(journal->kernels[i].name);
        trace->kernel_count += *journal->kernels[i].name != '\0';
    }
    qsort(journal->kernels, JOURNAL_KERNELS, sizeof *journal->kernels, compare_first_launches);
    return trace;
}

Trace *trace_program(const char *const *argv, const char *folder, const SideSetup *side, double timeout_s,
                     GError **error) {
    g_auto(Tracer) tracer = {.layer = -1, .file = -1, .timeout_s = timeout_s};
    if (!tracer_open(&tracer, error))
        return NULL;
    g_auto(GStrv) environment = environment_for(&tracer, side);
    GroupJob job = {argv,      folder, (const char *const *)environment, &tracer.journal->exec_ns,
                    may_go_on, &tracer};
    gint64 end_ns = 0;
    return group_run(&job, &end_ns, error) ? trace_from(tracer.journal, end_ns) : NULL;
}

gboolean trace_saw_work(const Trace *trace) {
    return work_of(&trace->journal).enqueued > 0;
}

double tally_total_ns(const Tally *tally) {
    double timed = (double)tally->timed;
    return timed > 0 ? (double)tally->total_ns * (timed + (double)tally->dropped) / timed : NAN;
}

static void add_distinct(json_t *description, const char *key, GPtrArray *seen, const char *text) {
    if (g_ptr_array_find_with_equal_func(seen, text, g_str_equal, NULL))
        return;
    g_ptr_array_add(seen, (gpointer)text);
    const char *earlier = json_get_text(description, key);
    g_autofree char *joined = earlier ? g_strjoin(" + ", earlier, text, NULL) : g_strdup(text);
    json_object_set_new(description, key, json_from_text(joined));
}

json_t *trace_describe_devices(const Trace *trace) {
    json_t *description = json_object();
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    for (size_t i = 0; i < JOURNAL_DEVICES; i++) {
        const JournalDevice *device = &trace->journal.devices[i];
        if (!device->is_used)
            continue;
        add_distinct(description, "name", seen, device->name);
        add_distinct(description, "runtime", seen, device->runtime);
        add_distinct(description, "driver", seen, device->driver);
    }
    return description;
}
