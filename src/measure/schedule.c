#include "measure/schedule.h"

#include "support/random.h"
#include <stdlib.h>

double schedule_default_seconds(guint rows) {
    return 2.5 + 0.085 * rows;
}

gboolean schedule_run(const Schedule *schedule, const Rig *rig, GError **error) {
    guint rounds = g_getenv("X_ROUNDS") ? (guint)atoi(g_getenv("X_ROUNDS")) : 5;
    double seconds = g_getenv("X_MS") ? atoi(g_getenv("X_MS")) / 1e3 : 0.015;
    for (guint number = 0; number < rounds; number++) {
        if (!rig->turn(rig->state, number, TRUE, error))
            return FALSE;
        for (guint i = 0; i < schedule->count; i++) {
            Entry *entry = &schedule->entries[(i * 47 + number * 13) % schedule->count];
            if (!entry->sides[0] && !entry->sides[1])
                continue;
            VisitOrder order = {{entry->sides[0], entry->sides[1]},
                                seconds,
                                (guint32)random_at(schedule->seed, number * 1000 + i)};
            g_autoptr(Round) round = round_new(number);
            Timer timer = {0};
            if (!rig->visit(rig->state, entry, &order, round, &timer, error))
                return FALSE;
            series_add(entry->series, g_steal_pointer(&round), timer);
        }
    }
    return rig->turn(rig->state, rounds, FALSE, error);
}
