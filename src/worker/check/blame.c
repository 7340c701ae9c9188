#include "worker/check/blame.h"

#include <float.h>
#include <math.h>

static const Step *last_launch_with(const Plan *plan, const Buffer *buffer) {
    for (guint i = plan->steps->len; i-- > 0;)
        if (step_takes(plan->steps->pdata[i], buffer))
            return plan->steps->pdata[i];
    return NULL;
}

static Reason *with_element(Reason *reason, const char *fact, const Buffer *buffer, const void *elements,
                            size_t index) {
    Place place = layout_place(buffer->layout, index);
    g_autofree char *value =
        elements ? element_format(place.type, (const char *)elements + place.offset, 0) : NULL;
    return with_text(reason, fact, value);
}

static size_t element_of(const Buffer *buffer, size_t number) {
    return number / buffer->layout->count;
}

/* Where a number lies: in which element and field, or in which pixel and channel. */
static Reason *with_place(Reason *reason, const Buffer *buffer, size_t number) {
    g_autofree char *field = layout_path(buffer->layout, number);
    with_text(with_number(reason, "index", (double)element_of(buffer, number)), "field",
              *field ? field : NULL);
    if (buffer->storage != STORAGE_IMAGE)
        return reason;
    const Image *image = &buffer->image;
    size_t rest = number / CHANNEL_COUNTS[image->order];
    for (guint d = 0; d < IMAGE_KINDS[image->kind].dimensions; rest /= image->sizes[d++])
        with_number(reason, IMAGE_KINDS[image->kind].axes[d], (double)(rest % image->sizes[d]));
    return with_number(reason, "channel", (double)(number % CHANNEL_COUNTS[image->order]));
}

/* `step` may be NULL here and below. */
static Reason *with_launch(Reason *reason, const Plan *plan, const Step *step) {
    g_autofree char *launch = step ? plan_name_launch(plan, step) : NULL;
    return with_text(reason, "launch", launch);
}

/* The sizes of the buffer at fault and of its launch often show the cause. */
static Reason *with_sizes(Reason *reason, const Buffer *culprit, const Step *step) {
    gboolean is_image = culprit->storage == STORAGE_IMAGE;
    g_autofree char *pixels = is_image ? image_format_sizes(&culprit->image) : NULL;
    with_text(with_text(reason, "culprit", culprit->name), "pixels", pixels);
    with_number(reason, "size", is_image ? NAN : (double)buffer_elements(culprit));
    return with_number(reason, "items", step ? (double)launch_items(step->launch) : NAN);
}

/* `index` is NULL where it is unknown. */
static void add(Check *check, FaultKind kind, const Buffer *buffer, Reason *reason, const gint64 *index,
                gint64 count) {
    if (check_find_fault(check, kind, buffer->name)) {
        reasons_free(reason);
        return;
    }
    Fault *fault = check_add_fault(check, kind, buffer->name, reason);
    fault->has_index = index != NULL;
    fault->index = index ? *index : 0;
    fault->count = count;
}

static void add_deviation(Check *check, FaultKind kind, const Deviation *deviation, Reason *reason) {
    add(check, kind, deviation->buffer, reason,
        &(gint64){(gint64)element_of(deviation->buffer, deviation->mismatch.first)},
        (gint64)deviation->mismatch.count);
}

void blame_breach(Check *check, const Plan *plan, const Buffer *buffer, const Step *step,
                  const Breach *breach) {
    Reason *reason =
        with_launch(reason_new(breach->count ? REASON_STRAY_WRITE : REASON_STRAY_READ), plan, step);
    with_number(with_number(reason, "count", (double)breach->count), "index", (double)breach->index);
    with_element(with_sizes(reason, buffer, step), "found", buffer,
                 breach->count && buffer->layout->kind == LAYOUT_SCALAR ? &breach->value : NULL, 0);
    Slice bounds = breach->is_of_slice ? breach->slice : (Slice){0, buffer_elements(buffer)};
    if (breach->is_of_slice)
        with_number(with_number(reason, "slice_first", (double)bounds.first), "slice_count",
                    (double)bounds.count);
    reason->cause = breach->index < (gint64)bounds.first                       ? LIKELY_BELOW_ZERO
                    : breach->index > G_MAXINT32 && bounds.count <= G_MAXINT32 ? LIKELY_UNSIGNED_WRAP
                    : launch_items(step->launch) > bounds.count                ? LIKELY_NO_MASK
                                                                               : LIKELY_WRONG_INDEX;
    add(check, FAULT_OUT_OF_BOUNDS, buffer, reason, &breach->index, breach->count);
}

