#include "report/trends.h"

#include <math.h>
#include <string.h>

#include "report/cell.h"
#include "report/order.h"

enum { MOST_HOST_NOTES = 3 };

static int compare_trends(gconstpointer a, gconstpointer b) {
    const Trail *first = (*(Trend *const *)a)->trail;
    const Trail *second = (*(Trend *const *)b)->trail;
    int by_device = strcmp(first->device, second->device);
    return by_device ? by_device : order_names(first->name, second->name);
}

Trends *trends_new(const History *history) {
    Trends *trends = g_new(Trends, 1);
    *trends = (Trends){history, g_ptr_array_new_with_free_func((GDestroyNotify)trend_free), G_MAXINT, 0};
    for (guint i = 0; i < history->trails->len; i++) {
        Trend *trend = trend_new(history->trails->pdata[i]);
        g_ptr_array_add(trends->trends, trend);
        trends->first = MIN(trends->first, trend_link(trend, 0)->position);
        trends->last = MAX(trends->last, trend_link(trend, trend->trail->links->len - 1)->position);
    }
    g_ptr_array_sort(trends->trends, compare_trends);
    return trends;
}

void trends_free(Trends *trends) {
    g_ptr_array_unref(trends->trends);
    g_free(trends);
}

Level trend_latest(const Trend *trend) {
    guint i = trend->trail->links->len - 1;
    while (i > 0 && isnan(trend->levels[i].index))
        i--;
    return trend->levels[i];
}

static guint count_events(const Trend *trend, EventKind kind) {
    guint count = 0;
    for (guint i = 0; i < trend->events->len; i++)
        count += trend_event(trend, i)->kind == kind;
    return count;
}

static gboolean still_fails(const Trend *trend) {
    return trend_link(trend, trend->trail->links->len - 1)->figures.verdict == VERDICT_FAILED;
}

gboolean trend_has_change(const Trend *trend) {
    return count_events(trend, EVENT_STEP) || count_events(trend, EVENT_CREEP) || still_fails(trend);
}

char *trends_summary(const Trends *trends) {
    guint steps = 0;
    guint creeps = 0;
    guint failing = 0;
    for (guint i = 0; i < trends->trends->len; i++) {
        steps += count_events(trends->trends->pdata[i], EVENT_STEP);
        creeps += count_events(trends->trends->pdata[i], EVENT_CREEP);
        failing += still_fails(trends->trends->pdata[i]) ? 1 : 0;
    }
    guint commits = (guint)(trends->last - trends->first + 1);
    g_autofree char *faults = failing ? g_strdup_printf(", %u still failing", failing) : NULL;
    return g_strdup_printf("%u series over %u commit%s, %.7s to %.7s: %u step%s, %u creep%s%s",
                           trends->trends->len, commits, plural(commits),
                           trends_commit(trends, trends->first)->hash,
                           trends_commit(trends, trends->last)->hash, steps, plural(steps), creeps,
                           plural(creeps), faults ? faults : "");
}

char *figures_describe(Figures figures) {
    g_autofree char *change = cell_change(figures.verdict, exp(-figures.growth));
    if (isnan(figures.growth))
        return g_steal_pointer(&change);
    return g_strdup_printf("%s (time %+.1f%% to %+.1f%%)", change,
                           100 * expm1(figures.growth - figures.margin),
                           100 * expm1(figures.growth + figures.margin));
}

static void append_place(GString *text, const Trends *trends, const Event *event) {
    const Commit *last = trends_commit(trends, event->to);
    int span = event->to - event->from;
    if (event->kind == EVENT_UNTIMED && span > 0)
        g_string_append_printf(text, "%.7s to %.7s (%d commits)", trends_commit(trends, event->from)->hash,
                               last->hash, span + 1);
    else if (span > 1)
        g_string_append_printf(text, "%.7s..%.7s (%d commits)", trends_commit(trends, event->from)->hash,
                               last->hash, span);
    else
        g_string_append_printf(text, "%.7s %s", last->hash, last->subject);
}

char *event_describe(const Trends *trends, const Event *event) {
    if (event->kind == EVENT_DRIVER || event->kind == EVENT_HOST)
        return NULL;
    const Link *link = event->link;
    g_autofree char *change = figures_describe(link->figures);
    const char *what = event->kind == EVENT_WORKLOAD ? "workload changed, so the index stays level"
                       : event->kind == EVENT_RESTART
                           ? "not comparable with the commit before, so the index stays level"
                           : change;
    GString *text = g_string_new(NULL);
    append_place(text, trends, event);
    g_string_append_printf(text, ": %s%s", event->kind == EVENT_CREEP ? "crept " : "", what);
    if (link->note)
        g_string_append_printf(text, event_is_change(event) ? ", %s" : " (%s)", link->note);
    return g_string_free(text, FALSE);
}

Tone event_tone(const Event *event) {
    Verdict verdict = event->link->figures.verdict;
    if (event_is_change(event))
        return verdict == VERDICT_FASTER ? TONE_GOOD : TONE_BAD;
    return verdict == VERDICT_FAILED ? TONE_PLAIN : TONE_FAINT;
}

static char *describe_machine(const Trends *trends, const Event *event) {
    const Machine *machine = event->link->machine;
    const char *hash = trends_commit(trends, event->to)->hash;
    if (event->kind == EVENT_HOST)
        return g_strdup_printf("From %.7s on, measured on another machine: %s", hash, machine->host);
    return g_strdup_printf("From %.7s on, measured with another driver: %s, driver %s, on %s", hash,
                           machine->runtime, machine->driver, machine->host);
}

/* Hosted runners have a new name for every job, so only the last few are told. */
static void add_machine_notes(GStrvBuilder *notes, const Trends *trends, EventKind kind, guint most) {
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint t = 0; t < trends->trends->len; t++) {
        const Trend *trend = trends->trends->pdata[t];
        for (guint i = 0; i < trend->events->len; i++) {
            const Event *event = trend_event(trend, i);
            g_autofree char *note = event->kind == kind ? describe_machine(trends, event) : NULL;
            if (!note || g_hash_table_contains(seen, note))
                continue;
            g_hash_table_add(seen, note);
            g_ptr_array_add(found, g_steal_pointer(&note));
        }
    }
    guint hidden = found->len - MIN(found->len, most);
    g_autofree char *count = g_strdup_printf("The machine changed %u times; the last were:", found->len);
    if (hidden)
        g_strv_builder_add(notes, count);
    for (guint i = hidden; i < found->len; i++)
        g_strv_builder_add(notes, found->pdata[i]);
}

char **trends_footnotes(const Trends *trends) {
    g_autoptr(GStrvBuilder) notes = g_strv_builder_new();
    add_machine_notes(notes, trends, EVENT_DRIVER, G_MAXUINT);
    add_machine_notes(notes, trends, EVENT_HOST, MOST_HOST_NOTES);
    g_strv_builder_add(notes,
                       "The index is the time relative to the row's first commit, ± half its 95% interval. "
                       "It is chained from pairs, so it does not move with the machine; the time does.");
    return g_strv_builder_end(notes);
}
