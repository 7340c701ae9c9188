#include "model/workload.h"

#include <math.h>

/* Rounding can also decide whether an element changes at all. */
static const double TOUCHED_SHARE = 0.05;

static gboolean agree(const json_t *base, const json_t *head, const char *key) {
    return json_get_integer(base, key) == json_get_integer(head, key);
}

/* Whether each input of `some` is one of `all` too, in whatever order they were declared. */
static gboolean has_inputs_of(const json_t *all, const json_t *some) {
    g_autoptr(json_t) left = json_copy(json_object_get(all, "inputs"));
    const json_t *sought = json_object_get(some, "inputs");
    for (size_t i = 0; i < json_array_size(sought); i++) {
        size_t at = 0;
        while (at < json_array_size(left) && !json_equal(json_array_get(left, at), json_array_get(sought, i)))
            at++;
        if (json_array_remove(left, at) != 0)
            return FALSE;
    }
    return TRUE;
}

static gboolean same_inputs(const json_t *base, const json_t *head) {
    return has_inputs_of(base, head) && has_inputs_of(head, base);
}

gboolean workload_identical(const json_t *base, const json_t *head) {
    return agree(base, head, "sizes") && agree(base, head, "scalars") && same_inputs(base, head);
}

static double difference(const json_t *base, const json_t *head, const char *key) {
    return fabs(json_get_number(base, key) - json_get_number(head, key));
}

gboolean workload_changed(const json_t *base, const json_t *head) {
    if (workload_identical(base, head) && agree(base, head, "shapes"))
        return FALSE;
    if (!agree(base, head, "sizes") || !(has_inputs_of(base, head) || has_inputs_of(head, base)))
        return TRUE;
    return !agree(base, head, "integers") ||
           difference(base, head, "floats") >
               json_get_number(base, "slack") + json_get_number(head, "slack") ||
           (same_inputs(base, head) &&
            difference(base, head, "touched") > TOUCHED_SHARE * json_get_number(base, "touched"));
}
