#include "worker/check/apart.h"

struct Apart {
    const Resource *whole;
    size_t offset, size; /* in bytes */
    guint8 *before;
    Padded *padded;
    const Resource *copy;
};

static gboolean overlap(Slice a, Slice b) {
    return MAX(a.first, b.first) < MIN(a.first + a.count, b.first + b.count);
}

gboolean slice_is_shared(const Plan *plan, const Launch *launch, guint index) {
    const Argument *slice = launch_argument(launch, index);
    if (slice->buffer->storage == STORAGE_SVM && plan->steps->len > 1)
        return TRUE;
    for (guint i = 0; slice->buffer->role != ROLE_INPUT && i < launch->arguments->len; i++) {
        const Argument *other = launch_argument(launch, i);
        if (i != index && other->buffer == slice->buffer && overlap(other->slice, slice->slice))
            return TRUE;
    }
    return FALSE;
}

gboolean plan_shares_slices(const Plan *plan) {
    for (guint s = 0; s < plan->steps->len; s++) {
        const Launch *launch = ((const Step *)plan->steps->pdata[s])->launch;
        for (guint i = 0; launch && i < launch->arguments->len; i++)
            if (launch_argument(launch, i)->is_slice && slice_is_shared(plan, launch, i))
                return TRUE;
    }
    return FALSE;
}

Apart *apart_new(const Plan *plan, const Argument *slice, const Resource *whole, Arrangement arrangement,
                 GError **error) {
    size_t element = slice->buffer->layout->size;
    g_autoptr(Apart) apart = g_new(Apart, 1);
    *apart = (Apart){whole,
                     slice->slice.first * element,
                     slice->slice.count * element,
                     g_malloc(slice->slice.count * element + 1),
                     padded_new_slice(whole->device, plan, slice, error),
                     NULL};
    arrangement.contents = apart->before;
    if (apart->padded && resource_read_at(whole, apart->offset, apart->size, apart->before, error))
        apart->copy = padded_arrange(apart->padded, &arrangement, error);
    return apart->copy ? g_steal_pointer(&apart) : NULL;
}

void apart_free(Apart *apart) {
    if (!apart)
        return;
    padded_free(apart->padded);
    g_free(apart->before);
    g_free(apart);
}

const Resource *apart_resource(const Apart *apart) {
    return apart->copy;
}

/* Only changed bytes go back, since another argument may have written to the others. */
gboolean apart_put_back(Apart *apart, Breach *breach, GError **error) {
    const guint8 *after =
        padded_inspect(apart->padded, breach, error) ? padded_contents(apart->padded, error) : NULL;
    g_autofree guint8 *merged = g_malloc(apart->size);
    if (!after || !resource_read_at(apart->whole, apart->offset, apart->size, merged, error))
        return FALSE;
    for (size_t i = 0; i < apart->size; i++)
        merged[i] = after[i] != apart->before[i] ? after[i] : merged[i];
    return resource_write_at(apart->whole, apart->offset, apart->size, merged, error) &&
           device_finish(apart->whole->device, error);
}
