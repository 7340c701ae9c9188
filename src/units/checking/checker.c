#include "units/checking/checker.h"

#include "support/error.h"
#include "units/checking/oclgrind.h"
#include "units/checking/promises.h"
#include "worker/check/workload.h"

static Worker **slot_of(Lane *lane, Side side) {
    return &lane->workers[setup_is_split(lane->job->setup) ? side : SIDE_HEAD];
}

static Worker *worker_for(Lane *lane, Side side, GError **error) {
    Worker **slot = slot_of(lane, side);
    if (!*slot)
        *slot = worker_start(lane->job->setup, side, error);
    return *slot;
}

static void dismiss(Lane *lane, Side side) {
    g_clear_pointer(slot_of(lane, side), worker_stop);
}

gboolean lane_open(Lane *lane, GError **error) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (!lane->job->setup->sides[side].source.root)
            continue;
        Worker *worker = worker_for(lane, side, error);
        lane->devices[side] = worker ? worker_ask(worker, json_pack("{s:s}", "op", "open"), error) : NULL;
        if (!lane->devices[side])
            return FALSE;
    }
    return TRUE;
}

void lane_close(Lane *lane) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        dismiss(lane, side);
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

static Check *check_from_failure(const char *name, Side side, const GError *failure, const Beacon *beacon,
                                 GError **error) {
    g_autoptr(Check) check = check_new(name, side);
    if (check_absorb(check, failure, beacon))
        return g_steal_pointer(&check);
    g_propagate_error(error, g_error_copy(failure));
    return NULL;
}

/* Guard zones contain a kernel that goes astray. Without them it may have damaged the context. */
static gboolean spoils_worker(const Check *check, const GError *failure, const json_t *device) {
    if (failure)
        return failure->code != ERROR_BUILD && failure->code != ERROR_UNFIT;
    return check_has_kind(check, FAULT_OUT_OF_BOUNDS) && !description_is_cpu(device);
}

static Check *check_natively(Lane *lane, const Case *subject, Side side, json_t *workloads[SIDE_COUNT],
                             GError **error) {
    Attempt attempt = {.tight_alignment = 1};
    for (;; dismiss(lane, side)) {
        gboolean is_fresh = *slot_of(lane, side) == NULL;
        Worker *worker = worker_for(lane, side, error);
        if (!worker)
            return NULL;
        g_autoptr(GError) failure = NULL;
        g_autoptr(json_t) reply = worker_ask(
            worker, request_for(lane->job, subject, side, &attempt, workloads[SIDE_BASE]), &failure);
        const Beacon *beacon = worker_beacon(worker);
        /* A crash in a used worker may be what an earlier case left behind. */
        if (failure && (attempt_retreat(&attempt, failure, beacon) ||
                        (!is_fresh && g_error_matches(failure, CLGAUGE_ERROR, ERROR_CRASH))))
            continue;
        lane->read_late |= json_get_flag(reply, "read_late");
        workloads[side] = json_incref(json_object_get(reply, "workload"));
        Check *check = reply ? check_from_json(json_object_get(reply, "check"), error)
                             : check_from_failure(subject->name, side, failure, beacon, error);
        if (check && spoils_worker(check, failure, lane->devices[side]))
            dismiss(lane, side);
        return check;
    }
}

static gboolean check_side(Lane *lane, Case *subject, Side side, json_t *workloads[SIDE_COUNT],
                           GError **error) {
    Check *check = subject->checks[side] = check_natively(lane, subject, side, workloads, error);
    if (!check)
        return FALSE;
    Depth depth = DEPTH_NATIVE;
    if (lane->job->deep && check_has_run(check) &&
        !oclgrind_check(lane->job->setup, subject->plans[side], check, &depth, error))
        return FALSE;
    promises_settle(check, subject->plans[side], lane->devices[side], depth);
    return TRUE;
}

gboolean lane_check(Lane *lane, Case *subject, GError **error) {
    json_t *workloads[SIDE_COUNT] = {NULL};
    gboolean unchanged = case_is_unchanged(subject, lane->job->setup, lane->job->same_suite);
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
