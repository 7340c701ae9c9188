/* Turns profiling on in every queue, and hides that from a program that did not ask for it. */
#include "layer/layer.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PROPERTIES = 32 };

/* Events outlive their queue's release, so an entry stays until a new queue has its address. */
typedef struct {
    cl_command_queue handle;
    JournalDevice *device;
    bool hides_profiling;
    size_t asked_count; /* includes the closing 0; is 0 if the program gave no list */
    cl_queue_properties asked[MAX_PROPERTIES];
} Queue;

static void *queues;
static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static atomic_uint created;

static int compare_handles(const void *a, const void *b) {
    uintptr_t first = (uintptr_t) * (const cl_command_queue *)a;
    uintptr_t second = (uintptr_t) * (const cl_command_queue *)b;
    return (first > second) - (first < second);
}

/* Returns NULL for a queue that an extension made, since no hook saw its creation. */
static const Queue *find(cl_command_queue handle) {
    pthread_rwlock_rdlock(&lock);
    Queue **found = tfind((const void *)&handle, &queues, compare_handles);
    const Queue *queue = found ? *found : NULL;
    pthread_rwlock_unlock(&lock);
    return queue;
}

static cl_command_queue remember(Queue queue, cl_device_id device) {
    Queue *copy = queue.handle ? malloc(sizeof *copy) : NULL;
    if (!copy)
        return queue.handle;
    queue.device = record_device(device);
    *copy = queue;
    pthread_rwlock_wrlock(&lock);
    Queue **slot = tsearch(copy, &queues, compare_handles);
    if (slot)
        **slot = queue;
    if (!slot || *slot != copy)
        free(copy);
    created++;
    pthread_rwlock_unlock(&lock);
    return queue.handle;
}

void queues_note_use(cl_command_queue handle) {
    static _Thread_local cl_command_queue last;
    static _Thread_local unsigned created_then;
    if (handle == last && created == created_then)
        return;
    last = handle;
    created_then = created;
    const Queue *queue = find(handle);
    if (queue && queue->device)
        queue->device->is_used = true;
}

static cl_command_queue CL_API_CALL on_create(cl_context context, cl_device_id device,
                                              cl_command_queue_properties flags, cl_int *status) {
    return remember((Queue){.handle = real_calls(context)->clCreateCommandQueue(
                                context, device, flags | CL_QUEUE_PROFILING_ENABLE, status),
                            .hides_profiling = !(flags & CL_QUEUE_PROFILING_ENABLE)},
                    device);
}

/* Fills `changed`. Returns false if the program's own list should be passed on instead. */
static bool add_profiling(const cl_queue_properties *asked, Queue *queue, cl_queue_properties *changed) {
    size_t end = 0;
    while (asked && asked[end])
        end += 2;
    if (end + 2 >= MAX_PROPERTIES)
        return false;
    for (size_t i = 0; i < end; i++)
        changed[i] = queue->asked[i] = asked[i];
    queue->asked_count = asked ? end + 1 : 0;
    size_t at = 0;
    while (at < end && changed[at] != CL_QUEUE_PROPERTIES)
        at += 2;
    bool adds = !(changed[at + 1] & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE));
    changed[at] = CL_QUEUE_PROPERTIES;
    changed[at + 1] |= CL_QUEUE_PROFILING_ENABLE;
    return adds;
}

static cl_command_queue CL_API_CALL on_create_with_list(cl_context context, cl_device_id device,
                                                        const cl_queue_properties *asked, cl_int *status) {
    Queue queue = {0};
    cl_queue_properties changed[MAX_PROPERTIES] = {0};
    queue.hides_profiling = add_profiling(asked, &queue, changed);
    queue.handle = real_calls(context)->clCreateCommandQueueWithProperties(
        context, device, queue.hides_profiling ? changed : asked, status);
    return remember(queue, device);
}

static cl_int answer_with_list(const Queue *queue, size_t size, void *value, size_t *needed) {
    size_t list_size = queue->asked_count * sizeof *queue->asked;
    if (value && size < list_size)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, queue->asked, list_size);
    if (needed)
        *needed = list_size;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL on_info(cl_command_queue handle, cl_command_queue_info name, size_t size,
                                  void *value, size_t *needed) {
    const cl_icd_dispatch *next = real_calls(handle);
    const Queue *queue = find(handle);
    bool hides = queue && queue->hides_profiling;
    size_t unused = 0;
    if (hides && name == CL_QUEUE_PROPERTIES_ARRAY &&
        next->clGetCommandQueueInfo(handle, name, 0, NULL, &unused) == CL_SUCCESS)
        return answer_with_list(queue, size, value, needed);
    cl_int status = next->clGetCommandQueueInfo(handle, name, size, value, needed);
    if (hides && name == CL_QUEUE_PROPERTIES && status == CL_SUCCESS && value)
        *(cl_command_queue_properties *)value &= ~(cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE;
    return status;
}

static cl_int CL_API_CALL on_profiling_info(cl_event event, cl_profiling_info name, size_t size, void *value,
                                            size_t *needed) {
    const cl_icd_dispatch *next = real_calls(event);
    cl_command_queue handle = NULL;
    next->clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), (void *)&handle, NULL);
    const Queue *queue = find(handle);
    return queue && queue->hides_profiling ? CL_PROFILING_INFO_NOT_AVAILABLE
                                           : next->clGetEventProfilingInfo(event, name, size, value, needed);
}

/* This collects first, since the events that the layer holds keep the queue and its context alive. */
static cl_int CL_API_CALL on_release(cl_command_queue handle) {
    pending_collect();
    return real_calls(handle)->clReleaseCommandQueue(handle);
}

void queues_hook(cl_icd_dispatch *table) {
    table->clCreateCommandQueue = on_create;
    table->clCreateCommandQueueWithProperties = on_create_with_list;
    table->clGetCommandQueueInfo = on_info;
    table->clGetEventProfilingInfo = on_profiling_info;
    table->clReleaseCommandQueue = on_release;
}
