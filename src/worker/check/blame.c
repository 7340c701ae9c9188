#include "worker/check/blame.h"

#include <float.h>
#include <math.h>

static gboolean takes(const Step *step, const Buffer *buffer) {
    for (guint i = 0; step->launch && i < step->launch->arguments->len; i++) {
        const Argument *argument = &g_array_index(step->launch->arguments, Argument, i);
        if (argument->kind == ARGUMENT_BUFFER && argument->buffer == buffer)
            return TRUE;
    }
    return FALSE;
}

static const Step *last_launch_with(const Plan *plan, const Buffer *buffer) {
    for (guint i = plan->steps->len; i-- > 0;)
        if (takes(plan->steps->pdata[i], buffer))
            return plan->steps->pdata[i];
    return NULL;
}

char *describe_launch(const Plan *plan, const Step *step) {
    guint number = 0;
    guint count = 0;
    for (guint i = 0; i < plan->steps->len; i++) {
        count += ((const Step *)plan->steps->pdata[i])->launch != NULL;
        if (plan->steps->pdata[i] == step)
            number = count;
    }
    const char *kernel = step->launch->kernel.name;
    return count == 1 ? g_strdup_printf("the launch of %s (%s)", kernel, step->location)
                      : g_strdup_printf("launch %u of %u (%s, %s)", number, count, kernel, step->location);
}

