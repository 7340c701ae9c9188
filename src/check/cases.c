#include "check/cases.h"

#include "check/dependence.h"
#include "check/oclgrind.h"
#include "check/standing.h"
#include "check/workload.h"
#include "support/error.h"

enum { MAX_LANES = 4, VECTOR_ALIGNMENT = 16, MAX_ALIGNMENT = 128 };

typedef struct {
    CheckJob *job;
    GMutex lock; /* over all below, and the job's devices */
    gboolean *claimed;
    guint done;
    GError *error;
} Shared;

/* A thread with its own workers. */
typedef struct {
    Shared *shared;
    guint next; /* neighbours share programs, so each lane keeps to its own stretch while it can */
    Worker *workers[SIDE_COUNT];
} Lane;

gboolean check_absorb(Check *check, const GError *error, const Beacon *beacon) {
    static const FaultKind KINDS[] = {[ERROR_BUILD] = FAULT_BUILD,
                                      [ERROR_LAUNCH] = FAULT_LAUNCH,
                                      [ERROR_CRASH] = FAULT_CRASH,
                                      [ERROR_TIMEOUT] = FAULT_TIMEOUT};
    if (error->domain != CLGAUGE_ERROR || error->code == ERROR_GENERAL)
        return FALSE;
    if (error->code == ERROR_UNFIT) {
        check->status = STATUS_SKIPPED;
        g_free(check->reason);
        check->reason = g_strdup(error->message);
    } else if (*beacon->overrun_buffer) {
        g_autofree char *message = g_strdup_printf(
            "stopped while %s: it runs on and on outside %s, first at %s[%" G_GINT64_FORMAT
            "].\nLikely cause: a "
            "loop without a bound, or a wrong stride",
            beacon->activity, beacon->overrun_buffer, beacon->overrun_buffer, beacon->overrun_index);
        Fault *fault = check_add_fault(check, FAULT_OUT_OF_BOUNDS, beacon->overrun_buffer, message);
        fault->has_index = TRUE;
        fault->index = beacon->overrun_index;
    } else {
        check_add_fault(check, KINDS[error->code], NULL, error->message);
    }
    return TRUE;
}

gboolean case_is_unchanged(const Case *subject, const Setup *setup, gboolean same_suite) {
    const Plan *base = subject->plans[SIDE_BASE];
    const Plan *head = subject->plans[SIDE_HEAD];
    if (!base || !head || !same_suite || setup_is_split(setup) ||
        base->programs->len != head->programs->len ||
        g_strcmp0(setup->sides[SIDE_BASE].options, setup->sides[SIDE_HEAD].options) != 0)
        return FALSE;
    for (guint i = 0; i < base->programs->len; i++)
        if (!g_str_equal(((Program *)base->programs->pdata[i])->digest,
                         ((Program *)head->programs->pdata[i])->digest))
            return FALSE;
    return TRUE;
}

static Worker **slot_of(Lane *lane, Side side) {
    return &lane->workers[setup_is_split(lane->shared->job->setup) ? side : SIDE_HEAD];
}

static Worker *worker_for(Lane *lane, Side side, GError **error) {
    CheckJob *job = lane->shared->job;
    Worker **slot = slot_of(lane, side);
    if (*slot)
        return *slot;
    *slot = worker_start(job->setup, side, error);
    g_autoptr(json_t) device = *slot ? worker_ask(*slot, json_pack("{s:s}", "op", "open"), error) : NULL;
    if (!device)
        return NULL;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lane->shared->lock);
    for (Side other = 0; other < SIDE_COUNT; other++)
        if (!job->devices[other] && slot_of(lane, other) == slot)
            job->devices[other] = json_deep_copy(device);
    return *slot;
}

/* What a check is tried with. Each failure that may be the checker's own doing takes something back. */
typedef struct {
    size_t tight_alignment;
    ProbeLevel probe_level;
} Attempt;

