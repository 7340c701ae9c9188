#include "worker/check/causes.h"

#include <string.h>

#include "worker/opencl/call.h"

static void blame_vector_of_three(Fault *fault, const Buffer *buffer, const Parameter *parameter) {
    g_autofree char *type = g_strstrip(g_strndup(parameter->type_name, strcspn(parameter->type_name, "*")));
    if (fault->kind != FAULT_OUT_OF_BOUNDS || fault->index < 0 ||
        !g_regex_match_simple("^(u?(char|short|int|long)|half|float|double)3$", type, 0, 0) ||
        buffer->layout->kind != LAYOUT_SCALAR || buffer->count % 3 != 0)
        return;
    fault->reason->cause = LIKELY_VECTOR_OF_THREE;
    with_number(with_text(fault->reason, "type", type), "bytes",
                4.0 * (double)ELEMENTS[buffer->layout->type].size);
}

static void blame_one_buffer(Fault *fault, const Call *call, guint first, guint second) {
    if (fault->kind != FAULT_RACE && fault->kind != FAULT_WRONG_VALUE)
        return;
    g_autofree char *names =
        g_strdup_printf("%s and %s", call_parameter(call, first)->name, call_parameter(call, second)->name);
    fault->reason->cause = LIKELY_ONE_BUFFER;
    with_text(fault->reason, "twice", *call_parameter(call, first)->name ? names : NULL);
}

static void look_at_call(Fault *fault, const Call *call) {
    const GArray *arguments = call->launch->arguments;
    for (guint i = 0; i < arguments->len; i++) {
        const Buffer *buffer = g_array_index(arguments, Argument, i).buffer;
        if (!buffer || g_strcmp0(buffer->name, fault->buffer) != 0)
            continue;
        blame_vector_of_three(fault, buffer, call_parameter(call, i));
        for (guint earlier = 0; earlier < i; earlier++)
            if (g_array_index(arguments, Argument, earlier).buffer == buffer)
                blame_one_buffer(fault, call, earlier, i);
    }
}

void causes_from_arguments(Check *check, const GPtrArray *calls) {
    for (guint i = 0; i < check->faults->len; i++)
        for (guint step = 0; step < calls->len; step++) {
            Fault *fault = check->faults->pdata[i];
            if (calls->pdata[step] && fault->reason->cause)
                look_at_call(fault, calls->pdata[step]);
        }
}