static size_t work_items(const Step *step) {
    return step->launch->global[0] * step->launch->global[1] * step->launch->global[2];
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static void append_sizes(GString *text, const Step *step, const Buffer *buffer) {
    size_t items = work_items(step);
    g_string_append_printf(text, "the launch has %zu work-item%s; %s has %zu element%s", items, plural(items),
                           buffer->name, buffer->count, plural(buffer->count));
}

static void append_element(GString *text, const Buffer *buffer, const void *elements, size_t index) {
    g_autofree char *value = element_format(buffer->type, elements, index);
    g_string_append(text, value);
}

static void add(Check *check, FaultKind kind, const Buffer *buffer, const GString *text, const gint64 *index,
                gint64 count) {
    if (check_find_fault(check, kind, buffer->name))
        return;
    Fault *fault = check_add_fault(check, kind, buffer->name, text->str);
    fault->has_index = index != NULL;
    fault->index = index ? *index : 0;
    fault->count = count;
}

static void add_finding(Check *check, FaultKind kind, const Finding *finding, const GString *text) {
    add(check, kind, finding->buffer, text, &(gint64){(gint64)finding->mismatch.first},
        (gint64)finding->mismatch.count);
}

void blame_breach(Check *check, const Plan *plan, const Buffer *buffer, const Step *step,
                  const Breach *breach) {
    g_autofree char *launch = describe_launch(plan, step);
    g_autoptr(GString) text = g_string_new(launch);
    if (breach->count) {
        g_string_append_printf(
            text, " writes %" G_GINT64_FORMAT " element%s outside %s, first %s[%" G_GINT64_FORMAT "] = ",
            breach->count, plural((size_t)breach->count), buffer->name, buffer->name, breach->index);
        append_element(text, buffer, &breach->value, 0);
    } else {
        g_string_append_printf(text, " reads outside %s, first at %s[%" G_GINT64_FORMAT "]", buffer->name,
                               buffer->name, breach->index);
    }
    g_string_append(text, ".\nLikely cause: ");
    if (breach->index < 0)
        g_string_append(text, "an index below 0 at the first edge, or one that overflows its type: ");
    else if (breach->index > G_MAXINT32 && buffer->count <= G_MAXINT32)
        g_string_append(text, "an unsigned index that went below 0: ");
    else if (work_items(step) > buffer->count)
        g_string_append(text, "an access that no mask guards: ");
    else
        g_string_append(text, "a wrong index, stride or bound, or too small a buffer: ");
    append_sizes(text, step, buffer);
    add(check, FAULT_OUT_OF_BOUNDS, buffer, text, &breach->index, breach->count);
}

/* "after the launch of k (…), 3 of y's 100 elements <are what>, first y[7]" */
static GString *describe_finding(const Plan *plan, const Finding *finding, const char *what) {
    const Buffer *buffer = finding->buffer;
    const Step *step = finding->step ? finding->step : last_launch_with(plan, buffer);
    GString *text = g_string_new(NULL);
    if (step) {
        g_autofree char *launch = describe_launch(plan, step);
        g_string_append_printf(text, "after %s, ", launch);
    }
    size_t count = finding->mismatch.count;
    g_string_append_printf(text, "%zu of %s's %zu element%s %s %s, first %s[%zu]", count, buffer->name,
                           buffer->count, plural(buffer->count), count == 1 ? "is" : "are", what,
                           buffer->name, finding->mismatch.first);
    return text;
}

static void append_values(GString *text, const Finding *finding, const char *source) {
    g_string_append(text, ": found ");
    append_element(text, finding->buffer, finding->found, finding->mismatch.first);
    g_string_append_printf(text, ", %s ", source);
    append_element(text, finding->buffer, finding->expected, finding->mismatch.first);
}

void blame_unwritten(Check *check, const Plan *plan, const Finding *finding) {
    const Mismatch *mismatch = &finding->mismatch;
    g_autoptr(GString) text = describe_finding(plan, finding, "unwritten");
    if (mismatch->count > 1)
        g_string_append_printf(text, " and last %s[%zu]", finding->buffer->name, mismatch->last);
    if (finding->expected) {
        g_string_append(text, "; the first was expected to be ");
        append_element(text, finding->buffer, finding->expected, mismatch->first);
    }
    g_string_append(text, ".\nLikely cause: ");
    const Step *step = last_launch_with(plan, finding->buffer);
    if (step) {
        gboolean is_tail = mismatch->first + mismatch->count == finding->buffer->count;
        g_string_append(text, is_tail ? "a range or mask that stops short: "
                                      : "an index or count that skips them: ");
        append_sizes(text, step, finding->buffer);
    } else {
        g_string_append(text, "no launch is given this buffer");
    }
    add_finding(check, FAULT_UNWRITTEN, finding, text);
}

/* Rounded up, so that what is printed does pass. */
static double two_digits_up(double value) {
    value = MAX(value, DBL_MIN);
    double unit = pow(10, floor(log10(value)) - 1);
    return (floor(value / unit) + 1) * unit;
}

void blame_wrong_values(Check *check, const Plan *plan, const Finding *finding, const char *source) {
    g_autoptr(GString) text = describe_finding(plan, finding, "wrong");
    append_values(text, finding, source);
    Tolerance needed = finding->mismatch.needed;
    gboolean is_float = ELEMENTS[finding->buffer->type].is_float;
    g_string_append_printf(text, ".\nLikely cause: %s",
                           is_float && finding->mismatch.worst_rel < 0.01
                               ? "rounding, or a less exact formula"
                           : finding->mismatch.count * 10 < finding->buffer->count
                               ? "a wrong index or bound at an edge, or a missing barrier"
                               : "a wrong formula, index or argument");
    if (is_float && isfinite(needed.abs)) {
        g_string_append_printf(text, ". It would pass with { abs = %.2g }", two_digits_up(needed.abs));
        if (isfinite(needed.rel))
            g_string_append_printf(text, ", { rel = %.2g }", two_digits_up(needed.rel));
        g_string_append_printf(text, " or { ulp = %.0f }", needed.ulp);
    } else if (is_float) {
        g_string_append(text, ". No tolerance would pass: a value is NaN or infinite");
    }
    add_finding(check, FAULT_WRONG_VALUE, finding, text);
}

void blame_objection(Check *check, const Plan *plan, const Buffer *buffer, const char *objection) {
    const Step *step = last_launch_with(plan, buffer);
    g_autofree char *launch = step ? describe_launch(plan, step) : g_strdup("no launch");
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "after %s, verify rejects %s: %s", launch, buffer->name, objection);
    add(check, FAULT_WRONG_VALUE, buffer, text, NULL, 0);
}

void blame_modified_input(Check *check, const Plan *plan, const Finding *finding) {
    g_autoptr(GString) text = describe_finding(plan, finding, "changed");
    append_values(text, finding, "it was");
    g_string_append(text,
                    ".\nLikely cause: arguments in the wrong order, or a kernel that works in place, whose "
                    "buffer should be declared with inout()");
    add_finding(check, FAULT_INPUT_MODIFIED, finding, text);
}

void blame_dependence(Check *check, const Plan *plan, const Finding *finding, FaultKind kind,
                      const Buffer *culprit, const char *when, const char *cause) {
    g_autofree char *what = g_strconcat("different when ", when, NULL);
    g_autoptr(GString) text = describe_finding(plan, finding, what);
    append_values(text, finding, "otherwise");
    g_string_append_printf(text, ".\nLikely cause: %s", cause);
    const Step *step = last_launch_with(plan, culprit);
    if (kind == FAULT_OUT_OF_BOUNDS && step) {
        g_string_append(text, ": ");
        append_sizes(text, step, culprit);
    }
    /* The index is of the result, so it says nothing about another buffer or about what lies outside. */
    if (culprit == finding->buffer && kind != FAULT_OUT_OF_BOUNDS)
        add_finding(check, kind, finding, text);
    else
        add(check, kind, culprit, text, NULL, 0);
}
