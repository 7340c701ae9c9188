#include "worker/check/alter.h"

/* Each work-item takes the numbers of the one at the other end of the launch, so what ran first runs last.
 * PoCL gives the size 0 for a dimension beyond the third. */
static const char REVERSAL[] =
    "#undef get_global_id\n#undef get_local_id\n#undef get_group_id\n"
    "#define CLGAUGE_REVERSE(name, size, id, first) __attribute__((always_inline)) size_t name(uint "
    "clgauge_d) "
    "{ return clgauge_d < 3 ? 2 * first + size(clgauge_d) - 1 - id(clgauge_d) : id(clgauge_d); "
    "}\n" OWN_FUNCTION "CLGAUGE_REVERSE(clgauge_local_id, get_local_size, get_local_id, 0)\n" OWN_FUNCTION
    "CLGAUGE_REVERSE(clgauge_group_id, get_num_groups, get_group_id, 0)\n" OWN_FUNCTION
    "CLGAUGE_REVERSE(clgauge_global_id, get_global_size, get_global_id, get_global_offset(clgauge_d))\n"
    "#define get_local_id clgauge_local_id\n"
    "#define get_group_id clgauge_group_id\n"
    "#define get_global_id clgauge_global_id\n"
    "#define get_local_linear_id() (get_local_id(0) + get_local_size(0) * "
    "(get_local_id(1) + get_local_size(1) * get_local_id(2)))\n"
    "#define CLGAUGE_FROM_ZERO(d) (get_global_id(d) - get_global_offset(d))\n"
    "#define get_global_linear_id() (CLGAUGE_FROM_ZERO(0) + get_global_size(0) * "
    "(CLGAUGE_FROM_ZERO(1) + get_global_size(1) * CLGAUGE_FROM_ZERO(2)))\n";

/* From 4.0 on PoCL optimises a work-group's code whatever the options, but no optimiser may drop these. */
static const char VOLATILITY[] = "#pragma clang diagnostic ignored \"-Weverything\"\n"
                                 "#define global __global\n"
                                 "#define __global volatile __global\n";

GPtrArray *altered_calls(const Subject *subject, gboolean unoptimised, gboolean reversed, GError **error) {
    Variant variant = {.options = unoptimised ? "-cl-opt-disable" : NULL,
                       .prelude = reversed ? REVERSAL : NULL};
    g_autofree char *prelude = g_strconcat(VOLATILITY, variant.prelude, NULL);
    GPtrArray *calls =
        unoptimised ? subject_calls(subject, &(Variant){.options = variant.options, .prelude = prelude}, NULL)
                    : NULL;
    /* Not every source compiles with the qualifier. */
    return calls ? calls : subject_calls(subject, &variant, error);
}
