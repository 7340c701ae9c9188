/* A schedule's tasks and their series. */
#include "schedule/scheduler.h"

static void task_free(gpointer data) {
    Task *task = data;
    g_hash_table_unref(task->by_name);
    g_ptr_array_unref(task->series);
    g_free(task);
}

Task *schedule_add(Schedule *schedule, void *subject) {
    Task *task = g_new(Task, 1);
    *task = (Task){schedule, subject, .series = g_ptr_array_new_with_free_func((GDestroyNotify)series_free),
                   .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    if (!schedule->tasks)
        schedule->tasks = g_ptr_array_new_with_free_func(task_free);
    task->position = schedule->tasks->len;
    g_ptr_array_add(schedule->tasks, task);
    return task;
}

void schedule_clear(Schedule *schedule) {
    g_clear_pointer(&schedule->tasks, g_ptr_array_unref);
}

Series *task_series(Task *task, const char *row, const char *phase) {
    g_autofree char *key = g_strjoin("\n", row, phase, NULL);
    Series *series = g_hash_table_lookup(task->by_name, key);
    if (!series) {
        series = series_new(row, phase, &task->schedule->rule, task->schedule->seed);
        series->row->is_process = !task->schedule->rig.start;
        g_ptr_array_add(task->series, series);
        g_hash_table_insert(task->by_name, g_steal_pointer(&key), series);
    }
    return series;
}

gboolean task_visit_processes(Task *task, const VisitOrder *order, ProcessRunner *run, GError **error) {
    for (guint place = 0; place < SIDE_COUNT; place++) {
        Side side = side_in_turn(task->schedule->seed, order->round, place);
        if (task->sides[side] && !run(task->schedule->rig.state, task, side, error))
            return FALSE;
    }
    return TRUE;
}

void task_add_time(Task *task, const char *row, const char *phase, Side side, double ns) {
    Series *series = task_series(task, row, phase);
    if (!series->open_round)
        series->open_round = round_new(0);
    round_add_samples(series->open_round, side, &(Sample){{ns, ns}}, 1);
}

static void conclude_task(const Task *task, Run *run) {
    for (guint i = 0; i < task->series->len; i++) {
        const Series *series = task->series->pdata[i];
        const Series *whole = g_hash_table_lookup(task->by_name, series->row->name);
        series_conclude(series);
        if (series->phase && whole) {
            row_add_phase(whole->row, series->phase)->result = series->row->results[METRIC_WALL];
            series->row->results[METRIC_WALL].notes = NULL;
        }
    }
    for (guint i = 0; i < task->series->len; i++) {
        Series *series = task->series->pdata[i];
        if (!series->phase)
            g_ptr_array_add(run->rows, g_steal_pointer(&series->row));
    }
}

void schedule_conclude(const Schedule *schedule, Run *run) {
    for (guint i = 0; i < schedule->tasks->len; i++)
        conclude_task(schedule->tasks->pdata[i], run);
}
