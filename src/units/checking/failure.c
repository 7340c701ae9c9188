#include "units/checking/failure.h"

#include "support/error.h"

enum { VECTOR_ALIGNMENT = 16, MAX_ALIGNMENT = 128 };

static gboolean is_case_failure(const GError *error) {
    return error->domain == CLGAUGE_ERROR && error->code != ERROR_GENERAL;
}

static gboolean hangs_in_reverse(const GError *error, const Beacon *beacon) {
    return error->code == ERROR_TIMEOUT && beacon->stage == STAGE_REVERSED;
}

gboolean attempt_retreat(Attempt *attempt, const GError *error, const Beacon *beacon) {
    if (!is_case_failure(error))
        return FALSE;
    if (error->code == ERROR_CRASH && beacon->is_tight && attempt->tight_alignment &&
        !*beacon->overrun_buffer) {
        size_t wider = MAX(2 * attempt->tight_alignment, VECTOR_ALIGNMENT);
        attempt->tight_alignment = wider <= MAX_ALIGNMENT ? wider : 0;
        return TRUE;
    }
    if (beacon->stage == STAGE_PLAIN || attempt->probe_level == PROBE_NONE || hangs_in_reverse(error, beacon))
        return FALSE;
    attempt->probe_level++;
    return TRUE;
}

static void blame_overrun(Check *check, const Beacon *beacon) {
    const char *buffer = beacon->overrun_buffer;
    g_autofree char *message =
        g_strdup_printf("stopped while %s: it runs on and on outside %s, first at %s[%" G_GINT64_FORMAT "].\n"
                        "Likely cause: a loop without a bound, or a wrong stride",
                        beacon->activity, buffer, buffer, beacon->overrun_index);
    Fault *fault = check_add_fault(check, FAULT_OUT_OF_BOUNDS, buffer, message);
    fault->has_index = TRUE;
    fault->index = beacon->overrun_index;
}

static void blame_reversed_hang(Check *check, const Beacon *beacon) {
    g_autofree char *message =
        g_strdup_printf("with work-items and groups in reverse order it does not end: stopped while %s.\n"
                        "Likely cause: a missing barrier, or a group that waits for another",
                        beacon->activity);
    check_add_fault(check, FAULT_RACE, NULL, message);
}

static void blame_error(Check *check, const GError *error, const Beacon *beacon) {
    static const struct {
        FaultKind kind;
        const char *cause; /* where a kernel was running */
    } MEANINGS[] = {
        [ERROR_BUILD] = {FAULT_BUILD, NULL},
        [ERROR_LAUNCH] = {FAULT_LAUNCH, NULL},
        [ERROR_CRASH] =
            {FAULT_CRASH,
             "a wild or misaligned pointer, an index outside a local or private array, private arrays too "
             "large for the stack, or a barrier that some work-items miss; --deep can tell"},
        [ERROR_TIMEOUT] = {FAULT_TIMEOUT, "a loop that never ends, or a barrier that some work-items miss"},
    };
    const char *cause = g_str_has_prefix(beacon->activity, "running ") ? MEANINGS[error->code].cause : NULL;
    g_autofree char *message = g_strconcat(error->message, cause ? "\nLikely cause: " : NULL, cause, NULL);
    check_add_fault(check, MEANINGS[error->code].kind, NULL, message);
}

/* GLib and compilers abort where they get no memory, which says nothing about the kernel. */
static gboolean lacked_memory(const GError *error) {
    return error->code == ERROR_CRASH &&
           g_regex_match_simple("failed to allocate \\d+ bytes|std::bad_alloc|LLVM ERROR: out of memory",
                                error->message, 0, 0);
}

gboolean check_absorb(Check *check, const GError *error, const Beacon *beacon) {
    if (!is_case_failure(error))
        return FALSE;
    if (error->code == ERROR_UNFIT)
        check_conclude(check, STATUS_SKIPPED, g_strdup(error->message));
    else if (*beacon->overrun_buffer)
        blame_overrun(check, beacon);
    else if (lacked_memory(error))
        check_conclude(
            check, STATUS_SKIPPED,
            g_strdup("the host ran out of memory; use smaller buffers, or raise its limit (ulimit -v)"));
    else if (hangs_in_reverse(error, beacon))
        blame_reversed_hang(check, beacon);
    else
        blame_error(check, error, beacon);
    return TRUE;
}
