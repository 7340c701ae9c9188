#include "report/distribution.h"

#include <math.h>

#include "report/cell.h"

enum { BINS = 32, HEIGHT = 20 };

/* The axis ends this many interquartile ranges from the medians; the end bins take what lies beyond. */
static const double REACH = 3;

static const GArray *samples_of(const Table *table, const Line *line, guint round, Side side) {
    return ((const Round *)line->row->rounds->pdata[round])->samples_ns[side][table->metric];
}

/* Of all the positive samples; the wrong way round where there are none. */
static TimeRange extremes_of(const Table *table, const Line *line) {
    TimeRange span = {INFINITY, 0};
    for (guint round = 0; round < line->row->rounds->len; round++) {
        for (Side side = 0; side < SIDE_COUNT; side++) {
            const GArray *samples = samples_of(table, line, round, side);
            for (guint i = 0; i < samples->len; i++) {
                double sample_ns = g_array_index(samples, double, i);
                if (sample_ns > 0)
                    span = (TimeRange){MIN(span.low_ns, sample_ns), MAX(span.high_ns, sample_ns)};
            }
        }
    }
    return span;
}

static TimeRange axis_for(const Result *result, TimeRange extremes) {
    TimeRange reach = {NAN, NAN};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Spread spread = result->spread[side];
        double distance_ns = fmax(REACH * spread.iqr_ns, spread.median_ns / 50);
        reach.low_ns = fmin(reach.low_ns, spread.median_ns - distance_ns);
        reach.high_ns = fmax(reach.high_ns, spread.median_ns + distance_ns);
    }
    TimeRange axis = {fmax(reach.low_ns, extremes.low_ns), fmin(reach.high_ns, extremes.high_ns)};
    return axis.low_ns < axis.high_ns ? axis : (TimeRange){extremes.low_ns * 0.99, extremes.high_ns * 1.01};
}

/* The bins are logarithmic, so that a side several times slower keeps its shape. */
static void append_histogram(GString *out, const Table *table, const Line *line, Side side, TimeRange axis) {
    guint counts[BINS] = {0};
    guint most = 0;
    double scale = BINS / log(axis.high_ns / axis.low_ns);
    for (guint round = 0; round < line->row->rounds->len; round++) {
        const GArray *samples = samples_of(table, line, round, side);
        for (guint i = 0; i < samples->len; i++) {
            double sample_ns = g_array_index(samples, double, i);
            if (!(sample_ns > 0))
                continue;
            double position = log(sample_ns / axis.low_ns) * scale;
            guint count = ++counts[(int)CLAMP(position, 0, BINS - 1)];
            most = MAX(most, count);
        }
    }
    if (!most)
        return;
    g_string_append_printf(out, "<path class=\"%s\" d=\"M0 %d", SIDE_NAMES[side], HEIGHT);
    for (guint bin = 0; bin < BINS; bin++) {
        guint top = HEIGHT - (counts[bin] * HEIGHT + most - 1) / most;
        const char step[] = {'V', (char)('0' + top / 10), (char)('0' + top % 10), 'h', '1'};
        g_string_append_len(out, step, sizeof step);
    }
    g_string_append_printf(out, "V%d\"/>", HEIGHT);
}

char *distribution_html(const Table *table, const Line *line) {
    TimeRange extremes = extremes_of(table, line);
    if (extremes.low_ns > extremes.high_ns)
        return g_strdup("");
    GString *out = g_string_new(NULL);
    TimeRange axis = axis_for(line->result, extremes);
    g_autofree char *low = cell_duration(axis.low_ns);
    g_autofree char *high = cell_duration(axis.high_ns);
    g_string_append_printf(out,
                           "<div><small>%s%s</small><svg viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\" "
                           "role=\"img\" aria-label=\"histogram of the samples\">",
                           extremes.low_ns < axis.low_ns ? "≤" : "", low, BINS, HEIGHT);
    for (Side side = 0; side < SIDE_COUNT; side++)
        append_histogram(out, table, line, side, axis);
    g_string_append_printf(out, "</svg><small>%s%s</small></div>", extremes.high_ns > axis.high_ns ? "≥" : "",
                           high);
    return g_string_free(out, FALSE);
}
