#include "worker/answers.h"

#include "measure/wire.h"
#include "support/error.h"
#include "worker/check/detect.h"
#include "worker/check/simulate.h"
#include "worker/loading.h"
#include "worker/opencl/discover.h"
#include "worker/opencl/lead_in.h"
#include "worker/opencl/utility_kernels.h"
#include "worker/outlining.h"

static json_t *list_devices(G_GNUC_UNUSED Session *session, G_GNUC_UNUSED const json_t *request,
                            GError **error) {
    beacon_begin("looking for devices");
    g_autoptr(GPtrArray) devices = discover_devices(error);
    if (!devices)
        return NULL;
    json_t *list = json_array();
    for (guint i = 0; i < devices->len; i++) {
        json_t *device = json_pack("{s:i, s:b}", "index", i, "default",
                                   devices->pdata[i] == discover_select(devices, NULL, NULL));
        json_object_update_new(device, discover_describe(devices->pdata[i]));
        json_array_append_new(list, device);
    }
    return json_pack("{s:o}", "devices", list);
}

static json_t *open_device(Session *session, G_GNUC_UNUSED const json_t *request, GError **error) {
    return session_device(session, error) ? json_incref(session->device->description) : NULL;
}

static Side side_of(const json_t *request) {
    return json_get_integer(request, "side") == SIDE_BASE ? SIDE_BASE : SIDE_HEAD;
}

static gboolean subject_of(Session *session, const json_t *request, Subject *subject, GError **error) {
    return session_subject(session, json_get_text(request, "case"), side_of(request), subject, error);
}

static gboolean stash_binaries(const Subject *subject, GError **error) {
    g_autoptr(GPtrArray) calls = subject_calls(subject, &(Variant){0}, error);
    beacon_begin("saving a program's binary");
    for (guint i = 0; calls && i < calls->len; i++)
        if (calls->pdata[i])
            build_stash(((Call *)calls->pdata[i])->build);
    return calls && lead_in_prepare(subject->device, error);
}

static json_t *check_case(Session *session, const json_t *request, GError **error) {
    Subject subject;
    if (!subject_of(session, request, &subject, error))
        return NULL;
    gboolean paired = json_get_flag(request, "paired");
    gboolean same_suite = json_get_flag(request, "same_suite");
    if (same_suite && session->plans[SIDE_BASE])
        subject.values = session->plans[SIDE_BASE];
    const json_t *base_workload = json_object_get(request, "base_workload");
    DetectOrder order = {.tight_alignment = (size_t)json_get_integer(request, "tight_alignment"),
                         .probe_level = (ProbeLevel)json_get_integer(request, "probe_level"),
                         .describe_workload = paired && !same_suite,
                         .keep_reference = paired && subject.side == SIDE_BASE,
                         .use_reference = paired && subject.side == SIDE_HEAD,
                         .base_workload = json_is_object(base_workload) ? base_workload : NULL};
    g_autoptr(Check) check = check_new(subject.plan->name, subject.side);
    g_autoptr(json_t) workload = NULL;
    g_autofree char *before = session_digest(session);
    if (!detect_faults(&subject, &order, check, &workload, error) ||
        (json_get_flag(request, "will_time") && !stash_binaries(&subject, error)))
        return NULL;
    g_autofree char *after = session_digest(session);
    return json_pack("{s:o, s:O*, s:b}", "check", check_to_json(check), "workload", workload, "read_late",
                     !g_str_equal(before, after));
}

static json_t *simulate(Session *session, const json_t *request, GError **error) {
    Subject subject;
    return subject_of(session, request, &subject, error) && simulate_case(&subject, error) ? json_object()
                                                                                           : NULL;
}

static Sampler *sampler_for(Session *session, const json_t *request, const gboolean sides[SIDE_COUNT],
                            GError **error) {
    const char *name = json_get_text(request, "case");
    session_turn_to(session, name);
    if (session->sampler)
        return session->sampler;
    if (!session_device(session, error))
        return NULL;
    if (json_get_flag(request, "evict") && !session->ballast &&
        !(session->ballast = ballast_new(session->device, error)))
        return NULL;
    SamplerSetup setup = {.first = side_of(request),
                          .same_suite = json_get_flag(request, "same_suite"),
                          .ballast = session->ballast};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        setup.subjects[side].device = session->device;
        if (sides[side] && !session_subject(session, name, side, &setup.subjects[side], error))
            return NULL;
    }
    return session->sampler = sampler_new(&setup, error);
}

static json_t *with_timer(json_t *reply, const Sampler *sampler) {
    json_object_set_new(reply, "timer", wire_from_timer(sampler_timer(sampler)));
    return reply;
}

static json_t *visit(Session *session, const json_t *request, GError **error) {
    VisitOrder order = wire_to_order(json_object_get(request, "order"));
    Sampler *sampler = sampler_for(session, request, order.sides, error);
    if (!sampler)
        return NULL;
    SampleSource source = sampler_source(sampler);
    g_autoptr(Round) round = round_new(0);
    return visit_case(&source, &order, round, error) ? with_timer(wire_from_round(round), sampler) : NULL;
}

/* One block of one side, where the other side lives in another process. */
static json_t *take(Session *session, const json_t *request, GError **error) {
    Side side = side_of(request);
    Sampler *sampler =
        sampler_for(session, request, (gboolean[]){side == SIDE_BASE, side == SIDE_HEAD}, error);
    if (!sampler)
        return NULL;
    if (json_get_flag(request, "is_led"))
        sampler_lead(sampler);
    guint count = (guint)json_get_integer(request, "count");
    g_autofree Sample *samples = g_new(Sample, count);
    SampleSource source = sampler_source(sampler);
    if (!source.take(source.state, side, count, samples, error))
        return NULL;
    return with_timer(json_pack("{s:o}", "samples", wire_from_bytes(samples, count * sizeof *samples)),
                      sampler);
}

static const struct {
    const char *name;
    json_t *(*answer)(Session *session, const json_t *request, GError **error);
} OPS[] = {
    {"devices", list_devices}, {"open", open_device}, {"check", check_case},  {"simulate", simulate},
    {"visit", visit},          {"take", take},        {"load", loading_time}, {"outline", outlining_answer},
};

json_t *ops_answer(Session *session, const json_t *request, GError **error) {
    *beacon() = (Beacon){.side = side_of(request), .activity = "preparing the case"};
    for (size_t i = 0; i < G_N_ELEMENTS(OPS); i++)
        if (g_strcmp0(OPS[i].name, json_get_text(request, "op")) == 0)
            return OPS[i].answer(session, request, error);
    return fail_null(error, "clgauge-worker is from another version than clgauge; install both again");
}
