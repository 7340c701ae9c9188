#include "worker/timing/shared_buffers.h"

#include <string.h>

#include "suite/contents.h"
#include "support/stash.h"

typedef enum { USE_CONSTANT, USE_WORKING } Use;

typedef struct {
    Use use;
    const Buffer *buffer; /* the first that it was made for */
    char *identity;       /* of a constant's contents */
    Resource *resource;
    guint takers; /* a bit for each side */
} Item;

struct SharedBuffers {
    Device *device;
    gboolean same_suite;
    GArray *items;
};

static void item_clear(gpointer data) {
    Item *item = data;
    g_free(item->identity);
    resource_free(item->resource);
}

SharedBuffers *shared_buffers_new(Device *device, gboolean same_suite) {
    SharedBuffers *shared = g_new(SharedBuffers, 1);
    *shared = (SharedBuffers){device, same_suite, g_array_new(FALSE, FALSE, sizeof(Item))};
    g_array_set_clear_func(shared->items, item_clear);
    return shared;
}

void shared_buffers_free(SharedBuffers *shared) {
    g_array_unref(shared->items);
    g_free(shared);
}

/* The other side's matching item, by preference the one of the same name. */
static Resource *take_shared(SharedBuffers *shared, Side side, Use use, const Buffer *buffer,
                             const char *identity) {
    Item *match = NULL;
    for (guint i = 0; i < shared->items->len; i++) {
        Item *item = &g_array_index(shared->items, Item, i);
        if (item->use == use && resource_serves_both(item->buffer, buffer) && !(item->takers & 1U << side) &&
            g_strcmp0(item->identity, identity) == 0 &&
            (!match || (g_str_equal(item->buffer->name, buffer->name) &&
                        !g_str_equal(match->buffer->name, buffer->name))))
            match = item;
    }
    if (match)
        match->takers |= 1U << side;
    return match ? match->resource : NULL;
}

static Resource *add(SharedBuffers *shared, Side side, Use use, const Buffer *buffer, const char *identity,
                     Resource *resource) {
    Item item = {use, buffer, g_strdup(identity), resource, 1U << side};
    g_array_append_val(shared->items, item);
    return resource;
}

static Resource *working(SharedBuffers *shared, Side side, const Buffer *buffer, GError **error) {
    Resource *resource = take_shared(shared, side, USE_WORKING, buffer, NULL);
    return resource
               ? resource
               : add(shared, side, USE_WORKING, buffer, NULL, resource_new(shared->device, buffer, error));
}

/* What a Lua function gives is stashed with its digest, so that only the first round waits for it. */
static GBytes *computed_contents(const char *key, const Buffer *buffer, Fill *fill, char **identity,
                                 GError **error) {
    g_autofree char *digest_key = g_strconcat(key, "\ndigest", NULL);
    g_autoptr(GBytes) digest = stash_get(digest_key);
    GBytes *stashed = digest && buffer->count ? stash_get(key) : NULL;
    if (stashed) {
        *identity = g_strndup(g_bytes_get_data(digest, NULL), g_bytes_get_size(digest));
        return stashed;
    }
    const void *contents = fill_contents(fill, error);
    if (!contents)
        return NULL;
    *identity = g_compute_checksum_for_data(G_CHECKSUM_MD5, contents, buffer_size(buffer));
    stash_put(key, contents, buffer_size(buffer));
    stash_put(digest_key, *identity, strlen(*identity));
    return g_bytes_new_static(contents, buffer_size(buffer));
}

/* `step` is 0 for the buffer's own fill, else the number of a write(). */
static Resource *constant(SharedBuffers *shared, const Subject *subject, const Buffer *buffer, Fill *fill,
                          guint step, GError **error) {
    g_autofree char *identity = g_strdup(fill_recipe(fill));
    g_autoptr(GBytes) computed = NULL;
    if (!identity) {
        g_autofree char *key =
            g_strdup_printf("fill\n%s\n%s\n%u\n%u", shared->same_suite ? "" : SIDE_NAMES[subject->side],
                            subject->plan->name, buffer->position, step);
        computed = computed_contents(key, buffer, fill, &identity, error);
        if (!computed)
            return NULL;
    }
    Resource *resource = take_shared(shared, subject->side, USE_CONSTANT, buffer, identity);
    if (resource)
        return resource;
    const void *contents = computed ? g_bytes_get_data(computed, NULL) : fill_contents(fill, error);
    resource = contents ? resource_new(shared->device, buffer, error) : NULL;
    if (resource && !resource_write(resource, contents, error))
        g_clear_pointer(&resource, resource_free);
    return add(shared, subject->side, USE_CONSTANT, buffer, identity, resource);
}

static gboolean is_rewritten(const Plan *plan, const Buffer *buffer) {
    for (guint i = 0; i < plan->steps->len; i++)
        if (!((const Step *)plan->steps->pdata[i])->launch &&
            ((const Step *)plan->steps->pdata[i])->buffer == buffer)
            return TRUE;
    return FALSE;
}

static gboolean supply_buffer(SharedBuffers *shared, const Subject *subject, const Buffer *buffer,
                              Supplies *supplies, GError **error) {
    Resource *filled = buffer->fill ? constant(shared, subject, buffer, buffer->fill, 0, error) : NULL;
    if (buffer->fill && !filled)
        return FALSE;
    if (buffer->role == ROLE_INPUT && !is_rewritten(subject->plan, buffer)) {
        supplies->buffers[buffer->position] = filled;
        return TRUE;
    }
    supplies->pristine[buffer->position] = filled;
    supplies->buffers[buffer->position] = working(shared, subject->side, buffer, error);
    return supplies->buffers[buffer->position] != NULL;
}

gboolean shared_buffers_supply(SharedBuffers *shared, const Subject *subject, Supplies *supplies,
                               GError **error) {
    const Plan *plan = subject->plan;
    *supplies = (Supplies){g_new0(Resource *, plan->buffers->len), g_new0(Resource *, plan->buffers->len),
                           g_new0(Resource *, plan->steps->len)};
    for (guint i = 0; i < plan->buffers->len; i++)
        if (!supply_buffer(shared, subject, plan->buffers->pdata[i], supplies, error))
            return FALSE;
    for (guint i = 0; i < plan->steps->len; i++) {
        const Step *step = plan->steps->pdata[i];
        if (!step->launch &&
            !(supplies->writes[i] = constant(shared, subject, step->buffer, step->fill, i + 1, error)))
            return FALSE;
    }
    return TRUE;
}

void supplies_clear(Supplies *supplies) {
    g_free((void *)supplies->buffers);
    g_free((void *)supplies->pristine);
    g_free((void *)supplies->writes);
}
