#include "worker/check/padded.h"

#include <string.h>
#include <unistd.h>

#include "worker/check/guard.h"
#include "worker/check/pattern.h"

enum { MIN_ZONE_SIZE = 64 << 10, MAX_ZONE_SIZE = 64 << 20 };

struct Padded {
    Device *device;
    const Buffer *buffer;
    guint64 canary;
    Memory *memory;
    Guard *guard;
    /* Where there is no guard: */
    Memory *whole;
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
    double count = (double)buffer->count;
    double beyond = (items * MAX(count / wanted, 1) - count) * (double)ELEMENTS[buffer->type].size;
    return (size_t)CLAMP(beyond, 0, MAX_ZONE_SIZE);
}

static gboolean allocate_with_zones(Padded *padded, const Plan *plan, GError **error) {
    size_t reach = 0;
    for (guint i = 0; i < plan->steps->len; i++) {
        const Step *step = plan->steps->pdata[i];
        if (step->launch)
            reach = MAX(reach, reach_of(step->launch, padded->buffer));
    }
    size_t size = buffer_size(padded->buffer);
    padded->front = MAX(MIN_ZONE_SIZE, memory_alignment(padded->device));
    padded->back = (reach / MIN_ZONE_SIZE + 2) * MIN_ZONE_SIZE;
    size_t total = padded->front + size + padded->back;
    padded->whole = memory_new(padded->device, total, error);
    padded->memory = padded->whole ? memory_part(padded->whole, padded->front, size, error) : NULL;
    padded->mirror = padded->memory ? g_malloc(total) : NULL;
    return padded->memory != NULL;
}

Padded *padded_new(Device *device, const Plan *plan, const Buffer *buffer, GError **error) {
    Padded *padded = g_new0(Padded, 1);
    padded->device = device;
    padded->buffer = buffer;
    if (padded_host_alignment(device) && buffer_size(buffer) <= device_limit(device, "max_buffer_bytes"))
        padded->guard = guard_new(buffer, plan->buffers->len);
    if (!padded->guard && !allocate_with_zones(padded, plan, error))
        g_clear_pointer(&padded, padded_free);
    return padded;
}

void padded_free(Padded *padded) {
    if (!padded)
        return;
    memory_free(padded->memory);
    memory_free(padded->whole);
    g_clear_pointer(&padded->guard, guard_free);
    g_free(padded->mirror);
    g_free(padded);
}

gboolean padded_has_guard(const Padded *padded) {
    return padded->guard != NULL;
}

static void lay_out(const Arrangement *arrangement, char *start, size_t front, size_t size, size_t back) {
    pattern_fill(start, front, arrangement->canary);
    if (arrangement->contents)
        memcpy(start + front, arrangement->contents, size);
    else
        pattern_fill(start + front, size, arrangement->poison);
    pattern_fill(start + front + size, back, arrangement->canary);
}

static Memory *arrange_in_guard(Padded *padded, const Arrangement *arrangement, GError **error) {
    Guard *guard = padded->guard;
    size_t size = buffer_size(padded->buffer);
    size_t front = 0;
    if (arrangement->tight_alignment) {
        size_t alignment = MAX(arrangement->tight_alignment, ELEMENTS[padded->buffer->type].size);
        alignment = MAX(alignment, padded_host_alignment(padded->device));
        front = (guard->size - size) / alignment * alignment;
    }
    g_clear_pointer(&padded->memory, memory_free);
    guard_reset(guard);
    guard->data = guard->pages + front;
    guard->canary = arrangement->canary;
    lay_out(arrangement, guard->pages, front, size, guard->size - size - front);
    padded->memory = memory_wrap(padded->device, guard->data, size, error);
    return padded->memory;
}

Memory *padded_arrange(Padded *padded, const Arrangement *arrangement, GError **error) {
    padded->canary = arrangement->canary;
    if (padded->guard)
        return arrange_in_guard(padded, arrangement, error);
    /* By a command: on NVIDIA an overrun does not reach canaries that came with CL_MEM_COPY_HOST_PTR. */
    size_t size = buffer_size(padded->buffer);
    lay_out(arrangement, padded->mirror, padded->front, size, padded->back);
    return memory_write(padded->device, padded->whole, 0, padded->front + size + padded->back, padded->mirror,
                        error)
               ? padded->memory
               : NULL;
}

/* Adds the changed elements of a zone to the breach. `data` is where the buffer starts. */
static void scan_zone(const Padded *padded, const char *data, const char *zone, size_t size, Breach *breach) {
    size_t element = ELEMENTS[padded->buffer->type].size;
    /* A zone that starts with a canary and equals itself one element on has no other value. */
    if (size == 0 ||
        (memcmp(zone, &padded->canary, element) == 0 && memcmp(zone, zone + element, size - element) == 0))
        return;
    for (const char *at = zone; at < zone + size; at += element) {
        if (memcmp(at, &padded->canary, element) == 0)
            continue;
        gint64 index = (at - data) / (gint64)element;
        if (breach->count++ == 0 || index < breach->index) {
            breach->index = index;
            memcpy(&breach->value, at, element);
        }
        breach->found = TRUE;
    }
}

static void inspect_guard(const Padded *padded, Breach *breach) {
    const Guard *guard = padded->guard;
    const char *end = guard->data + buffer_size(padded->buffer);
    scan_zone(padded, guard->data, guard->pages, (size_t)(guard->data - guard->pages), breach);
    scan_zone(padded, guard->data, end, (size_t)(guard->pages + guard->size - end), breach);
    for (guint i = 0; i < guard->chunk_count; i++)
        scan_zone(padded, guard->data, guard->chunks[i], GUARD_CHUNK_SIZE, breach);
    if (!breach->found && guard->first_hit)
        *breach = (Breach){.found = TRUE, .index = guard_first_index(guard)};
}

gboolean padded_inspect(Padded *padded, Breach *breach, GError **error) {
    *breach = (Breach){0};
    if (padded->guard) {
        inspect_guard(padded, breach);
        return TRUE;
    }
    size_t end = padded->front + buffer_size(padded->buffer);
    if (!memory_read(padded->device, padded->whole, 0, padded->front, padded->mirror, error) ||
        !memory_read(padded->device, padded->whole, end, padded->back, padded->mirror + end, error))
        return FALSE;
    scan_zone(padded, padded->mirror + padded->front, padded->mirror, padded->front, breach);
    scan_zone(padded, padded->mirror + padded->front, padded->mirror + end, padded->back, breach);
    return TRUE;
}

const void *padded_contents(Padded *padded, GError **error) {
    if (padded->guard)
        return padded->guard->data;
    char *data = padded->mirror + padded->front;
    return memory_read(padded->device, padded->memory, 0, buffer_size(padded->buffer), data, error) ? data
                                                                                                    : NULL;
}
