#include "measure/wire.h"

#include <math.h>

json_t *wire_from_order(const VisitOrder *order) {
    return json_pack("{s:b, s:b, s:f, s:b, s:I}", "base", order->sides[SIDE_BASE], "head",
                     order->sides[SIDE_HEAD], "seconds", order->seconds, "long_blocks", order->long_blocks,
                     "seed", (json_int_t)order->seed);
}

VisitOrder wire_to_order(const json_t *json) {
    return (VisitOrder){.sides = {json_get_flag(json, "base"), json_get_flag(json, "head")},
                        .seconds = json_get_number(json, "seconds"),
                        .long_blocks = json_get_flag(json, "long_blocks"),
                        .seed = (guint32)json_get_integer(json, "seed")};
}

json_t *wire_from_bytes(const void *data, size_t size) {
    g_autofree char *text = g_base64_encode(data, size);
    return json_string_nocheck(text);
}

void wire_to_array(const json_t *json, GArray *array) {
    gsize size = 0;
    g_autofree guchar *data = g_base64_decode(json_is_string(json) ? json_string_value(json) : "", &size);
    g_array_append_vals(array, data, (guint)(size / g_array_get_element_size(array)));
}

json_t *wire_from_timer(Timer timer) {
    return json_pack("{s:f, s:f, s:b, s:b}", "tick_ns", timer.tick_ns, "stated_ns", timer.stated_ns,
                     "is_off_rate", timer.is_off_rate, "is_led", timer.is_led);
}

void wire_to_timer(const json_t *json, Timer *timer) {
    timer->tick_ns = fmax(timer->tick_ns, json_get_number(json, "tick_ns"));
    timer->stated_ns = fmax(timer->stated_ns, json_get_number(json, "stated_ns"));
    timer->is_off_rate |= json_get_flag(json, "is_off_rate");
    timer->is_led |= json_get_flag(json, "is_led");
}

json_t *wire_from_round(const Round *round) {
    json_t *lists = json_array();
    for (Side side = 0; side < SIDE_COUNT; side++) {
        for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
            const GArray *samples = round->samples_ns[side][metric];
            json_array_append_new(lists, wire_from_bytes(samples->data, samples->len * sizeof(double)));
        }
    }
    return json_pack("{s:i, s:o}", "block", round->block, "samples", lists);
}

void wire_to_round(const json_t *json, Round *round) {
    round->block = (guint)json_get_integer(json, "block");
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (Metric metric = 0; metric < METRIC_COUNT; metric++)
            wire_to_array(json_array_get(json_object_get(json, "samples"), side * METRIC_COUNT + metric),
                          round->samples_ns[side][metric]);
}
