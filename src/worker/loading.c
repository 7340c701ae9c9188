#include "worker/loading.h"

#include "protocol/beacon.h"
#include "support/clock.h"
#include "support/error.h"
#include "worker/opencl/discover.h"

typedef struct {
    Session *session;
    Side side;
    Answer *answer;
    GStrvBuilder *phases, *unbuilt;
    GPtrArray *programs; /* that were built */
} Loading;

static void add_phase(const Loading *loading, const char *name, gint64 took_ns) {
    g_strv_builder_add(loading->phases, name);
    g_array_append_vals(loading->answer->load.phases_ns, &(double){(double)took_ns}, 1);
}

static void build(const Loading *loading, const Subject *subject, const Program *program) {
    g_autofree char *phase = g_strchomp(g_strdup_printf("build %s %s", program->name, program->defines));
    g_autoptr(GError) failure = NULL;
    beacon_begin(ACTIVITY_OTHER, "building %s", program->name);
    gint64 start_ns = clock_now_ns();
    build_program(subject->device, program, &(Variant){.side_options = subject->options}, &failure);
    add_phase(loading, phase, clock_now_ns() - start_ns);
    beacon_end();
    if (failure)
        g_strv_builder_add(loading->unbuilt, program->digest);
    if (failure && failure->code == ERROR_BUILD && !loading->answer->build_error)
        loading->answer->build_error = g_strdup(failure->message);
}

static gboolean build_all(const Loading *loading, const char *const *cases, GError **error) {
    for (Subject subject; *cases; cases++) {
        if (!session_subject(loading->session, *cases, loading->side, &subject, error))
            return FALSE;
        guint next = loading->programs->len;
        for (plan_gather_programs(subject.plan, loading->programs); next < loading->programs->len; next++)
            build(loading, &subject, loading->programs->pdata[next]);
    }
    return TRUE;
}

/* A runtime may compile again at a kernel's first launch. */
static gboolean launch_all(const Loading *loading, const char *const *cases, GError **error) {
    Side side = loading->side;
    gint64 total_ns = 0;
    for (; cases && *cases; cases++) {
        Subject subject;
        Sampler *sampler =
            session_subject(loading->session, *cases, side, &subject, error) && subject_fits(&subject, error)
                ? session_sampler(loading->session, *cases,
                                  (gboolean[]){side == SIDE_BASE, side == SIDE_HEAD}, side, error)
                : NULL;
        if (!sampler)
            return FALSE;
        SampleSource source = sampler_source(sampler, FALSE);
        gint64 start_ns = clock_now_ns();
        if (!source.take(source.state, side, 1, &(Sample){0}, error))
            return FALSE;
        total_ns += clock_now_ns() - start_ns;
    }
    if (total_ns)
        add_phase(loading, "first launches", total_ns);
    return TRUE;
}

gboolean loading_time(Session *session, const Question *question, Answer *answer, GError **error) {
    gint64 start_ns = clock_now_ns();
    answer->load.started_ns = (double)start_ns;
    answer->load.phases_ns = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GStrvBuilder) phases = g_strv_builder_new();
    g_autoptr(GStrvBuilder) unbuilt = g_strv_builder_new();
    g_autoptr(GPtrArray) programs = g_ptr_array_new();
    Loading loading = {session, question->side, answer, phases, unbuilt, programs};
    beacon_begin(ACTIVITY_OTHER, "looking for devices");
    g_autoptr(GPtrArray) devices = discover_devices(error);
    add_phase(&loading, "platform", clock_now_ns() - start_ns);
    start_ns = clock_now_ns();
    if (!devices || !session_device(session, error))
        return FALSE;
    add_phase(&loading, "context", clock_now_ns() - start_ns);
    gboolean ok = build_all(&loading, question->load.built, error) &&
                  launch_all(&loading, question->load.launched, error);
    answer->load.phases = g_strv_builder_end(phases);
    answer->load.unbuilt = g_strv_builder_end(unbuilt);
    return ok;
}
