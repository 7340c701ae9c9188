#include "measure/kernels.h"

#include "measure/selection.h"
#include "units/checking/promises.h"

static gboolean has_status(const Case *subject, CheckStatus status) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (case_is_row(subject, side) && subject->checks[side]->status == status)
            return TRUE;
    return FALSE;
}

static gboolean can_time(const Case *subject, Side side) {
    return case_is_row(subject, side) && check_allows_timing(subject->checks[side]);
}

/* What keeps the row from a ratio; VERDICT_NONE where nothing does. */
static Verdict obstacle(const Case *subject, gboolean compared) {
    if (!case_is_row(subject, SIDE_HEAD))
        return VERDICT_REMOVED;
    if (has_status(subject, STATUS_FAILED))
        return VERDICT_FAILED;
    if (!can_time(subject, SIDE_HEAD) || (case_is_row(subject, SIDE_BASE) && !can_time(subject, SIDE_BASE)))
        return VERDICT_SKIPPED;
    return compared && !case_is_row(subject, SIDE_BASE) ? VERDICT_ADDED : VERDICT_NONE;
}

static void conclude(const Entry *entry, Row *row, gboolean compared) {
    const Case *subject = entry->subject;
    Verdict verdict = obstacle(subject, compared);
    row_set_verdict(row, verdict);
    series_conclude(entry->series);
    if (verdict == VERDICT_SKIPPED && !has_status(subject, STATUS_SKIPPED))
        row_add_note(row, "not timed, since it has a known or expected fault");
    if (verdict == VERDICT_NONE && subject->workload_changed) {
        row_set_verdict(row, VERDICT_UNSURE);
        row_add_note(row, "workload changed");
    }
}

static Entry entry_for(Run *run, Case *subject, double threshold_pct) {
    Row *row = run_add_row(run, subject->name);
    row->threshold_pct = threshold_pct;
    Entry entry = {.series = series_new(row, run->table_rows, run->seed), .subject = subject};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        entry.sides[side] = can_time(subject, side);
        row->bytes[side] = case_is_row(subject, side) ? subject->plans[side]->bytes : 0;
        row->flops[side] = case_is_row(subject, side) ? subject->plans[side]->flops : 0;
    }
    return entry;
}

gboolean kernels_measure(Run *run, const GPtrArray *cases, Crew *crew, double threshold_pct, Budget budget,
                         Progress progress, GError **error) {
    guint first_row = run->rows->len;
    g_autofree Entry *entries = g_new(Entry, cases->len);
    Schedule schedule = {entries, 0, run->metric, budget, run->seed, progress};
    for (guint i = 0; i < cases->len; i++)
        if (case_is_row(cases->pdata[i], SIDE_BASE) || case_is_row(cases->pdata[i], SIDE_HEAD))
            entries[schedule.count++] = entry_for(run, cases->pdata[i], threshold_pct);
    for (guint i = 0; setup_is_split(crew->setup) && i < schedule.count; i++)
        series_use_settled_only(entries[i].series);
    Rig rig = crew_rig(crew);
    gboolean ok = schedule_run(&schedule, &rig, error);
    crew_dismiss(crew);
    for (guint i = 0; i < schedule.count; i++) {
        conclude(&entries[i], run->rows->pdata[first_row + i], run_has_base(run));
        series_free(entries[i].series);
    }
    return ok;
}