static gboolean retreat(Attempt *attempt, const GError *error, const Beacon *beacon) {
    if (error->domain != CLGAUGE_ERROR || error->code == ERROR_GENERAL || *beacon->overrun_buffer)
        return FALSE;
    if (error->code == ERROR_CRASH && beacon->is_tight && attempt->tight_alignment) {
        size_t wider = MAX(2 * attempt->tight_alignment, VECTOR_ALIGNMENT);
        attempt->tight_alignment = wider < MAX_ALIGNMENT ? wider : 0;
        return TRUE;
    }
    if (beacon->stage == STAGE_PLAIN || attempt->probe_level == PROBE_NONE ||
        (error->code == ERROR_TIMEOUT && beacon->stage == STAGE_REVERSED))
        return FALSE;
    attempt->probe_level++;
    return TRUE;
}

static json_t *request_for(const CheckJob *job, const Case *subject, Side side, const Attempt *attempt,
                           json_t *base_workload) {
    gboolean paired = subject->plans[SIDE_BASE] && subject->plans[SIDE_HEAD] &&
                      !case_is_unchanged(subject, job->setup, job->same_suite);
    return json_pack("{s:s, s:s, s:i, s:i, s:i, s:b, s:b, s:b, s:O?}", "op", "check", "case", subject->name,
                     "side", side, "tight_alignment", (int)attempt->tight_alignment, "probe_level",
                     attempt->probe_level, "paired", paired, "same_suite", job->same_suite, "will_time",
                     job->will_time && subject->plans[side]->is_benchmark, "base_workload", base_workload);
}

static Check *check_from_failure(const Case *subject, Side side, GError *failure, const Beacon *beacon,
                                 GError **error) {
    g_autoptr(Check) check = check_new(subject->name, side);
    if (g_error_matches(failure, CLGAUGE_ERROR, ERROR_TIMEOUT) && beacon->stage == STAGE_REVERSED) {
        g_autofree char *message = g_strdup_printf(
            "with work-items and groups in reverse order it does not end: stopped while %s.\nLikely "
            "cause: a missing barrier, or a group that waits for another",
            beacon->activity);
        check_add_fault(check, FAULT_RACE, NULL, message);
    } else if (!check_absorb(check, failure, beacon)) {
        g_propagate_error(error, g_error_copy(failure));
        return NULL;
    }
    return g_steal_pointer(&check);
}

/* A kernel that went astray may have damaged the process, and a GPU's context does not survive it. */
static gboolean spoils_worker(const Check *check) {
    return check_has_kind(check, FAULT_CRASH) || check_has_kind(check, FAULT_TIMEOUT) ||
           check_has_kind(check, FAULT_LAUNCH) || check_has_kind(check, FAULT_OUT_OF_BOUNDS) ||
           check_has_kind(check, FAULT_RACE);
}

static Check *check_natively(Lane *lane, const Case *subject, Side side, json_t *workloads[SIDE_COUNT],
                             GError **error) {
    Attempt attempt = {.tight_alignment = 1};
    for (;;) {
        gboolean is_fresh = *slot_of(lane, side) == NULL;
        Worker *worker = worker_for(lane, side, error);
        if (!worker)
            return NULL;
        g_autoptr(GError) failure = NULL;
        g_autoptr(json_t) reply = worker_ask(
            worker, request_for(lane->shared->job, subject, side, &attempt, workloads[SIDE_BASE]), &failure);
        const Beacon *beacon = worker_beacon(worker);
        /* A crash in a used worker may be what an earlier case left behind. */
        if (failure && (retreat(&attempt, failure, beacon) ||
                        (!is_fresh && g_error_matches(failure, CLGAUGE_ERROR, ERROR_CRASH)))) {
            g_clear_pointer(slot_of(lane, side), worker_stop);
            continue;
        }
        workloads[side] = json_incref(json_object_get(reply, "workload"));
        Check *check = reply ? check_from_json(json_object_get(reply, "check"), error)
                             : check_from_failure(subject, side, failure, beacon, error);
        if (check && spoils_worker(check))
            g_clear_pointer(slot_of(lane, side), worker_stop);
        return check;
    }
}

