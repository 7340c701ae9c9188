#include "worker/check/image_log.h"

#include <string.h>
#include <sys/mman.h>

#include "worker/check/padded.h"

extern const unsigned char IMAGE_WRAPPERS[];

enum { CAPACITY = 1 << 20, LOG_SIZE = (CAPACITY + 1) * sizeof(ImageAccess) };
G_STATIC_ASSERT(sizeof(ImageAccess) == sizeof(cl_int8));

/* Every worker asks for the same address, so that the compiler's cache has the wrapped program. */
#define USUAL_ADDRESS ((void *)0x200000000000)

struct ImageLog {
    void *pages; /* MAP_FAILED unless it is host memory */
    Resource *memory;
    char *prelude;
};

static gboolean empty(const ImageLog *log, GError **error) {
    return resource_write_at(log->memory, 0, sizeof(gint32), &(gint32){0}, error) &&
           device_finish(log->memory->device, error);
}

ImageLog *image_log_new(Device *device) {
    g_autoptr(ImageLog) log = g_new0(ImageLog, 1);
    log->pages = padded_host_alignment(device) ? mmap(USUAL_ADDRESS, LOG_SIZE, PROT_READ | PROT_WRITE,
                                                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                                               : MAP_FAILED;
    log->memory = log->pages != MAP_FAILED ? resource_wrap(device, log->pages, LOG_SIZE, NULL)
                                           : resource_new_bytes(device, STORAGE_SVM, LOG_SIZE, NULL);
    if (!log->memory || !empty(log, NULL))
        return NULL;
    log->prelude = g_strdup_printf("#define CLGAUGE_LOG %pUL\n#define CLGAUGE_CAPACITY %d\n%s",
                                   (void *)log->memory->address, CAPACITY, IMAGE_WRAPPERS);
    return g_steal_pointer(&log);
}

void image_log_free(ImageLog *log) {
    resource_free(log->memory);
    if (log->pages != MAP_FAILED)
        munmap(log->pages, LOG_SIZE);
    g_free(log->prelude);
    g_free(log);
}

const char *image_log_prelude(const ImageLog *log) {
    return log->prelude;
}

const Resource *image_log_memory(const ImageLog *log) {
    return log->memory;
}

int image_access_compare(const void *a, const void *b) {
    const ImageAccess *first = a;
    const ImageAccess *second = b;
    for (size_t d = 3; d-- > 0;)
        if (first->at[d] != second->at[d])
            return first->at[d] < second->at[d] ? -1 : 1;
    return memcmp(first, second, sizeof *first);
}

GArray *image_log_take(ImageLog *log, gboolean *is_complete, GError **error) {
    guint32 count = 0;
    if (!resource_read_at(log->memory, 0, sizeof count, &count, error))
        return NULL;
    *is_complete = count <= CAPACITY;
    g_autoptr(GArray) accesses =
        g_array_set_size(g_array_new(FALSE, FALSE, sizeof(ImageAccess)), MIN(count, CAPACITY));
    if (count && !(resource_read_at(log->memory, sizeof(ImageAccess), accesses->len * sizeof(ImageAccess),
                                    accesses->data, error) &&
                   empty(log, error)))
        return NULL;
    g_array_sort(accesses, image_access_compare);
    return g_steal_pointer(&accesses);
}
