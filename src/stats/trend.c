#include "stats/trend.h"

#include <math.h>

const char *const EVENT_KIND_NAMES[] = {"step",    "creep",  "workload", "restart",
                                        "untimed", "driver", "host",     NULL};

/* A log index, and the square of its margin. Margins of independent pairs add as variances do. */
typedef struct {
    double value, variance;
} Sum;

/* The first link at or after the position. */
static guint find_link(const Trend *trend, int position) {
    guint low = 0;
    for (guint high = trend->trail->links->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (trend_link(trend, middle)->position < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static gboolean has_growth(const Link *link) {
    return isfinite(link->figures.growth) && link->figures.margin > 0 && link->base != NO_BASE;
}

static gboolean is_change(const Link *link) {
    return has_growth(link) && verdict_is_change(link->figures.verdict);
}

/* A link that is called `same` still adds its estimate: that is how small changes come to show. */
static void add_links(const Trend *trend, Sum *sums) {
    Sum sum = {0, 0};
    for (guint i = 0; i < trend->trail->links->len; i++) {
        const Link *link = trend_link(trend, i);
        if (i > 0 && has_growth(link)) {
            sum = sums[MIN(find_link(trend, link->base), i - 1)];
            sum.value += link->figures.growth;
            sum.variance += link->figures.margin * link->figures.margin;
        }
        sums[i] = sum;
    }
}

/* The anchor pair and the chain are two estimates of one change, and each counts by its precision. Their
 * difference is shared out among the links by how uncertain each is, so unchanged commits stay level. */
static void apply_anchor(const Trend *trend, const Link *anchor, Sum *sums) {
    guint first = find_link(trend, anchor->base);
    guint last = find_link(trend, anchor->position);
    if (last >= trend->trail->links->len)
        return;
    Sum start = sums[first];
    double chained = sums[last].variance - start.variance;
    double total = chained + anchor->figures.margin * anchor->figures.margin;
    double difference = anchor->figures.growth - (sums[last].value - start.value);
    for (guint i = first + 1; chained > 0 && i < trend->trail->links->len; i++) {
        double part = i < last ? sums[i].variance - start.variance : chained;
        sums[i].value += difference * part / total;
        sums[i].variance -= part * part / total;
    }
}

static void add_event(const Trend *trend, EventKind kind, const Link *link, int from) {
    Event event = {kind, link, from, link->position};
    g_array_append_val(trend->events, event);
}

/* Tracking push by push leaves many pairs with one anchor, of which the newest counts. */
static void apply_anchors(const Trend *trend, Sum *sums) {
    int limit = G_MAXINT;
    for (guint i = trend->trail->anchors->len; i-- > 0;) {
        const Link *anchor = &g_array_index(trend->trail->anchors, Link, i);
        if (anchor->position > limit || !has_growth(anchor))
            continue;
        limit = anchor->base;
        apply_anchor(trend, anchor, sums);
        if (is_change(anchor))
            add_event(trend, EVENT_CREEP, anchor, anchor->base);
    }
}

static void set_levels(const Trend *trend, const Sum *sums) {
    Level level = {1, 1, 1, NAN};
    for (guint i = 0; i < trend->trail->links->len; i++) {
        const Link *link = trend_link(trend, i);
        if (i > 0 && (sums[i].value != sums[i - 1].value || sums[i].variance != sums[i - 1].variance)) {
            double spread = exp(sqrt(fmax(sums[i].variance, 0)));
            level.index = exp(sums[i].value);
            level.low = level.index / spread;
            level.high = level.index * spread;
        }
        if (!isnan(link->figures.median_ns))
            level.median_ns = link->figures.median_ns;
        trend->levels[i] = link->kind == LINK_UNTIMED ? (Level){NAN, NAN, NAN, NAN} : level;
    }
}

static void note_machine(const Trend *trend, const Machine *before, const Link *link) {
    const Machine *now = link->machine;
    if (before == now || !before || !now)
        return;
    gboolean same_driver =
        !g_strcmp0(before->runtime, now->runtime) && !g_strcmp0(before->driver, now->driver);
    add_event(trend, same_driver ? EVENT_HOST : EVENT_DRIVER, link, link->position);
}

static void find_events(const Trend *trend) {
    gboolean was_timed = FALSE;
    guint untimed = 0; /* the event of the last run of such links */
    for (guint i = 0; i < trend->trail->links->len; i++) {
        const Link *link = trend_link(trend, i);
        const Link *before = i ? trend_link(trend, i - 1) : NULL;
        note_machine(trend, before ? before->machine : NULL, link);
        if (link->kind == LINK_UNTIMED && before && before->figures.verdict == link->figures.verdict) {
            g_array_index(trend->events, Event, untimed).to = link->position;
        } else if (link->kind == LINK_UNTIMED) {
            untimed = trend->events->len;
            add_event(trend, EVENT_UNTIMED, link, link->position);
        } else if (is_change(link)) {
            add_event(trend, EVENT_STEP, link, link->base);
        } else if (was_timed && (link->kind == LINK_WORKLOAD || link->kind == LINK_START)) {
            add_event(trend, link->kind == LINK_START ? EVENT_RESTART : EVENT_WORKLOAD, link, link->position);
        }
        was_timed |= link->kind != LINK_UNTIMED;
    }
}

static int compare_events(gconstpointer a, gconstpointer b) {
    return ((const Event *)a)->to - ((const Event *)b)->to;
}

Trend *trend_new(const Trail *trail) {
    Trend *trend = g_new(Trend, 1);
    *trend = (Trend){trail, g_new(Level, trail->links->len), g_array_new(FALSE, FALSE, sizeof(Event))};
    g_autofree Sum *sums = g_new0(Sum, trail->links->len);
    add_links(trend, sums);
    find_events(trend);
    apply_anchors(trend, sums);
    set_levels(trend, sums);
    g_array_sort(trend->events, compare_events);
    return trend;
}

void trend_free(Trend *trend) {
    g_free(trend->levels);
    g_array_unref(trend->events);
    g_free(trend);
}
