#include "measure/crew.h"

#include <string.h>

#include "measure/wire.h"
#include "support/clock.h"
#include "support/error.h"

void crew_dismiss(Crew *crew) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        g_clear_pointer(&crew->workers[side], worker_stop);
}

static gboolean is_employed(const Crew *crew, Side side) {
    return side == SIDE_HEAD || setup_is_split(crew->setup);
}

static gboolean start(void *state, guint number, GError **error) {
    Crew *crew = state;
    crew_dismiss(crew);
    crew->round = number;
    /* The sides take turns to start first, in case that decides which cores they get. */
    for (guint i = 0; i < SIDE_COUNT; i++) {
        Side side = (number + i) % SIDE_COUNT;
        if (!is_employed(crew, side))
            continue;
        crew->workers[side] = worker_start(crew->setup, side, error);
        if (!crew->workers[side])
            return FALSE;
        worker_send(crew->workers[side], json_pack("{s:s}", "op", "open"));
    }
    for (Side side = 0; side < SIDE_COUNT; side++) {
        g_autoptr(json_t) device =
            is_employed(crew, side) ? worker_receive(crew->workers[side], error) : json_null();
        if (!device)
            return FALSE;
    }
    return TRUE;
}

typedef struct {
    Crew *crew;
    const Case *subject;
    Timer *timer;
    Side asked; /* whose worker got the last request */
} Visit;

static json_t *ask(Visit *visit, Side owner, Side side, json_t *request, GError **error) {
    Crew *crew = visit->crew;
    visit->asked = owner;
    json_object_update_new(request, json_pack("{s:s, s:i, s:b, s:b}", "case", visit->subject->name, "side",
                                              side, "same_suite", crew->same_suite, "evict", crew->evict));
    json_t *reply = worker_ask(crew->workers[owner], request, error);
    wire_to_timer(json_object_get(reply, "timer"), visit->timer);
    return reply;
}

static gboolean take_remotely(void *state, Side side, guint count, Sample *samples, GError **error) {
    Visit *visit = state;
    json_t *request =
        json_pack("{s:s, s:i, s:b}", "op", "take", "count", count, "is_led", visit->timer->is_led);
    g_autoptr(json_t) reply = ask(visit, side, side, request, error);
    if (!reply)
        return FALSE;
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(Sample));
    wire_to_array(json_object_get(reply, "samples"), taken);
    if (taken->len != count)
        return fail(error, "a worker gave %u samples in place of %u", taken->len, count);
    memcpy(samples, taken->data, count * sizeof *samples);
    return TRUE;
}

static gboolean take_round(Visit *visit, const VisitOrder *order, Round *round, GError **error) {
    if (setup_is_split(visit->crew->setup))
        return visit_case(&(SampleSource){take_remotely, clock_for_rig, visit}, order, round, error);
    Side first = visit->crew->round % SIDE_COUNT;
    g_autoptr(json_t) reply =
        ask(visit, SIDE_HEAD, first, json_pack("{s:s, s:o}", "op", "visit", "order", wire_from_order(order)),
            error);
    if (reply)
        wire_to_round(reply, round);
    return reply != NULL;
}

static gboolean visit_entry(void *state, Entry *entry, const VisitOrder *order, Round *round, Timer *timer,
                            GError **error) {
    Crew *crew = state;
    Visit visit = {crew, entry->subject, timer, SIDE_HEAD};
    g_autoptr(GError) failure = NULL;
    if (take_round(&visit, order, round, &failure))
        return TRUE;
    const Beacon *beacon = worker_beacon(crew->workers[visit.asked]);
    Side side = order->sides[beacon->side] ? beacon->side : order->sides[SIDE_HEAD] ? SIDE_HEAD : SIDE_BASE;
    if (!check_absorb(visit.subject->checks[side], failure, beacon)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return FALSE;
    }
    entry->sides[SIDE_BASE] = entry->sides[SIDE_HEAD] = FALSE;
    return start(crew, crew->round, error);
}

Rig crew_rig(Crew *crew) {
    return (Rig){start, visit_entry, clock_for_rig, crew};
}
