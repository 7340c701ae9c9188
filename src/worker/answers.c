#include "worker/answers.h"

#include "protocol/beacon.h"
#include "stats/policy.h"
#include "support/error.h"
#include "worker/check/detect.h"
#include "worker/loading.h"
#include "worker/opencl/discover.h"
#include "worker/opencl/lead_in.h"
#include "worker/opencl/outline.h"
#include "worker/simulation/portrait.h"

typedef gboolean Answerer(Session *session, const Question *question, Answer *answer, GError **error);

static gboolean list_devices(G_GNUC_UNUSED Session *session, G_GNUC_UNUSED const Question *question,
                             Answer *answer, GError **error) {
    beacon_begin(ACTIVITY_OTHER, "looking for devices");
    g_autoptr(GPtrArray) devices = discover_devices(error);
    answer->json = json_array();
    for (guint i = 0; devices && i < devices->len; i++) {
        json_t *device = json_pack("{s:i, s:b}", "index", i, "default",
                                   devices->pdata[i] == discover_select(devices, NULL, NULL));
        json_object_update_new(device, discover_describe(devices->pdata[i]));
        json_array_append_new(answer->json, device);
    }
    return devices != NULL;
}

static gboolean open_device(Session *session, G_GNUC_UNUSED const Question *question, Answer *answer,
                            GError **error) {
    answer->json = session_device(session, error) ? json_incref(session->device->description) : NULL;
    return answer->json != NULL;
}

static gboolean stash_binaries(const Subject *subject, GError **error) {
    g_autoptr(GPtrArray) calls = subject_calls(subject, &(Variant){0}, error);
    beacon_begin(ACTIVITY_OTHER, "saving a program's binary");
    for (guint i = 0; calls && i < calls->len; i++)
        if (calls->pdata[i])
            build_stash(((Call *)calls->pdata[i])->build);
    return calls && lead_in_prepare(subject->device, error);
}

static gboolean check_case(Session *session, const Question *question, Answer *answer, GError **error) {
    Examined examined = {.order = &question->check, .same_suite = session->setup->same_suite};
    gboolean has_base = question->check.is_paired && question->side == SIDE_HEAD;
    if (!session_subject(session, question->name, question->side, &examined.subject, error) ||
        (has_base && !session_subject(session, question->name, SIDE_BASE, &examined.base, error)))
        return FALSE;
    if (has_base && examined.same_suite)
        examined.subject.values = examined.base.plan;
    g_clear_pointer(&session->feeder, feeder_free);
    answer->check = check_new(question->name, question->side);
    g_autofree char *before = session_digest(session);
    if (!detect_faults(&examined, answer, error) ||
        (question->check.will_time && !stash_binaries(&examined.subject, error)))
        return FALSE;
    answer->was_compared = has_base;
    g_autofree char *after = session_digest(session);
    answer->read_late = !g_str_equal(before, after);
    return TRUE;
}

static gboolean portray(Session *session, const Question *question, Answer *answer, GError **error) {
    Subject subject;
    if (!session_subject(session, question->name, question->side, &subject, error))
        return FALSE;
    answer->text = portrait_macros(&subject);
    answer->digest = portrait_digest(&subject);
    return TRUE;
}

static gboolean rule_out_variation(Session *session, const Question *question, Answer *answer,
                                   GError **error) {
    Subject subject;
    if (!session_subject(session, question->name, question->side, &subject, error))
        return FALSE;
    answer->simulated.is_steady = simulation_rules_out_variation(&subject, question->simulation.macros);
    return TRUE;
}

static gboolean feed(Session *session, const Question *question, G_GNUC_UNUSED Answer *answer,
                     GError **error) {
    Subject subject;
    if (!session_subject(session, question->name, question->side, &subject, error))
        return FALSE;
    if (question->simulation.is_first) {
        g_clear_pointer(&session->feeder, feeder_free);
        session->feeder = feeder_new(&subject, error);
    }
    return session->feeder && feeder_advance(session->feeder, question->simulation.step, error);
}

static gboolean simulate(Session *session, const Question *question, Answer *answer, GError **error) {
    Subject subject;
    if (!session_subject(session, question->name, question->side, &subject, error))
        return FALSE;
    if (question->simulation.is_first) {
        g_clear_pointer(&session->simulation, simulation_free);
        session->simulation = simulation_new(&subject, &question->simulation, error);
    }
    return session->simulation &&
           simulation_launch(session->simulation, &question->simulation, answer, error);
}

static gboolean visit(Session *session, const Question *question, Answer *answer, GError **error) {
    Sampler *sampler = session_sampler(session, question->name, question->visit.sides, question->side, error);
    if (!sampler)
        return FALSE;
    SampleSource source = sampler_source(sampler, question->resets);
    gboolean ok = visit_case(&source, &question->visit, answer->round = round_new(0), error);
    answer->timer = sampler_timer(sampler);
    return ok;
}

static gboolean take_block(Session *session, const Question *question, Answer *answer, GError **error) {
    Side side = question->side;
    Sampler *sampler = session_sampler(session, question->name,
                                       (gboolean[]){side == SIDE_BASE, side == SIDE_HEAD}, side, error);
    if (!sampler)
        return FALSE;
    if (question->is_led)
        sampler_lead(sampler);
    SampleSource source = sampler_source(sampler, question->resets);
    Sample samples[MAX_BLOCK];
    if (!source.take(source.state, side, question->count, samples, error))
        return FALSE;
    round_add_samples(answer->round = round_new(0), side, samples, question->count);
    answer->timer = sampler_timer(sampler);
    return TRUE;
}

static gboolean check_results(Session *session, const Question *question, Answer *answer, GError **error) {
    answer->check = check_new(question->name, question->side);
    return sampler_check_results(session->sampler, question->side, answer->check, error);
}

/* The text is the source with its headers and without comments. */
static gboolean outline(Session *session, const Question *question, Answer *answer, GError **error) {
    Subject subject;
    if (!session_subject(session, question->name, question->side, &subject, error))
        return FALSE;
    const Program *program = subject.plan->programs->pdata[0];
    beacon_begin(ACTIVITY_OTHER, "building %s", program->name);
    g_autoptr(GError) failure = NULL;
    const Build *build = build_program(session->device, program, &(Variant){0}, &failure);
    answer->text = g_utf8_make_valid(program->text, -1);
    answer->json = build ? outline_kernels(session->device, build) : NULL;
    answer->build_error = failure ? g_strdup(failure->message) : NULL;
    answer->is_unfit = g_error_matches(failure, CLGAUGE_ERROR, ERROR_UNFIT);
    return TRUE;
}

gboolean answer_question(Session *session, const Question *question, Answer *answer, GError **error) {
    static Answerer *const ANSWERERS[ASK_COUNT] = {[ASK_DEVICES] = list_devices,
                                                   [ASK_OPEN] = open_device,
                                                   [ASK_CHECK] = check_case,
                                                   [ASK_PORTRAIT] = portray,
                                                   [ASK_VARIATION] = rule_out_variation,
                                                   [ASK_FEED] = feed,
                                                   [ASK_SIMULATE] = simulate,
                                                   [ASK_VISIT] = visit,
                                                   [ASK_TAKE] = take_block,
                                                   [ASK_RESULTS] = check_results,
                                                   [ASK_LOAD] = loading_time,
                                                   [ASK_OUTLINE] = outline};
    *beacon() = (Beacon){.side = question->side, .doing = "preparing the case"};
    if (question->topic >= ASK_COUNT)
        return fail(error, "clgauge-worker is from another version than clgauge; install both again");
    return ANSWERERS[question->topic](session, question, answer, error);
}
