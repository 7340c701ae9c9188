#include "worker/loading.h"

#include "protocol/beacon.h"
#include "support/clock.h"
#include "worker/opencl/discover.h"

static void end_phase(json_t *phases, gint64 start_ns) {
    json_array_append_new(phases, json_integer(clock_now_ns() - start_ns));
}

static gboolean build(Session *session, const json_t *programs, size_t position, json_t *reply,
                      GError **error) {
    const json_t *place = json_array_get(programs, position);
    Subject subject;
    if (!session_subject(session, json_get_text(place, "case"), beacon()->side, &subject, error))
        return FALSE;
    const Program *program = subject.plan->programs->pdata[json_get_integer(place, "program")];
    g_autoptr(GError) failure = NULL;
    beacon_begin("building %s", program->name);
    gint64 start_ns = clock_now_ns();
    build_program(session->device, program, &(Variant){.side_options = subject.options}, &failure);
    end_phase(json_object_get(reply, "phases_ns"), start_ns);
    beacon_end();
    if (failure)
        json_array_append_new(json_object_get(reply, "failures"),
                              json_pack("{s:i, s:i, s:o}", "program", (int)position, "code", failure->code,
                                        "error", json_from_text(failure->message)));
    return TRUE;
}

/* Adds the time of the case's first sample, in which a runtime may compile again. Filling buffers is left
 * out. */
static gboolean launch_once(Session *session, const char *name, Side side, gint64 *total_ns, GError **error) {
    SamplerSetup setup = {.subjects = {{.device = session->device}, {.device = session->device}},
                          .first = side};
    if (!session_subject(session, name, side, &setup.subjects[side], error))
        return FALSE;
    g_autoptr(Sampler) sampler =
        subject_fits(&setup.subjects[side], error) ? sampler_new(&setup, error) : NULL;
    if (!sampler)
        return FALSE;
    SampleSource source = sampler_source(sampler);
    Sample sample;
    gint64 start_ns = clock_now_ns();
    gboolean ok = source.take(source.state, side, 1, &sample, error);
    *total_ns += clock_now_ns() - start_ns;
    return ok;
}

json_t *loading_time(Session *session, const json_t *request, GError **error) {
    gint64 start_ns = clock_now_ns();
    g_autoptr(json_t) reply =
        json_pack("{s:I, s:[], s:[]}", "started_ns", (json_int_t)start_ns, "phases_ns", "failures");
    json_t *phases = json_object_get(reply, "phases_ns");
    beacon_begin("looking for devices");
    g_autoptr(GPtrArray) devices = discover_devices(error);
    end_phase(phases, start_ns);
    start_ns = clock_now_ns();
    if (!devices || !session_device(session, error))
        return NULL;
    end_phase(phases, start_ns);
    const json_t *programs = json_object_get(request, "programs");
    for (size_t i = 0; i < json_array_size(programs); i++)
        if (!build(session, programs, i, reply, error))
            return NULL;
    gint64 launches_ns = 0;
    g_auto(GStrv) cases = json_get_strv(request, "cases");
    for (char **name = cases; *name; name++)
        if (!launch_once(session, *name, beacon()->side, &launches_ns, error))
            return NULL;
    if (*cases)
        json_array_append_new(phases, json_integer(launches_ns));
    return g_steal_pointer(&reply);
}
