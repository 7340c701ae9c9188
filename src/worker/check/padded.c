#include "worker/check/padded.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "worker/check/guard.h"
#include "worker/check/pattern.h"

enum { MIN_ZONE_SIZE = 64 << 10, MAX_ZONE_SIZE = 64 << 20 };

struct Padded {
    Device *device;
    Buffer buffer; /* with the count of the slice, if it is one */
    gboolean is_slice;
    Slice slice;
    guint64 canary;
    Resource *resource;
    Guard *guard;
    /* Where there is no guard: */
    Resource *whole;
    size_t front, back; /* the sizes of the canary zones */
    char *mirror;       /* the whole, on the host */
};

static gboolean works_in_place(Device *device, guint8 *host) {
    guint8 mark = 1;
    *host = 0;
    g_autoptr(Memory) memory = memory_wrap(device, host, 3, NULL);
    return memory && memory_fill(device, memory, 3, &mark, 1, NULL) && device_finish(device, NULL) &&
           *host == mark;
}

size_t padded_host_alignment(Device *device) {
    static gboolean probed;
    static size_t least;
    if (probed || !device_is_cpu(device))
        return least;
    probed = TRUE;
    size_t page = (size_t)getpagesize();
    guint8 *pages = g_aligned_alloc(2, page, page);
    for (size_t alignment = 1; alignment <= page && !least; alignment *= 2)
        if (works_in_place(device, pages + alignment))
            least = alignment;
    g_aligned_free(pages);
    return least;
}

/* How far past the buffer the work-items of a launch get if none of them is masked. */
static size_t reach_of(const Launch *launch, const Buffer *buffer) {
    double items = 1;
    double wanted = 1;
    for (guint d = 0; d < launch->dimensions; d++) {
        items *= (double)launch->global[d];
        wanted *= (double)launch->range[d];
    }
    double count = (double)buffer_elements(buffer);
    double beyond = (items * MAX(count / MAX(wanted, 1), 1) - count) * (double)buffer->layout->size;
    return (size_t)CLAMP(beyond, 0, MAX_ZONE_SIZE);
}

static gboolean allocate_with_zones(Padded *padded, const Plan *plan, GError **error) {
    size_t reach = 0;
    for (guint i = 0; i < plan->steps->len; i++) {
        const Step *step = plan->steps->pdata[i];
        if (step->launch)
            reach = MAX(reach, reach_of(step->launch, &padded->buffer));
    }
    size_t size = buffer_size(&padded->buffer);
    padded->front = MAX(MIN_ZONE_SIZE, memory_alignment(padded->device));
    padded->back = (reach / MIN_ZONE_SIZE + 2) * MIN_ZONE_SIZE;
    size_t total = padded->front + size + padded->back;
    padded->whole = resource_new_bytes(padded->device, padded->buffer.storage, total, error);
    padded->resource = padded->whole ? resource_part(padded->whole, padded->front, size, error) : NULL;
    padded->mirror = padded->resource ? g_malloc(total) : NULL;
    return padded->resource != NULL;
}

/* A kernel cannot tell SVM from other memory, so that too lies between guards where the device has them. */
static Padded *allocate(Padded wanted, const Plan *plan, GError **error) {
    Padded *padded = g_memdup2(&wanted, sizeof wanted);
    const Buffer *buffer = &padded->buffer;
    gboolean ok = resource_fits(padded->device, buffer, error);
    if (ok && buffer->storage == STORAGE_IMAGE)
        padded->mirror = g_malloc(buffer_size(buffer));
    else if (ok && padded_host_alignment(padded->device) &&
             buffer_size(buffer) <= device_limit(padded->device, "max_buffer_bytes"))
        padded->guard = guard_new(buffer, plan->buffers->len);
    if (padded->guard)
        padded->guard->first_element = (gint64)padded->slice.first;
    else if (!ok || (!padded->mirror && !allocate_with_zones(padded, plan, error)))
        g_clear_pointer(&padded, padded_free);
    return padded;
}

Padded *padded_new(Device *device, const Plan *plan, const Buffer *buffer, GError **error) {
    return allocate((Padded){.device = device, .buffer = *buffer}, plan, error);
}

Padded *padded_new_slice(Device *device, const Plan *plan, const Argument *slice, GError **error) {
    Padded wanted = {.device = device, .buffer = *slice->buffer, .is_slice = TRUE, .slice = slice->slice};
    wanted.buffer.count = slice->slice.count * slice->buffer->layout->count;
    return allocate(wanted, plan, error);
}

void padded_free(Padded *padded) {
    if (!padded)
        return;
    resource_free(padded->resource);
    resource_free(padded->whole);
    g_clear_pointer(&padded->guard, guard_free);
    g_free(padded->mirror);
    g_free(padded);
}

gboolean padded_lacks_guard(const Padded *padded) {
    return padded->whole != NULL;
}

static void lay_out(const Arrangement *arrangement, char *start, size_t front, size_t size, size_t back) {
    pattern_fill(start, front, arrangement->canary);
    if (arrangement->contents)
        memcpy(start + front, arrangement->contents, size);
    else
        pattern_fill(start + front, size, arrangement->poison);
    pattern_fill(start + front + size, back, arrangement->canary);
}

