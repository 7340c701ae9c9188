/* Hooks launches and transfers, to give each an event, and the calls that wait for them. */
#include "layer/layer.h"

/* `event` is where the program asked for the command's event, or NULL if it did not. */
static void watch(Enqueued command, const cl_event *event, cl_bool has_waited) {
    if (event) {
        command.event = *event;
        real_calls(*event)->clRetainEvent(*event);
    }
    queues_note_use(command.queue);
    pending_add(command);
    if (has_waited)
        pending_collect();
}

static Tally *launch_tally(cl_kernel kernel, Enqueued *command) {
    command->is_kernel = true;
    record_earliest(&journal->first_launch_ns, command->enqueued_ns);
    return record_kernel(kernel, command->enqueued_ns);
}

#define UNWRAP(...) __VA_ARGS__
#define LAUNCH launch_tally(kernel, &command)
#define TRANSFER(kind) (&journal->transfers[TRANSFER_##kind])
#define EVENT_PARAMETERS cl_uint wait_count, const cl_event *wait_list, cl_event *event
#define EVENT_ARGUMENTS wait_count, wait_list, event ? event : &command.event

/* Both macros define the hook of clEnqueueNAME, given its parameters between queue and events. */
#define DEFINE_HOOK(name, its_tally, blocks, parameters, arguments)                                          \
    static cl_int CL_API_CALL on_##name(cl_command_queue queue, UNWRAP parameters, EVENT_PARAMETERS) {       \
        Enqueued command = {.queue = queue, .enqueued_ns = record_now_ns()};                                 \
        cl_int status = real_calls(queue)->clEnqueue##name(queue, UNWRAP arguments, EVENT_ARGUMENTS);        \
        if (status == CL_SUCCESS) {                                                                          \
            command.tally = its_tally;                                                                       \
            watch(command, event, blocks);                                                                   \
        }                                                                                                    \
        return status;                                                                                       \
    }

#define DEFINE_MAP_HOOK(name, parameters, arguments)                                                         \
    static void *CL_API_CALL on_##name(cl_command_queue queue, UNWRAP parameters, EVENT_PARAMETERS,          \
                                       cl_int *status) {                                                     \
        Enqueued command = {.queue = queue, .enqueued_ns = record_now_ns(), .tally = TRANSFER(MAP)};         \
        void *mapped = real_calls(queue)->clEnqueue##name(queue, UNWRAP arguments, EVENT_ARGUMENTS, status); \
        if (mapped)                                                                                          \
            watch(command, event, blocking);                                                                 \
        return mapped;                                                                                       \
    }

typedef const size_t *Sizes;

