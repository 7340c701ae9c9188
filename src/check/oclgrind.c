#include "check/oclgrind.h"

#include <string.h>

#include "support/error.h"

enum { LOG_SIZE = 16 << 20, OFFSET_BITS = 48 };

static const struct {
    const char *heading;
    FaultKind kind;
    const char *cause;
} REPORTS[] = {
    {"^Invalid (read|write|memory)|exceeds static array size", FAULT_OUT_OF_BOUNDS,
     "a missing mask, or a wrong index"},
    {"data race", FAULT_RACE, "a missing barrier, or an update that needs an atomic"},
    {"^Work-group divergence", FAULT_BARRIER_DIVERGENCE,
     "a return or a branch that keeps work-items from a barrier"},
    {"^Uninitialized (value written to global|address)|depends on uninitialized", FAULT_UNINITIALIZED,
     "a variable, or local or global memory, that is read before it is written"},
};

/* The buffer that a report's heading names, and the element in it; NULL for other memory. */
static const Buffer *locate(const char *heading, const Plan *plan, gint64 *index) {
    static const char MARK[] = "global memory address 0x";
    const char *at = strstr(heading, MARK);
    if (!at)
        return NULL;
    guint64 address = g_ascii_strtoull(at + strlen(MARK), NULL, 16);
    /* To the nearest start, since an index below 0 borrows from the buffer's number. */
    guint64 number = (address + ((guint64)1 << (OFFSET_BITS - 1))) >> OFFSET_BITS;
    if (number == 0 || number > plan->buffers->len)
        return NULL;
    const Buffer *buffer = plan->buffers->pdata[number - 1];
    *index = (gint64)(address - (number << OFFSET_BITS)) / (gint64)ELEMENTS[buffer->type].size;
    return buffer;
}

/* Storing an undefined value does no harm in scratch memory, or in the padding of a vector or struct, which
 * Oclgrind cannot tell from a real element. */
static gboolean is_doubtful(const char *report, const Buffer *buffer, Check *check) {
    if (!g_str_has_prefix(report, "Uninitialized value written"))
        return FALSE;
    if (!buffer || buffer->role == ROLE_SCRATCH)
        return TRUE;
    if (!g_regex_match_simple("store <\\d+ x |llvm\\.memcpy|vstore", report, 0, 0))
        return FALSE;
    static const char NOTE[] = "Oclgrind: uninitialised parts of vectors and structs, on which it errs";
    if (!g_ptr_array_find_with_equal_func(check->not_run, NOTE, g_str_equal, NULL))
        check_not_run(check, "%s", NOTE);
    return TRUE;
}

static char *without_assembly(const char *report) {
    g_autoptr(GRegex) assembly = g_regex_new("\\n\\t  [^\\n]*!dbg[^\\n]*|\\n\\t?(?=\\n|$)", 0, 0, NULL);
    char *text = g_regex_replace_literal(assembly, report, -1, 0, "", 0, NULL);
    return g_strdelimit(text, "\t", ' ');
}

static void add_report(const char *report, size_t entry, const Plan *plan, Check *check) {
    g_autofree char *heading = g_strndup(report, strcspn(report, "\n"));
    gint64 index = 0;
    const Buffer *buffer = locate(heading, plan, &index);
    const char *name = buffer ? buffer->name : NULL;
    if (check_find_fault(check, REPORTS[entry].kind, name) || is_doubtful(report, buffer, check))
        return;
    g_autofree char *place =
        buffer ? g_strdup_printf(" at %s[%" G_GINT64_FORMAT "]", name, index) : g_strdup("");
    g_autofree char *text = without_assembly(report);
    g_autofree char *message =
        g_strdup_printf("Oclgrind reports%s: %s\nLikely cause: %s", place, text, REPORTS[entry].cause);
    Fault *fault = check_add_fault(check, REPORTS[entry].kind, name, message);
    fault->has_index = buffer != NULL;
    fault->index = index;
}

gboolean oclgrind_read_log(const char *log, const Plan *plan, Check *check) {
    /* A report starts at the margin after a blank line, and its other lines are indented. */
    g_auto(GStrv) reports = g_regex_split_simple("\\n\\t?\\n(?=\\S)", log, 0, 0);
    for (char **report = reports; *report; report++) {
        g_strstrip(*report);
        if (strstr(*report, "OCLGRIND FATAL ERROR")) {
            const char *reason = *report + strcspn(*report, "\n");
            reason += strspn(reason, "\n\t");
            check_not_run(check, "Oclgrind: it gave up: %.*s", (int)strcspn(reason, "\n"), reason);
            return FALSE;
        }
        g_autofree char *heading = g_strndup(*report, strcspn(*report, "\n"));
        for (size_t i = 0; i < G_N_ELEMENTS(REPORTS); i++)
            if (g_regex_match_simple(REPORTS[i].heading, heading, 0, 0))
                add_report(*report, i, plan, check);
    }
    return TRUE;
}

static gboolean simulate(const Setup *setup, const Plan *plan, Check *check, gboolean track_values,
                         gboolean *complete, GError **error) {
    /* Its own limits are those of a small device. */
    const char *const wrapper[] = {"oclgrind",
                                   "--data-races",
                                   "--global-mem-size",
                                   "4294967295",
                                   "--local-mem-size",
                                   "1048576",
                                   "--constant-mem-size",
                                   "1048576",
                                   "--max-wgsize",
                                   "4096",
                                   track_values ? "--uninitialized" : NULL,
                                   NULL};
    Setup simulated = {.timeout_s = setup->timeout_s, .wrapper = wrapper};
    simulated.sides[check->side] = setup->sides[check->side];
    simulated.sides[check->side].device = NULL;
    g_autoptr(Worker) worker = worker_start(&simulated, check->side, error);
    if (!worker) {
        g_prefix_error(error, "--deep needs Oclgrind (apt install oclgrind): ");
        return FALSE;
    }
    g_autoptr(GError) failure = NULL;
    g_autoptr(json_t) reply = worker_ask(
        worker, json_pack("{s:s, s:s, s:i}", "op", "simulate", "case", plan->name, "side", check->side),
        &failure);
    g_autofree char *log = worker_log(worker, LOG_SIZE);
    *complete = oclgrind_read_log(log, plan, check) && reply;
    if (track_values && g_error_matches(failure, CLGAUGE_ERROR, ERROR_CRASH)) {
        check_not_run(check, "Oclgrind: uninitialised values, since tracking them crashes it");
        return TRUE;
    }
    if (failure)
        check_not_run(check, "Oclgrind: %.*s", (int)strcspn(failure->message, "\n"), failure->message);
    return TRUE;
}

gboolean oclgrind_check(const Setup *setup, const Plan *plan, Check *check, gboolean *complete,
                        GError **error) {
    guint notes = check->not_run->len;
    if (!simulate(setup, plan, check, TRUE, complete, error))
        return FALSE;
    /* Tracking values is the part of it that fails most, so the rest gets a run without. */
    const char *note = check->not_run->len > notes ? check->not_run->pdata[check->not_run->len - 1] : "";
    return *complete || strstr(note, "stopped after") || simulate(setup, plan, check, FALSE, complete, error);
}
