#include "units/checking/oclgrind_log.h"

#include <string.h>

#include "suite/reach.h"

enum { OFFSET_BITS = 48 };

static const struct {
    const char *heading;
    FaultKind kind;
    LikelyCause cause;
} REPORTS[] = {
    {"^Invalid (read|write|memory)|exceeds static array size", FAULT_OUT_OF_BOUNDS, LIKELY_WRONG_INDEX},
    {"data race", FAULT_RACE, LIKELY_NO_BARRIER},
    {"^Work-group divergence", FAULT_BARRIER_DIVERGENCE, LIKELY_SKIPPED_BARRIER},
    {"^Uninitialized (value written to global|address)|depends on uninitialized", FAULT_UNINITIALIZED,
     LIKELY_UNSET_VALUE},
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
    *index = (gint64)(address - (number << OFFSET_BITS)) / (gint64)buffer->layout->size;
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
    check_not_run(check, reason_new(REASON_SIMULATOR_NO_PARTS));
    return TRUE;
}

/* A compare-and-swap loop starts from a plain read, and the swap fails if that was stale. */
static gboolean is_swap_loop(const char *report) {
    return g_str_has_prefix(report, "Read-write data race") && strstr(report, "cmpxchg");
}

/* Groups can hand data to each other behind a fence and an atomic, an order that Oclgrind does not know. */
static gboolean is_handover(const char *report, const Plan *plan, Check *check) {
    if (!g_regex_match_simple("(?s)data race at global.*? Group(\\([\\d,]+\\)).* Group(?!\\1)\\(", report, 0,
                              0) ||
        !plan_reaches(plan, FEATURE_FENCE) || !plan_reaches(plan, FEATURE_VARYING))
        return FALSE;
    check_not_run(check, reason_new(REASON_SIMULATOR_NO_FENCES));
    return TRUE;
}

static char *for_people(const char *report, const Plan *plan) {
    /* Beside its assembly and blank lines, this drops the line that Oclgrind quotes for a header or a part,
     * since it takes that from the wrong file. */
    g_autoptr(GRegex) assembly = g_regex_new("\\n\\t  [^\\n]*!dbg[^\\n]*|\\n\\t?(?=\\n|$)|"
                                             "\\) of (?!input\\.cl:)[^\\n]*\\K:\\n\\t  [^\\n]*",
                                             0, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(assembly, report, -1, 0, "", 0, NULL);
    GString *text = g_string_new(g_strdelimit(plain, "\t", ' '));
    if (plan->programs->len == 1)
        g_string_replace(text, "input.cl", ((const Program *)plan->programs->pdata[0])->name, 0);
    return g_string_free(text, FALSE);
}

static void add_report(const char *report, size_t entry, const Plan *plan, Check *check) {
    g_autofree char *heading = g_strndup(report, strcspn(report, "\n"));
    gint64 index = 0;
    const Buffer *buffer = locate(heading, plan, &index);
    const char *name = buffer ? buffer->name : NULL;
    Fault *known = (Fault *)check_find_fault(check, REPORTS[entry].kind, name);
    if (known && !known->has_index && buffer && known->kind == FAULT_OUT_OF_BOUNDS) {
        known->has_index = TRUE;
        known->index = index;
    }
    if (known || is_swap_loop(report) || is_handover(report, plan, check) ||
        is_doubtful(report, buffer, check))
        return;
    g_autofree char *text = for_people(report, plan);
    Reason *reason = with_text(with_text(reason_new(REASON_SIMULATED), "report", text), "buffer", name);
    reason->cause = REPORTS[entry].cause;
    Fault *fault =
        check_add_fault(check, REPORTS[entry].kind, name, with_number(reason, "index", (double)index));
    fault->has_index = buffer != NULL;
    fault->index = index;
}

char *oclgrind_read_log(const char *log, const Plan *plan, Check *check) {
    /* A report starts at the margin after a blank line, and its other lines are indented. */
    g_auto(GStrv) reports = g_regex_split_simple("\\n\\t?\\n(?=\\S)", log, 0, 0);
    for (char **report = reports; *report; report++) {
        g_strstrip(*report);
        if (strstr(*report, "OCLGRIND FATAL ERROR")) {
            const char *reason = *report + strcspn(*report, "\n");
            reason += strspn(reason, "\n\t");
            return g_strndup(reason, strcspn(reason, "\n"));
        }
        g_autofree char *heading = g_strndup(*report, strcspn(*report, "\n"));
        for (size_t i = 0; i < G_N_ELEMENTS(REPORTS); i++)
            if (g_regex_match_simple(REPORTS[i].heading, heading, 0, 0))
                add_report(*report, i, plan, check);
    }
    return NULL;
}