static Reason *access_reason(ReasonKind kind, const Plan *plan, const Buffer *image, const Step *step,
                             const ImageAccess *access) {
    Reason *reason = with_sizes(with_launch(reason_new(kind), plan, step), image, step);
    with_number(reason, access->line < 0 ? "header_line" : "line",
                access->line ? fabs((double)access->line) : NAN);
    return with_number(reason, "writes", access->is_write);
}

/* The index is the one that the pixel's first channel would have, and the count is of channels too. */
void blame_image_breach(Check *check, const Plan *plan, const Buffer *image, const Step *step,
                        const ImageBreach *breach) {
    const ImageAccess *first = breach->first;
    const ImageKindInfo *kind = &IMAGE_KINDS[image->image.kind];
    Reason *reason = access_reason(REASON_OUTSIDE_IMAGE, plan, image, step, first);
    with_number(reason, "count", breach->pixels ? (double)breach->pixels : NAN);
    gint64 channels = CHANNEL_COUNTS[image->image.order];
    double pixel = 0;
    gboolean is_below = FALSE;
    gboolean is_unmasked = FALSE;
    for (guint d = kind->dimensions; d-- > 0;) {
        with_number(reason, kind->axes[d], first->at[d]);
        pixel = pixel * first->sizes[d] + first->at[d];
        is_below |= first->at[d] < 0;
        is_unmasked |= first->at[d] >= first->sizes[d] && step->launch->global[d] > image->image.sizes[d];
    }
    reason->cause = is_unmasked        ? LIKELY_NO_MASK
                    : !first->is_write ? LIKELY_NO_ADDRESSING
                    : is_below         ? LIKELY_BELOW_ZERO
                                       : LIKELY_WRONG_INDEX;
    add(check, FAULT_OUT_OF_BOUNDS, image, reason,
        fabs(pixel) < 0x1p53 ? &(gint64){(gint64)pixel * channels} : NULL,
        first->is_write ? breach->pixels * channels : 0);
}

void blame_image_function(Check *check, const Plan *plan, const Buffer *image, const Step *step,
                          const ImageAccess *access) {
    static const char *const SUFFIXES[] = {
        [CLASS_FLOAT] = "f", [CLASS_SIGNED] = "i", [CLASS_UNSIGNED] = "ui"};
    if (check_find_fault(check, FAULT_UNDEFINED, image->name))
        return;
    Reason *reason = access_reason(REASON_WRONG_IMAGE_FUNCTION, plan, image, step, access);
    with_text(with_text(reason, "used", SUFFIXES[access->taken_class]), "suited",
              SUFFIXES[access->held_class]);
    with_number(with_text(reason, "type", image->layout->name), "normalized", image->image.is_normalized);
    add(check, FAULT_UNDEFINED, image, reason, NULL, 0);
}

Reason *deviation_reason(ReasonKind kind, const Plan *plan, const Deviation *deviation) {
    const Buffer *buffer = deviation->buffer;
    size_t first = deviation->mismatch.first;
    Reason *reason = with_launch(reason_new(kind), plan,
                                 deviation->step ? deviation->step : last_launch_with(plan, buffer));
    with_number(with_text(reason, "buffer", buffer->name), "elements", (double)buffer_elements(buffer));
    with_place(with_number(reason, "count", (double)deviation->mismatch.count), buffer, first);
    with_element(reason, "found", buffer, deviation->found, first);
    return with_element(reason, "expected", buffer, deviation->expected, first);
}