static gboolean check_side(Lane *lane, Case *subject, Side side, json_t *workloads[SIDE_COUNT],
                           GError **error) {
    const CheckJob *job = lane->shared->job;
    Check *check = subject->checks[side] = check_natively(lane, subject, side, workloads, error);
    if (!check)
        return FALSE;
    gboolean ran = check->status != STATUS_SKIPPED && !check_has_kind(check, FAULT_BUILD) &&
                   !check_has_kind(check, FAULT_LAUNCH);
    gboolean simulated = FALSE;
    if (job->deep && ran && !oclgrind_check(job->setup, subject->plans[side], check, &simulated, error))
        return FALSE;
    standing_settle(check, subject->plans[side], job->devices[side], simulated);
    return TRUE;
}

static gboolean check_case(Lane *lane, Case *subject, GError **error) {
    const CheckJob *job = lane->shared->job;
    json_t *workloads[SIDE_COUNT] = {NULL};
    gboolean unchanged = case_is_unchanged(subject, job->setup, job->same_suite);
    gboolean ok = TRUE;
    for (Side side = unchanged ? SIDE_HEAD : SIDE_BASE; ok && side < SIDE_COUNT; side++)
        ok = !subject->plans[side] || check_side(lane, subject, side, workloads, error);
    /* Checking the same thing twice could only blame one side for an intermittent fault of both. */
    if (ok && unchanged) {
        g_autoptr(json_t) copy = check_to_json(subject->checks[SIDE_HEAD]);
        subject->checks[SIDE_BASE] = check_from_json(copy, NULL);
        subject->checks[SIDE_BASE]->side = SIDE_BASE;
    }
    subject->workload_changed = workloads[SIDE_BASE] && workloads[SIDE_HEAD] &&
                                workload_changed(workloads[SIDE_BASE], workloads[SIDE_HEAD]);
    json_decref(workloads[SIDE_BASE]);
    json_decref(workloads[SIDE_HEAD]);
    return ok;
}

static Case *claim(Lane *lane, gboolean finished_one) {
    Shared *shared = lane->shared;
    const GPtrArray *cases = shared->job->cases;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&shared->lock);
    shared->done += finished_one != FALSE;
    progress_show(&shared->job->progress, "checking", (double)shared->done / MAX(cases->len, 1));
    for (guint tried = 0; !shared->error && tried < cases->len; tried++, lane->next++) {
        guint position = lane->next % cases->len;
        if (!shared->claimed[position]) {
            shared->claimed[position] = TRUE;
            return cases->pdata[position];
        }
    }
    return NULL;
}

static gpointer run_lane(gpointer data) {
    Lane *lane = data;
    const Setup *setup = lane->shared->job->setup;
    g_autoptr(GError) error = NULL;
    gboolean ok = TRUE;
    for (Side side = 0; ok && side < SIDE_COUNT; side++)
        ok = !setup->sides[side].source.root || worker_for(lane, side, &error);
    for (Case *subject = ok ? claim(lane, FALSE) : NULL; subject && check_case(lane, subject, &error);)
        subject = claim(lane, TRUE);
    for (Side side = 0; side < SIDE_COUNT; side++)
        worker_stop(lane->workers[side]);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lane->shared->lock);
    if (!lane->shared->error)
        lane->shared->error = g_steal_pointer(&error);
    return NULL;
}

gboolean cases_check(CheckJob *job, GError **error) {
    guint count = job->cases->len;
    g_autofree gboolean *claimed = g_new0(gboolean, count);
    Shared shared = {.job = job, .claimed = claimed};
    g_mutex_init(&shared.lock);
    guint lane_count = CLAMP(MIN(count, g_get_num_processors()), 1, MAX_LANES);
    Lane lanes[MAX_LANES];
    GThread *threads[MAX_LANES];
    for (guint i = 0; i < lane_count; i++) {
        lanes[i] = (Lane){.shared = &shared, .next = i * count / lane_count};
        threads[i] = g_thread_new("check", run_lane, &lanes[i]);
    }
    for (guint i = 0; i < lane_count; i++)
        g_thread_join(threads[i]);
    g_mutex_clear(&shared.lock);
    if (shared.error)
        g_propagate_error(error, shared.error);
    return shared.error == NULL;
}
