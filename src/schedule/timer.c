#include "schedule/timer.h"

#include <math.h>

enum { SAMPLES_TO_JUDGE = 4 };
/* Launching and waiting take tens of microseconds. Where even the quickest launch took this long by our
 * clock, and the device claims a small part of that, its stamps are in another unit. */
static const double OVERHEAD_LIMIT_NS = 1e6;
static const double LEAST_DEVICE_SHARE = 0.05;
/* Timers whose step is no whole number, and which do not state it, are at least this fine. */
static const double UNSTATED_STEP_NS = 100;

static guint64 common_divisor(guint64 a, guint64 b) {
    while (b && a != 1) {
        guint64 rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static gboolean lags(Stamps from, Stamps to) {
    return to.start_ns > from.start_ns &&
           (double)(to.start_ns - from.start_ns) <
               LEAST_DEVICE_SHARE * (double)(to.host_start_ns - from.host_end_ns);
}

static gint64 wall_ns(Stamps stamps) {
    return stamps.host_end_ns - stamps.host_start_ns;
}

double stamp_watch_add(StampWatch *watch, Stamps stamps) {
    if (watch->count++ == 0)
        watch->first = watch->last = watch->anchor = stamps;
    watch->lagging += lags(watch->anchor, stamps) != FALSE;
    if (2 * wall_ns(stamps) < wall_ns(watch->anchor))
        watch->anchor = stamps;
    /* The queue is in order. */
    gboolean goes_back = stamps.start_ns < watch->last.start_ns;
    guint64 span_ns = stamps.end_ns - stamps.start_ns;
    if (!goes_back)
        watch->tick_ns =
            common_divisor(common_divisor(watch->tick_ns, span_ns), stamps.start_ns - watch->last.start_ns);
    watch->went_back |= goes_back;
    watch->last = stamps;
    /* The launch lies inside our own timing; the margin is for clocks that run at slightly different rates.
     */
    double longest_ns = 1.1 * (double)wall_ns(stamps) + watch->stated_ns;
    return goes_back || (double)span_ns > longest_ns ? NAN : (double)span_ns;
}

Timer stamp_watch_timer(const StampWatch *watch) {
    Timer timer = {.stated_ns = fmax(watch->stated_ns, 1)};
    if (watch->count < SAMPLES_TO_JUDGE)
        return timer;
    timer.tick_ns = (double)watch->tick_ns;
    double device_ns = (double)(watch->last.start_ns - watch->first.start_ns);
    double most_ns = (double)(watch->last.host_end_ns - watch->first.host_start_ns) + timer.stated_ns;
    timer.is_off_rate = !watch->went_back && device_ns > 0 &&
                        (lags(watch->first, watch->last) || 2 * watch->lagging > watch->count ||
                         LEAST_DEVICE_SHARE * device_ns > most_ns);
    return timer;
}

gboolean timer_is_off_scale(Timer timer, const Round *round, Side side) {
    const GArray *device = round->samples_ns[side][METRIC_DEVICE];
    double quickest_wall_ns = INFINITY;
    guint dropped = 0;
    guint small = 0;
    for (guint i = 0; i < device->len; i++)
        quickest_wall_ns =
            fmin(quickest_wall_ns, g_array_index(round->samples_ns[side][METRIC_WALL], double, i));
    for (guint i = 0; i < device->len; i++) {
        dropped += isnan(g_array_index(device, double, i)) != 0;
        small += g_array_index(device, double, i) + timer.tick_ns < LEAST_DEVICE_SHARE * quickest_wall_ns;
    }
    /* Of times that are far too long, the few that pass are those whose launch was also delayed. */
    return timer.stated_ns > 0 &&
           (timer.is_off_rate || 4 * dropped > 3 * device->len ||
            (!timer.is_led && quickest_wall_ns > OVERHEAD_LIMIT_NS && 2 * small > device->len));
}

/* Runtimes overstate the step (NVIDIA says 1000 ns for 32) and understate it (PoCL says 1 ns for 10). */
double timer_step_ns(Timer timer, double smallest_ns) {
    if (timer.stated_ns == 0)
        return 0;
    return fmax(timer.tick_ns,
                smallest_ns <= fmax(timer.stated_ns, UNSTATED_STEP_NS) ? smallest_ns : timer.stated_ns);
}