static Resource *arrange_in_guard(Padded *padded, const Arrangement *arrangement, GError **error) {
    Guard *guard = padded->guard;
    size_t size = buffer_size(&padded->buffer);
    size_t front = 0;
    if (arrangement->tight_alignment) {
        size_t alignment = MAX(arrangement->tight_alignment, padded->buffer.layout->alignment);
        alignment = MAX(alignment, padded_host_alignment(padded->device));
        front = (guard->size - size) / alignment * alignment;
    }
    g_clear_pointer(&padded->resource, resource_free);
    guard_reset(guard);
    guard->data = guard->pages + front;
    guard->canary = arrangement->canary;
    lay_out(arrangement, guard->pages, front, size, guard->size - size - front);
    padded->resource = resource_wrap(padded->device, guard->data, size, error);
    return padded->resource;
}

static Resource *arrange_image(Padded *padded, const Arrangement *arrangement, GError **error) {
    if (!padded->resource || padded->resource->spare_columns != arrangement->spare_columns) {
        void *host =
            padded_host_alignment(padded->device) && !arrangement->spare_columns ? padded->mirror : NULL;
        resource_free(padded->resource);
        padded->resource =
            resource_new_image(padded->device, &padded->buffer, arrangement->spare_columns, host, error);
    }
    if (!arrangement->contents)
        pattern_fill(padded->mirror, buffer_size(&padded->buffer), arrangement->poison);
    const void *contents = arrangement->contents ? arrangement->contents : padded->mirror;
    return padded->resource && resource_write(padded->resource, contents, error) ? padded->resource : NULL;
}

Resource *padded_arrange(Padded *padded, const Arrangement *arrangement, GError **error) {
    padded->canary = arrangement->canary;
    if (padded->guard)
        return arrange_in_guard(padded, arrangement, error);
    if (!padded->whole)
        return arrange_image(padded, arrangement, error);
    /* By a command: on NVIDIA an overrun does not reach canaries that came with CL_MEM_COPY_HOST_PTR. */
    size_t size = buffer_size(&padded->buffer);
    lay_out(arrangement, padded->mirror, padded->front, size, padded->back);
    return resource_write(padded->whole, padded->mirror, error) ? padded->resource : NULL;
}

/* A pass over a buffer's zones, from the lowest address up. An element may lie in two of them. */
typedef struct {
    const Padded *padded;
    const char *data; /* where the buffer starts */
    Breach *breach;
    gint64 last_index;
} Scan;

/* Adds the changed elements of a zone to the breach. */
static void scan_zone(Scan *scan, const char *zone, size_t size) {
    const Padded *padded = scan->padded;
    size_t unit = pattern_size(&padded->buffer);
    /* A zone that starts with a canary and equals itself one canary on has no other value. */
    if (size == 0 ||
        (memcmp(zone, &padded->canary, unit) == 0 && memcmp(zone, zone + unit, size - unit) == 0))
        return;
    for (const char *at = zone; at < zone + size; at += unit) {
        if (memcmp(at, &padded->canary, unit) == 0)
            continue;
        gint64 index = (gint64)padded->slice.first + element_at_byte(&padded->buffer, at - scan->data);
        if (!scan->breach->found) {
            scan->breach->index = index;
            memcpy(&scan->breach->value, at, unit);
        }
        scan->breach->found = TRUE;
        scan->breach->count += index != scan->last_index;
        scan->last_index = index;
    }
}

static int compare_addresses(const void *a, const void *b) {
    return (*(char *const *)a > *(char *const *)b) - (*(char *const *)a < *(char *const *)b);
}

static void inspect_guard(const Padded *padded, Breach *breach) {
    Guard *guard = padded->guard;
    const char *end = guard->data + buffer_size(&padded->buffer);
    qsort((void *)guard->chunks, guard->chunk_count, sizeof *guard->chunks, compare_addresses);
    guint chunk = 0;
    Scan scan = {padded, guard->data, breach, G_MININT64};
    for (; chunk < guard->chunk_count && guard->chunks[chunk] < guard->pages; chunk++)
        scan_zone(&scan, guard->chunks[chunk], GUARD_CHUNK_SIZE);
    scan_zone(&scan, guard->pages, (size_t)(guard->data - guard->pages));
    scan_zone(&scan, end, (size_t)(guard->pages + guard->size - end));
    for (; chunk < guard->chunk_count; chunk++)
        scan_zone(&scan, guard->chunks[chunk], GUARD_CHUNK_SIZE);
    if (!breach->found && guard->first_hit) {
        breach->found = TRUE;
        breach->index = guard_first_index(guard);
    }
}

gboolean padded_inspect(Padded *padded, Breach *breach, GError **error) {
    *breach = (Breach){.is_of_slice = padded->is_slice, .slice = padded->slice};
    if (padded->guard)
        inspect_guard(padded, breach);
    if (!padded->whole)
        return TRUE;
    size_t end = padded->front + buffer_size(&padded->buffer);
    if (!resource_read_at(padded->whole, 0, padded->front, padded->mirror, error) ||
        !resource_read_at(padded->whole, end, padded->back, padded->mirror + end, error))
        return FALSE;
    Scan scan = {padded, padded->mirror + padded->front, breach, G_MININT64};
    scan_zone(&scan, padded->mirror, padded->front);
    scan_zone(&scan, padded->mirror + end, padded->back);
    return TRUE;
}

const void *padded_contents(Padded *padded, GError **error) {
    char *data = padded->guard ? padded->guard->data : padded->mirror + padded->front;
    if (!padded->guard && !resource_read(padded->resource, data, error))
        return NULL;
    layout_blank_padding(padded->buffer.layout, data, buffer_size(&padded->buffer));
    return data;
}