void blame_unwritten(Check *check, const Plan *plan, const Deviation *deviation) {
    const Mismatch *mismatch = &deviation->mismatch;
    const Step *step = last_launch_with(plan, deviation->buffer);
    Reason *reason = with_sizes(deviation_reason(REASON_UNWRITTEN, plan, deviation), deviation->buffer, step);
    with_number(reason, "last",
                mismatch->count > 1 ? (double)element_of(deviation->buffer, mismatch->last) : NAN);
    gboolean is_tail = element_of(deviation->buffer, mismatch->first) + mismatch->count ==
                           buffer_elements(deviation->buffer) &&
                       mismatch->first % deviation->buffer->layout->count == 0;
    reason->cause = !step ? LIKELY_UNUSED_BUFFER : is_tail ? LIKELY_SHORT_RANGE : LIKELY_SKIPPING_INDEX;
    add_deviation(check, FAULT_UNWRITTEN, deviation, reason);
}

double two_digits_up(double value) {
    value = MAX(value, DBL_MIN);
    double unit = pow(10, floor(log10(value)) - 1);
    return (floor(value / unit) + 1) * unit;
}

void blame_wrong_values(Check *check, const Plan *plan, const Deviation *deviation, ReasonKind source) {
    Reason *reason = deviation_reason(source, plan, deviation);
    Tolerance needed = deviation->mismatch.needed;
    gboolean is_float =
        ELEMENTS[layout_place(deviation->buffer->layout, deviation->mismatch.first).type].is_float;
    reason->cause = is_float && deviation->mismatch.worst_rel < 0.01 ? LIKELY_ROUNDING
                    : deviation->mismatch.count * 10 < buffer_elements(deviation->buffer)
                        ? LIKELY_WRONG_EDGE
                        : LIKELY_WRONG_FORMULA;
    if (is_float && isfinite(needed.abs)) {
        with_number(with_number(reason, "abs", two_digits_up(needed.abs)), "rel", two_digits_up(needed.rel));
        with_number(reason, "ulp", needed.ulp);
    } else if (is_float) {
        with_number(reason, "non_finite", 1);
    }
    add_deviation(check, FAULT_WRONG_VALUE, deviation, reason);
}

void blame_objection(Check *check, const Plan *plan, const Buffer *buffer, const char *objection) {
    Reason *reason = with_launch(reason_new(REASON_REJECTED), plan, last_launch_with(plan, buffer));
    add(check, FAULT_WRONG_VALUE, buffer,
        with_text(with_text(reason, "buffer", buffer->name), "objection", objection), NULL, 0);
}

void blame_modified_input(Check *check, const Plan *plan, const Deviation *deviation) {
    add_deviation(check, FAULT_INPUT_MODIFIED, deviation,
                  deviation_reason(REASON_INPUT_CHANGED, plan, deviation));
}

void blame_dependence(Check *check, const Plan *plan, const Deviation *deviation, ReasonKind follows,
                      const Buffer *culprit) {
    Reason *reason =
        with_sizes(deviation_reason(follows, plan, deviation), culprit, last_launch_with(plan, culprit));
    FaultKind kind = follows == REASON_FOLLOWS_POISON || follows == REASON_FOLLOWS_LEFTOVERS
                         ? FAULT_UNINITIALIZED
                     : follows == REASON_FOLLOWS_CANARIES ? FAULT_OUT_OF_BOUNDS
                                                          : FAULT_RACE;
    reason->cause = kind == FAULT_RACE ? LIKELY_CHANCE : LIKELY_NONE;
    /* The index is of the result, so it says nothing about another buffer or about what lies outside. */
    if (culprit == deviation->buffer && kind != FAULT_OUT_OF_BOUNDS)
        add_deviation(check, kind, deviation, reason);
    else
        add(check, kind, culprit, reason, NULL, 0);
}
