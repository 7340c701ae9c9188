#include "worker/check/local_memory.h"

#include "protocol/beacon.h"

static gboolean ask(const Subject *subject, const GPtrArray *calls, const Kernel *kernel, guint64 *bytes,
                    size_t *answer_size, GError **error) {
    for (guint i = calls->len; i-- > 0;) {
        const Call *call = calls->pdata[i];
        if (call && call->launch->kernel.program == kernel->program &&
            g_str_equal(call->launch->kernel.name, kernel->name))
            return call_local_memory(call, bytes, answer_size, error);
    }
    beacon_begin(ACTIVITY_OTHER, "building %s", kernel->program->name);
    const Build *build =
        build_program(subject->device, kernel->program, &(Variant){.side_options = subject->options}, error);
    beacon_end();
    return build && kernel_local_memory(subject->device, build, kernel->name, bytes, answer_size, error);
}

gboolean local_memory_check(const Subject *subject, const GPtrArray *calls, Check *check, GError **error) {
    const GArray *promises = subject->plan->local_memory;
    for (guint i = 0; i < promises->len; i++) {
        const LocalMemoryPromise *promise = &g_array_index(promises, LocalMemoryPromise, i);
        guint64 bytes = 0;
        size_t answer_size = 0;
        if (!ask(subject, calls, &promise->kernel, &bytes, &answer_size, error))
            return FALSE;
        if (bytes >= promise->bytes && answer_size == sizeof(cl_ulong))
            continue;
        Reason *reason = with_text(reason_new(REASON_LOCAL_MEMORY_SHORT), "kernel", promise->kernel.name);
        with_number(with_number(reason, "found", (double)bytes), "size", (double)answer_size);
        check_add_fault(check, FAULT_LOCAL_MEMORY_SIZE, NULL,
                        with_number(reason, "expected", (double)promise->bytes));
    }
    return TRUE;
}
