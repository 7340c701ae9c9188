/* One run of a program under the layer, and what the layer recorded of it. */
#pragma once

#include "layer/journal.h"
#include "protocol/client.h"

typedef struct {
    Journal
        journal; /* a copy, whose texts are terminated and whose kernels are in the order of first launch */
    guint kernel_count;
    gint64 end_ns;
} Trace;

/* The caller frees it with g_free(). An error is one of group_run(), or says that the layer is missing. */
Trace *trace_program(const char *const *argv, const char *folder, const SideSetup *side, double timeout_s,
                     GError **error);

/* Whether the program built, launched or transferred anything. */
gboolean trace_saw_work(const Trace *trace);

/* The total of the commands that ended, with each dropped one taken as an average one; NAN where none has a
 * time. */
double tally_total_ns(const Tally *tally);

/* The devices that got commands, as a worker describes one; a new reference. */
json_t *trace_describe_devices(const Trace *trace);
