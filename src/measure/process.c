#include "measure/process.h"

#include <math.h>

#include "support/random.h"

enum { LONE_ROUNDS = 5, FIRST_ROUNDS = 6, OPEN_ROUNDS = 12, MAX_ROUNDS = 200 };

/* A row or a phase. Both are gathered in rows of a run of their own, until all has gone well. */
typedef struct {
    char *row_name, *phase;
    Row *row;
    Series *series;
    Round *round; /* the one that is being taken */
} Track;

typedef struct {
    const ProcessJob *job;
    Run *draft;
    GPtrArray *tracks;
    GHashTable *by_key;
} Tracks;

static void lap_clear(gpointer data) {
    Lap *lap = data;
    g_free(lap->row);
    g_free(lap->phase);
}

void laps_add(GArray *laps, const char *row, const char *phase, Sample sample) {
    Lap lap = {g_strdup(row), g_strdup(phase), sample};
    g_array_append_val(laps, lap);
}

static void track_free(gpointer data) {
    Track *track = data;
    g_free(track->row_name);
    g_free(track->phase);
    series_free(track->series);
    g_clear_pointer(&track->round, round_free);
    g_free(track);
}

static Track *find_track(const Tracks *tracks, const char *row, const char *phase) {
    g_autofree char *key = g_strjoin("\n", row, phase, NULL);
    return g_hash_table_lookup(tracks->by_key, key);
}

static Track *track_for(Tracks *tracks, const Lap *lap) {
    Track *track = find_track(tracks, lap->row, lap->phase);
    if (track)
        return track;
    const Run *run = tracks->job->run;
    track = g_new0(Track, 1);
    track->row_name = g_strdup(lap->row);
    track->phase = g_strdup(lap->phase);
    track->row = run_add_row(tracks->draft, lap->row);
    track->row->is_process = TRUE;
    track->row->threshold_pct = tracks->job->threshold_pct;
    track->series = series_new(track->row, run->table_rows, run->seed);
    g_ptr_array_add(tracks->tracks, track);
    g_hash_table_insert(tracks->by_key, g_strjoin("\n", lap->row, lap->phase, NULL), track);
    return track;
}

static gboolean run_side(Tracks *tracks, const ProcessRig *rig, Side side, guint number, GError **error) {
    g_autoptr(GArray) laps = g_array_new(FALSE, FALSE, sizeof(Lap));
    g_array_set_clear_func(laps, lap_clear);
    if (!rig->run(rig->state, side, laps, error))
        return FALSE;
    for (guint i = 0; i < laps->len; i++) {
        const Lap *lap = &g_array_index(laps, Lap, i);
        Track *track = track_for(tracks, lap);
        if (!track->round)
            track->round = round_new(number);
        for (Metric metric = 0; metric < METRIC_COUNT; metric++)
            g_array_append_val(track->round->samples_ns[side][metric], lap->sample.ns[metric]);
    }
    return TRUE;
}

static gboolean run_pair(Tracks *tracks, const ProcessRig *rig, guint number, GError **error) {
    const ProcessJob *job = tracks->job;
    guint64 first = random_at(job->run->seed, number / 2) + number;
    for (guint i = 0; i < SIDE_COUNT; i++) {
        Side side = (Side)((first + i) % SIDE_COUNT);
        if (job->sides[side] && !run_side(tracks, rig, side, number, error))
            return FALSE;
    }
    for (guint i = 0; i < tracks->tracks->len; i++) {
        Track *track = tracks->tracks->pdata[i];
        if (track->round)
            series_add(track->series, g_steal_pointer(&track->round), (Timer){0});
    }
    return TRUE;
}

static gboolean wants_round(const Tracks *tracks, guint number, double elapsed_s) {
    const ProcessJob *job = tracks->job;
    gboolean paired = job->sides[SIDE_BASE] && job->sides[SIDE_HEAD];
    gboolean fits = number == 0 || elapsed_s * (number + 1) / number <= job->budget.seconds;
    if (number < (paired ? FIRST_ROUNDS : LONE_ROUNDS))
        return fits || !job->budget.is_firm;
    fits |= number < OPEN_ROUNDS && !job->budget.is_firm;
    for (guint i = 0; fits && number < MAX_ROUNDS && i < tracks->tracks->len; i++) {
        const Track *track = tracks->tracks->pdata[i];
        if (!track->phase && series_is_open(track->series, job->run->metric))
            return TRUE;
    }
    return FALSE;
}

static void conclude(const Track *track, gboolean compared) {
    series_conclude(track->series);
    Result *wall = &track->row->results[METRIC_WALL];
    if (compared && wall->verdict == VERDICT_NONE)
        row_set_verdict(track->row, isnan(wall->spread[SIDE_BASE].median_ns)   ? VERDICT_ADDED
                                    : isnan(wall->spread[SIDE_HEAD].median_ns) ? VERDICT_REMOVED
                                                                               : VERDICT_UNSURE);
}

static void hand_over(const Tracks *tracks) {
    Run *run = tracks->job->run;
    for (guint i = 0; i < tracks->tracks->len; i++) {
        const Track *track = tracks->tracks->pdata[i];
        conclude(track, run_has_base(run));
        const Track *whole = find_track(tracks, track->row_name, NULL);
        if (!track->phase) {
            guint position = 0;
            g_ptr_array_find(tracks->draft->rows, track->row, &position);
            g_ptr_array_add(run->rows, g_ptr_array_steal_index(tracks->draft->rows, position));
        } else if (whole) {
            row_add_phase(whole->row, track->phase)->result = track->row->results[METRIC_WALL];
            track->row->results[METRIC_WALL].note = NULL;
        }
    }
}

gboolean process_measure(const ProcessJob *job, const ProcessRig *rig, GError **error) {
    g_autoptr(Run) draft = run_new(job->run->kind);
    g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(track_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Tracks tracks = {job, draft, list, by_key};
    gint64 start_ns = rig->now_ns(rig->state);
    double elapsed_s = 0;
    for (guint number = 0; wants_round(&tracks, number, elapsed_s); number++) {
        progress_show(&job->progress, job->stage, MIN((double)number / FIRST_ROUNDS, 1));
        if (!run_pair(&tracks, rig, number, error))
            return FALSE;
        elapsed_s = (double)(rig->now_ns(rig->state) - start_ns) * 1e-9;
    }
    hand_over(&tracks);
    return TRUE;
}
