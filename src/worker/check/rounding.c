#include "worker/check/rounding.h"

#include "stats/summary.h"
#include "suite/contents.h"
#include "support/random.h"
#include "worker/check/trial.h"

/* The first direction shrinks all inputs alike, which shows the bias of adding one number again and again. */
enum { DIRECTIONS = 4, STEPS = 5 };
static const double WEIGHTS[STEPS] = {1, -4, 6, -4, 1};
/* The root of the weights' squares is 8.4, and the median size of a normal error is 0.67 deviations. */
static const double DIFFERENCE_PER_DEVIATION = 8.4 * 0.67;
static const double EXCUSED_DEVIATIONS = 8;

struct Rounding {
    const Subject *subject;
    double **differences; /* by position: for each direction, one for each element; NULL until measured */
};

Rounding *rounding_new(const Subject *subject) {
    return g_memdup2(&(Rounding){subject, NULL}, sizeof(Rounding));
}

void rounding_free(Rounding *rounding) {
    for (guint i = 0; rounding->differences && i < rounding->subject->plan->buffers->len; i++)
        g_free(rounding->differences[i]);
    g_free((void *)rounding->differences);
    g_free(rounding);
}

/* This is both the step and the most that is ever excused: a thousandth for `float`. A half is too coarse. */
static double step_of(ElementType type) {
    return type == ELEMENT_FLOAT16 ? 0 : 3 * sqrt(ELEMENTS[type].epsilon);
}

/* The largest step of any of its numbers. */
static double step_for(const Buffer *buffer) {
    if (layout_has_type(buffer->layout, ELEMENT_FLOAT32))
        return step_of(ELEMENT_FLOAT32);
    return layout_has_type(buffer->layout, ELEMENT_FLOAT64) ? step_of(ELEMENT_FLOAT64) : 0;
}

gboolean rounding_is_thinkable(const Buffer *buffer, double drift) {
    return drift <= step_for(buffer);
}

gboolean rounding_is_measurable(const Rounding *rounding) {
    const GPtrArray *buffers = rounding->subject->plan->buffers;
    for (guint i = 0; i < buffers->len; i++)
        if (((const Buffer *)buffers->pdata[i])->fill && step_for(buffers->pdata[i]) > 0)
            return TRUE;
    return FALSE;
}

/* Values only shrink, so one that serves as an index stays within its bounds. */
static void *shrunk_contents(const Subject *subject, const Buffer *buffer, guint direction, guint step) {
    const void *given = buffer->fill && step_for(buffer) > 0
                            ? fill_contents(subject_values(subject, buffer)->fill, NULL)
                            : NULL;
    void *shrunk = given ? buffer_copy(buffer, given) : NULL;
    for (size_t i = 0; given && i < buffer->count; i++) {
        double share = direction ? random_unit(random_at(random_at(direction, buffer->position), i)) : 1;
        Place place = layout_place(buffer->layout, i);
        double value = layout_load(buffer->layout, given, i).real * (1 - step * share * step_of(place.type));
        if (step_of(place.type) > 0)
            element_store(place.type, (char *)shrunk + place.offset, 0, (Number){.real = value});
    }
    return shrunk;
}

static gboolean run_step(const Rounding *rounding, Trial *trial, guint direction, guint step) {
    const GPtrArray *buffers = rounding->subject->plan->buffers;
    g_autoptr(GPtrArray) contents = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < buffers->len; i++)
        g_ptr_array_add(contents, shrunk_contents(rounding->subject, buffers->pdata[i], direction, step));
    if (!trial_run(trial, &(Conditions){.contents = contents->pdata, .stage = STAGE_PROBE}, NULL))
        return FALSE;
    for (guint b = 0; b < buffers->len; b++) {
        const Buffer *buffer = buffers->pdata[b];
        const void *result =
            step_for(buffer) > 0 && buffer->role != ROLE_INPUT ? trial_result(trial, buffer) : NULL;
        if (result && !rounding->differences[b])
            rounding->differences[b] = g_new0(double, DIRECTIONS * buffer->count);
        for (size_t i = 0; result && i < buffer->count; i++)
            rounding->differences[b][direction * buffer->count + i] +=
                WEIGHTS[step] * layout_load(buffer->layout, result, i).real;
    }
    return TRUE;
}

/* These runs have a check of their own, since what the kernel does with other inputs is not its fault. */
static void measure(Rounding *rounding) {
    const Subject *subject = rounding->subject;
    rounding->differences = g_new0(double *, subject->plan->buffers->len);
    g_autoptr(Check) unheard = check_new(subject->plan->name, subject->side);
    g_autoptr(Trial) trial = rounding_is_measurable(rounding) ? trial_new(subject, unheard, NULL) : NULL;
    gboolean ok = trial != NULL;
    for (guint run = 0; ok && run < DIRECTIONS * STEPS; run++)
        ok = run_step(rounding, trial, run / STEPS, run % STEPS);
    for (guint i = 0; !ok && i < subject->plan->buffers->len; i++)
        g_clear_pointer(&rounding->differences[i], g_free);
}

/* The median over the elements, so that the few at a kink or a jump of the function do not count. With
 * `sizes` it is relative to them. */
static double typical_difference(const Buffer *buffer, const double *differences, const void *expected,
                                 guint column, gboolean is_relative) {
    g_autofree double *sizes = g_new(double, buffer->count);
    double largest = 0;
    for (guint direction = 0; direction < DIRECTIONS; direction++, differences += buffer->count) {
        size_t count = 0;
        for (size_t i = 0; i < buffer->count; i++) {
            double value = fabs(layout_load(buffer->layout, expected, i).real);
            if (layout_place(buffer->layout, i).column == column && value > 0 && isfinite(value) &&
                isfinite(differences[i]))
                sizes[count++] = fabs(differences[i]) / (is_relative ? value : 1);
        }
        largest = fmax(largest, count ? select_median(sizes, count) : 0);
    }
    return largest;
}

void rounding_excuse(Rounding *rounding, const Buffer *buffer, const void *found, const void *expected,
                     guint8 *wanted) {
    if (!rounding->differences)
        measure(rounding);
    const double *differences = rounding->differences[buffer->position];
    if (!differences)
        return;
    /* Each field of a struct has a noise of its own. */
    g_autofree struct {
        gboolean is_known;
        double absolute, relative;
    } *columns = g_malloc0_n(buffer->layout->column_count, sizeof *columns);
    for (size_t i = 0; i < buffer->count; i++) {
        Place place = layout_place(buffer->layout, i);
        if (!wanted[i] || step_of(place.type) == 0)
            continue;
        if (!columns[place.column].is_known) {
            columns[place.column].is_known = TRUE;
            columns[place.column].absolute =
                typical_difference(buffer, differences, expected, place.column, FALSE);
            columns[place.column].relative =
                typical_difference(buffer, differences, expected, place.column, TRUE);
        }
        double value = layout_load(buffer->layout, expected, i).real;
        double noise = fmax(columns[place.column].absolute, columns[place.column].relative * fabs(value));
        for (guint direction = 0; direction < DIRECTIONS; direction++)
            noise = fmax(noise, fabs(differences[direction * buffer->count + i]));
        if (fabs(layout_load(buffer->layout, found, i).real - value) <=
            EXCUSED_DEVIATIONS * noise / DIFFERENCE_PER_DEVIATION)
            wanted[i] = 0;
    }
}