/* clang-format off */
#define COMMANDS(ENQUEUE, ENQUEUE_MAP)                                                                       \
    ENQUEUE(NDRangeKernel, LAUNCH, CL_FALSE,                                                                 \
            (cl_kernel kernel, cl_uint dimensions, Sizes offset, Sizes range, Sizes workgroup),              \
            (kernel, dimensions, offset, range, workgroup))                                                  \
    ENQUEUE(Task, LAUNCH, CL_FALSE, (cl_kernel kernel), (kernel))                                            \
                                                                                                             \
    ENQUEUE(WriteBuffer, TRANSFER(WRITE), blocking,                                                          \
            (cl_mem to, cl_bool blocking, size_t offset, size_t size, const void *from),                     \
            (to, blocking, offset, size, from))                                                              \
    ENQUEUE(WriteBufferRect, TRANSFER(WRITE), blocking,                                                      \
            (cl_mem to, cl_bool blocking, Sizes to_origin, Sizes from_origin, Sizes region, size_t to_row,   \
             size_t to_slice, size_t from_row, size_t from_slice, const void *from),                         \
            (to, blocking, to_origin, from_origin, region, to_row, to_slice, from_row, from_slice, from))    \
    ENQUEUE(WriteImage, TRANSFER(WRITE), blocking,                                                           \
            (cl_mem to, cl_bool blocking, Sizes origin, Sizes region, size_t row, size_t slice,              \
             const void *from),                                                                              \
            (to, blocking, origin, region, row, slice, from))                                                \
                                                                                                             \
    ENQUEUE(ReadBuffer, TRANSFER(READ), blocking,                                                            \
            (cl_mem from, cl_bool blocking, size_t offset, size_t size, void *to),                           \
            (from, blocking, offset, size, to))                                                              \
    ENQUEUE(ReadBufferRect, TRANSFER(READ), blocking,                                                        \
            (cl_mem from, cl_bool blocking, Sizes from_origin, Sizes to_origin, Sizes region,                \
             size_t from_row, size_t from_slice, size_t to_row, size_t to_slice, void *to),                  \
            (from, blocking, from_origin, to_origin, region, from_row, from_slice, to_row, to_slice, to))    \
    ENQUEUE(ReadImage, TRANSFER(READ), blocking,                                                             \
            (cl_mem from, cl_bool blocking, Sizes origin, Sizes region, size_t row, size_t slice, void *to), \
            (from, blocking, origin, region, row, slice, to))                                                \
                                                                                                             \
    ENQUEUE(CopyBuffer, TRANSFER(COPY), CL_FALSE,                                                            \
            (cl_mem from, cl_mem to, size_t from_offset, size_t to_offset, size_t size),                     \
            (from, to, from_offset, to_offset, size))                                                        \
    ENQUEUE(CopyBufferRect, TRANSFER(COPY), CL_FALSE,                                                        \
            (cl_mem from, cl_mem to, Sizes from_origin, Sizes to_origin, Sizes region, size_t from_row,      \
             size_t from_slice, size_t to_row, size_t to_slice),                                             \
            (from, to, from_origin, to_origin, region, from_row, from_slice, to_row, to_slice))              \
    ENQUEUE(CopyImage, TRANSFER(COPY), CL_FALSE,                                                             \
            (cl_mem from, cl_mem to, Sizes from_origin, Sizes to_origin, Sizes region),                      \
            (from, to, from_origin, to_origin, region))                                                      \
    ENQUEUE(CopyImageToBuffer, TRANSFER(COPY), CL_FALSE,                                                     \
            (cl_mem from, cl_mem to, Sizes origin, Sizes region, size_t offset),                             \
            (from, to, origin, region, offset))                                                              \
    ENQUEUE(CopyBufferToImage, TRANSFER(COPY), CL_FALSE,                                                     \
            (cl_mem from, cl_mem to, size_t offset, Sizes origin, Sizes region),                             \
            (from, to, offset, origin, region))                                                              \
    ENQUEUE(MigrateMemObjects, TRANSFER(COPY), CL_FALSE,                                                     \
            (cl_uint count, const cl_mem *objects, cl_mem_migration_flags flags), (count, objects, flags))   \
    ENQUEUE(SVMMemcpy, TRANSFER(COPY), blocking,                                                             \
            (cl_bool blocking, void *to, const void *from, size_t size), (blocking, to, from, size))         \
                                                                                                             \
    ENQUEUE(FillBuffer, TRANSFER(FILL), CL_FALSE,                                                            \
            (cl_mem to, const void *pattern, size_t pattern_size, size_t offset, size_t size),               \
            (to, pattern, pattern_size, offset, size))                                                       \
    ENQUEUE(FillImage, TRANSFER(FILL), CL_FALSE,                                                             \
            (cl_mem to, const void *colour, const size_t origin[3], const size_t region[3]),                 \
            (to, colour, origin, region))                                                                    \
    ENQUEUE(SVMMemFill, TRANSFER(FILL), CL_FALSE,                                                            \
            (void *to, const void *pattern, size_t pattern_size, size_t size),                               \
            (to, pattern, pattern_size, size))                                                               \
                                                                                                             \
    ENQUEUE_MAP(MapBuffer,                                                                                   \
                (cl_mem buffer, cl_bool blocking, cl_map_flags flags, size_t offset, size_t size),           \
                (buffer, blocking, flags, offset, size))                                                     \
    ENQUEUE_MAP(MapImage,                                                                                    \
                (cl_mem image, cl_bool blocking, cl_map_flags flags, Sizes origin, Sizes region,             \
                 size_t *row, size_t *slice),                                                                \
                (image, blocking, flags, origin, region, row, slice))                                        \
    ENQUEUE(UnmapMemObject, TRANSFER(MAP), CL_FALSE, (cl_mem object, void *mapped), (object, mapped))        \
    ENQUEUE(SVMMap, TRANSFER(MAP), blocking,                                                                 \
            (cl_bool blocking, cl_map_flags flags, void *memory, size_t size),                               \
            (blocking, flags, memory, size))                                                                 \
    ENQUEUE(SVMUnmap, TRANSFER(MAP), CL_FALSE, (void *memory), (memory))
/* clang-format on */

COMMANDS(DEFINE_HOOK, DEFINE_MAP_HOOK)

static cl_int CL_API_CALL on_finish(cl_command_queue queue) {
    cl_int status = real_calls(queue)->clFinish(queue);
    pending_collect();
    return status;
}

static cl_int CL_API_CALL on_wait(cl_uint count, const cl_event *events) {
    cl_int status = real_calls(count && events ? events[0] : NULL)->clWaitForEvents(count, events);
    pending_collect();
    return status;
}

static cl_int CL_API_CALL on_event_info(cl_event event, cl_event_info name, size_t size, void *value,
                                        size_t *needed) {
    bool is_held = name == CL_EVENT_REFERENCE_COUNT && pending_holds(event);
    cl_int status = real_calls(event)->clGetEventInfo(event, name, size, value, needed);
    if (status != CL_SUCCESS || !value)
        return status;
    if (is_held)
        --*(cl_uint *)value;
    /* A program may wait by polling, so a finished event is a reason to collect. */
    if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && *(cl_int *)value <= CL_COMPLETE)
        pending_collect();
    return status;
}

void commands_hook(cl_icd_dispatch *table) {
#define INSTALL(name, ...) table->clEnqueue##name = on_##name;
    COMMANDS(INSTALL, INSTALL)
    table->clFinish = on_finish;
    table->clWaitForEvents = on_wait;
    table->clGetEventInfo = on_event_info;
}
