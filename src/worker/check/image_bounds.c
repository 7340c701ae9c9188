#include "worker/check/image_bounds.h"

#include <string.h>

#include "support/error.h"

/* The wrong accesses of one launch. */
typedef struct {
    GArray *accesses; /* ImageAccess, sorted */
    gboolean is_complete;
} Logged;

static void logged_clear(Logged *logged) {
    g_clear_pointer(&logged->accesses, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Logged, logged_clear)

typedef struct {
    const Plan *plan;
    ImageLog *log;
    Trial *trial;
    Check *check;
} Watch;

static ChannelClass class_of(const Buffer *image) {
    const ElementInfo *channel = &ELEMENTS[image->layout->type];
    if (channel->is_float || image->image.is_normalized)
        return CLASS_FLOAT;
    return channel->is_signed ? CLASS_SIGNED : CLASS_UNSIGNED;
}

static gboolean may_be_in(const ImageAccess *access, const Buffer *buffer, size_t spare_columns) {
    const Image *image = &buffer->image;
    return buffer->storage == STORAGE_IMAGE && access->kind == image->kind &&
           access->held_class == class_of(buffer) &&
           (size_t)access->sizes[0] == image->sizes[0] + spare_columns &&
           (size_t)access->sizes[1] == image->sizes[1] && (size_t)access->sizes[2] == image->sizes[2];
}

static gboolean launch_has(const Launch *launch, const Buffer *buffer) {
    for (guint i = 0; i < launch->arguments->len; i++)
        if (launch_argument(launch, i)->buffer == buffer)
            return TRUE;
    return FALSE;
}

/* Whether the wrappers could take another image of the launch for this one. */
static gboolean has_double(const Launch *launch, const Buffer *image) {
    for (guint i = 0; i < launch->arguments->len; i++) {
        const Buffer *other = launch_argument(launch, i)->buffer;
        if (other && other != image && other->storage == STORAGE_IMAGE &&
            other->image.kind == image->image.kind && class_of(other) == class_of(image) &&
            memcmp(other->image.sizes, image->image.sizes, sizeof image->image.sizes) == 0)
            return TRUE;
    }
    return FALSE;
}

/* Runs the case from its start. It goes on until a launch from `*position` on has logged something, but not
 * beyond `last`, and leaves that launch's position and log. */
static gboolean run_until_logged(const Watch *watch, const Buffer *widened, guint *position, guint last,
                                 Logged *logged, GError **error) {
    if (!trial_start(watch->trial, &(Conditions){.widened = widened, .stage = STAGE_PROBE}, error))
        return FALSE;
    for (guint i = 0;; i++) {
        logged_clear(logged);
        if (!trial_step(watch->trial, i, error) ||
            !(logged->accesses = image_log_take(watch->log, &logged->is_complete, error)))
            return FALSE;
        if (i == last || (i >= *position && logged->accesses->len)) {
            *position = i;
            return TRUE;
        }
    }
}

/* Those of `all` that may be in the image, less one for each equal access in `others`, which may be NULL. */
static GArray *accesses_in(const Buffer *image, size_t spare_columns, const GArray *all,
                           const GArray *others) {
    GArray *own = g_array_new(FALSE, FALSE, sizeof(ImageAccess));
    guint next = 0;
    for (guint i = 0; i < all->len; i++) {
        const ImageAccess *access = &g_array_index(all, ImageAccess, i);
        int order = 1;
        while (others && next < others->len &&
               (order = image_access_compare(&g_array_index(others, ImageAccess, next), access)) < 0)
            next++;
        if (order == 0)
            next++;
        else if (may_be_in(access, image, spare_columns))
            g_array_append_val(own, *access);
    }
    return own;
}

/* Where two images are alike, the launch is run again with this one a column wider. Its own accesses are then
 * missing from those at the usual size or, if a full log cannot show that, are those at the new size. */
static GArray *find_accesses(const Watch *watch, guint position, const Buffer *image, const Logged *logged,
                             GError **error) {
    g_autoptr(GArray) possible = accesses_in(image, 0, logged->accesses, NULL);
    if (!possible->len || !has_double(((const Step *)watch->plan->steps->pdata[position])->launch, image))
        return g_steal_pointer(&possible);
    g_auto(Logged) again = {0};
    g_autoptr(GError) failure = NULL;
    if (!run_until_logged(watch, image, &position, position, &again, &failure)) {
        /* An image that is as wide as the device allows stays under suspicion. */
        if (failure->code != ERROR_CRASH)
            return g_steal_pointer(&possible);
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    return logged->is_complete && again.is_complete ? accesses_in(image, 0, possible, again.accesses)
                                                    : accesses_in(image, 1, again.accesses, NULL);
}

static void blame_accesses(const Watch *watch, const Step *step, const Buffer *image, const GArray *accesses,
                           gboolean is_complete) {
    /* By whether they are writes. */
    ImageBreach breaches[2] = {0};
    const ImageAccess *latest[2] = {0};
    for (guint i = 0; i < accesses->len; i++) {
        const ImageAccess *access = &g_array_index(accesses, ImageAccess, i);
        if (access->taken_class != access->held_class) {
            blame_image_function(watch->check, watch->plan, image, step, access);
            continue;
        }
        ImageBreach *breach = &breaches[access->is_write];
        if (!breach->first)
            breach->first = access;
        if (is_complete && (!latest[access->is_write] ||
                            memcmp(latest[access->is_write]->at, access->at, sizeof access->at) != 0))
            breach->pixels++;
        latest[access->is_write] = access;
    }
    const ImageBreach *worst = &breaches[breaches[TRUE].first != NULL];
    if (worst->first)
        blame_image_breach(watch->check, watch->plan, image, step, worst);
}

static gboolean blame_launch(const Watch *watch, guint position, const Logged *logged, GError **error) {
    const Step *step = watch->plan->steps->pdata[position];
    guint owned = 0;
    /* If no image owns up to the accesses, all that could have had them are named. */
    for (int is_exact = TRUE; is_exact >= FALSE && !owned; is_exact--) {
        for (guint i = 0; i < watch->plan->buffers->len; i++) {
            const Buffer *image = watch->plan->buffers->pdata[i];
            if (!launch_has(step->launch, image))
                continue;
            g_autoptr(GArray) own = is_exact ? find_accesses(watch, position, image, logged, error)
                                             : accesses_in(image, 0, logged->accesses, NULL);
            if (!own)
                return FALSE;
            blame_accesses(watch, step, image, own, logged->is_complete);
            owned += own->len;
        }
    }
    return TRUE;
}

/* Each faulty launch takes further runs, and the case has failed with the first, so only a few are told. */
static gboolean watch_case(const Watch *watch, GError **error) {
    enum { MOST_FAULTY_LAUNCHES = 8 };
    guint last = watch->plan->steps->len - 1;
    for (guint position = 0, told = 0; position <= last && told < MOST_FAULTY_LAUNCHES; position++, told++) {
        g_auto(Logged) logged = {0};
        if (!run_until_logged(watch, NULL, &position, last, &logged, error) ||
            (logged.accesses->len && !blame_launch(watch, position, &logged, error)))
            return FALSE;
    }
    return TRUE;
}

static gboolean passes_image(const Plan *plan) {
    for (guint s = 0; s < plan->steps->len; s++) {
        const Launch *launch = ((const Step *)plan->steps->pdata[s])->launch;
        for (guint i = 0; launch && i < launch->arguments->len; i++)
            if (launch_argument(launch, i)->buffer &&
                launch_argument(launch, i)->buffer->storage == STORAGE_IMAGE)
                return TRUE;
    }
    return FALSE;
}

/* A `const sampler_t` outside any function becomes a number there, which only later OpenCL C allows. */
static gboolean wrap(ImageBounds *bounds) {
    static const char *const OPTIONS[] = {NULL, "-cl-std=CL2.0", "-cl-std=CL3.0"};
    bounds->subject.wrapping = &bounds->wrapping;
    beacon()->stage = STAGE_PROBE;
    g_autoptr(GPtrArray) calls = NULL;
    for (size_t i = 0; !calls && i < G_N_ELEMENTS(OPTIONS); i++) {
        bounds->wrapping =
            (Wrapping){image_log_prelude(bounds->log), OPTIONS[i], image_log_memory(bounds->log)};
        calls = subject_calls(&bounds->subject, &(Variant){0}, NULL);
    }
    beacon()->stage = STAGE_PLAIN;
    return calls != NULL;
}

static Reason *obstacle_to_wrapping(ImageBounds *bounds, ProbeLevel level) {
    if (!plan_has_source(bounds->subject.plan))
        return reason_new(REASON_IMAGES_NO_SOURCE);
    if (level != PROBE_NONE && !(bounds->log = image_log_new(bounds->subject.device)))
        return reason_new(REASON_IMAGES_NO_LOG);
    return level != PROBE_NONE && wrap(bounds) ? NULL : reason_new(REASON_IMAGES_UNBUILT);
}

gboolean image_bounds_check(ImageBounds *bounds, Trial *trial, ProbeLevel level, Check *check,
                            GError **error) {
    const Plan *plan = bounds->subject.plan;
    if (!passes_image(plan))
        return TRUE;
    Reason *obstacle = obstacle_to_wrapping(bounds, level);
    guint faults = check->faults->len;
    if (obstacle)
        check_not_run(check, obstacle);
    else if (!watch_case(&(Watch){plan, bounds->log, trial, check}, error))
        return FALSE;
    if (check->faults->len > faults)
        return TRUE;
    bounds->subject.wrapping = NULL;
    return obstacle || trial_finish(trial, error);
}

void image_bounds_clear(ImageBounds *bounds) {
    g_clear_pointer(&bounds->log, image_log_free);
}
