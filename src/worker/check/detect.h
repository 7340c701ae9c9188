/* Every native detector, run on one side of one case inside a worker. */
#pragma once

#include "worker/check/dependence.h"

typedef struct {
    size_t tight_alignment; /* see Arrangement; 0 leaves out the run that ends at the guard */
    ProbeLevel probe_level;
    gboolean describe_workload;
    /* The base stashes each result that has no expect or verify, and the head is held to it. */
    gboolean keep_reference, use_reference;
    const json_t *base_workload; /* NULL where the suites are the same */
} DetectOrder;

/* Adds what it finds to the check. `*workload` is a new reference where one was asked for and the case ran.
 * A case that cannot be built, launched or fitted is an error with that code. */
gboolean detect_faults(const Subject *subject, const DetectOrder *order, Check *check, json_t **workload,
                       GError **error);
