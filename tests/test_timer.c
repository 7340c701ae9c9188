/* Judging a device's clock against ours, where a busy machine delays some samples. */
#include "schedule/timer.h"

enum { SAMPLES = 200, LAUNCH_NS = 20000, DELAY_NS = 30000000 };

/* The host is preempted in the sample `delayed`, before or after its launch. */
static gboolean is_off_rate(guint64 divisor, guint delayed, gboolean before) {
    StampWatch watch = {.stated_ns = 1};
    gint64 now_ns = 0;
    for (guint i = 0; i < SAMPLES; i++) {
        gint64 delay_ns = i == delayed ? DELAY_NS : 0;
        guint64 start_ns = (guint64)(now_ns + (before ? delay_ns : 0) + 1);
        gint64 end_ns = now_ns + delay_ns + LAUNCH_NS;
        stamp_watch_add(&watch,
                        (Stamps){start_ns / divisor, (start_ns + LAUNCH_NS / 2) / divisor, now_ns, end_ns});
        now_ns = end_ns;
    }
    return stamp_watch_timer(&watch).is_off_rate;
}

static void test_rate_despite_delays(void) {
    for (guint delayed = 0; delayed <= SAMPLES; delayed++) {
        for (gboolean before = FALSE; before <= TRUE; before++) {
            g_assert_true(is_off_rate(42, delayed, before));
            g_assert_false(is_off_rate(1, delayed, before));
        }
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/timer/rate-despite-delays", test_rate_despite_delays);
    return g_test_run();
}
