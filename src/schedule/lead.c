#include "schedule/lead.h"

#include "stats/policy.h"
#include "support/random.h"

gboolean leading_take(Leading *leading, StepRunner *run, void *state, guint steps, double enqueue_ns,
                      Sample *sample, GError **error) {
    double limit_ns = LED_STEP_NS * steps;
    if (!leading->is_led) {
        gboolean ran = run(state, 0, sample, error);
        leading->is_led = ran && leading->may_lead && sample->ns[METRIC_WALL] < limit_ns;
        return ran;
    }
    /* The limit stands in while the host's time is unknown, or is only that of a first launch. */
    double lead_ns = fmin(2 * enqueue_ns + LEAD_MARGIN_NS, limit_ns);
    /* A lead-in is no part of the wall time, so each metric gets a run of its own. Their order is random, or
     * launches that are slow at a fixed period could always fall to one of them. */
    guint64 first = random_at(0, leading->led_samples++);
    for (guint i = 0; i < METRIC_COUNT; i++) {
        Metric metric = (Metric)((first + i) % METRIC_COUNT);
        Sample times;
        if (!run(state, metric == METRIC_DEVICE ? lead_ns : 0, &times, error))
            return FALSE;
        sample->ns[metric] = times.ns[metric];
    }
    return TRUE;
}
