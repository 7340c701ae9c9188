#include "report/findings.h"

#include <string.h>

#include "report/cell.h"
#include "report/wording.h"

enum { NAMES_IN_A_GROUP = 3, LONGEST_REPEATED_MESSAGE = 300 };

static const Section EMPTY_SECTIONS[SECTION_COUNT] = {
    [SECTION_NEWLY_FAILS] = {.title = "New faults", .tone = TONE_BAD},
    [SECTION_NEWLY_SKIPPED] = {.title = "Newly skipped", .tone = TONE_BAD},
    [SECTION_FAILS] = {.title = "Faults", .tone = TONE_BAD},
    [SECTION_DOUBTS] = {.title = "To review", .tone = TONE_BAD},
    [SECTION_NOTES] = {.title = "Notes"},
    [SECTION_STILL_FAILS] = {.title = "Faults on both sides"},
    [SECTION_FIXED] = {.title = "Fixed", .tone = TONE_GOOD},
    [SECTION_KNOWN] = {.title = "Known faults"},
    [SECTION_SKIPPED] = {.title = "Skipped"},
    [SECTION_NOT_RUN] = {.title = "Detectors that did not run"},
};

typedef struct {
    Findings *findings;
    GHashTable *groups[SECTION_COUNT]; /* detail -> Finding */
    GHashTable *first_with_log;        /* a long message -> the first case that showed it */
} Builder;

static void finding_free(gpointer data) {
    Finding *finding = data;
    g_string_free(finding->subject, TRUE);
    g_free(finding->detail);
    g_free(finding);
}

static Finding *add_finding(Builder *builder, SectionKind kind, const char *name, const char *detail) {
    Finding *finding = g_new0(Finding, 1);
    *finding = (Finding){g_string_new(name), 1, g_strdup(detail ? detail : ""), NULL};
    g_ptr_array_add(builder->findings->sections[kind].findings, finding);
    builder->findings->sections[kind].cases++;
    return finding;
}

static void add_to_group(Builder *builder, SectionKind kind, const char *name, const Reason *reason) {
    g_autofree char *detail = reasons_describe(reason);
    Finding *group = g_hash_table_lookup(builder->groups[kind], detail ? detail : "");
    if (!group) {
        group = add_finding(builder, kind, name, detail);
        g_hash_table_insert(builder->groups[kind], group->detail, group);
        return;
    }
    builder->findings->sections[kind].cases++;
    if (++group->cases <= NAMES_IN_A_GROUP)
        append_item(group->subject, ", ", "%s", name);
}

static void count_unnamed_cases(gpointer data, G_GNUC_UNUSED gpointer unused) {
    Finding *group = data;
    if (group->cases > NAMES_IN_A_GROUP)
        g_string_append_printf(group->subject, " and %u more", group->cases - NAMES_IN_A_GROUP);
}

static void name_fault(GString *out, const char *separator, const Fault *fault) {
    append_item(out, separator, "%s", FAULT_KIND_NAMES[fault->kind]);
    if (fault->buffer)
        g_string_append_printf(out, " in %s", fault->buffer);
}

char *findings_name_faults(const Check *check) {
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < check->faults->len; i++) {
        const Fault *fault = check->faults->pdata[i];
        if (fault->standing == (check->status == STATUS_KNOWN ? STANDING_KNOWN : STANDING_OPEN))
            name_fault(names, ", ", fault);
    }
    return g_string_free(names, FALSE);
}

/* Every case of a kernel that does not compile has the same log, which is shown once. */
static void append_message(Builder *builder, GString *out, const Check *check, const Fault *fault) {
    g_autofree char *message = reasons_describe(fault->reason);
    const char *first = g_hash_table_lookup(builder->first_with_log, message);
    g_string_append_printf(out, first ? ": as for %s" : ": %s", first ? first : message);
    if (!first && (strchr(message, '\n') || strlen(message) > LONGEST_REPEATED_MESSAGE))
        g_hash_table_insert(builder->first_with_log, g_steal_pointer(&message), check->name);
}

static void add_faults(Builder *builder, SectionKind kind, const Check *check) {
    g_autoptr(GString) detail = g_string_new(NULL);
    for (guint i = 0; i < check->faults->len; i++) {
        const Fault *fault = check->faults->pdata[i];
        if (fault->standing == STANDING_EXPECTED)
            continue;
        name_fault(detail, "\n", fault);
        if (fault->standing == STANDING_KNOWN && kind != SECTION_KNOWN)
            g_string_append(detail, " (known)");
        append_message(builder, detail, check, fault);
    }
    g_autofree char *reason = reasons_describe(check->reason);
    if (reason)
        append_item(detail, "\n", "reason: %s", reason);
    add_finding(builder, kind, check->name, detail->str)->repeat = check->repeat;
}

static void add_fixed(Builder *builder, const Check *base) {
    g_autofree char *faults = findings_name_faults(base);
    g_autofree char *reason = reasons_describe(base->reason);
    g_autofree char *detail = g_strconcat("was: ", *faults ? faults : reason, NULL);
    add_finding(builder, SECTION_FIXED, base->name, detail);
}

static void add_case(Builder *builder, const Run *run, const Check *base, const Check *head) {
    builder->findings->statuses[head->status]++;
    builder->findings->unsimulated += check_lacks(head, REASON_SIMULATOR_MISSING) ||
                                      check_lacks(head, REASON_SIMULATOR_FAILED) ||
                                      check_lacks(head, REASON_SIMULATOR_NO_SOURCE);
    CheckChange change = check_change(base, head);
    g_autofree char *reason = reasons_describe(head->reason);
    if (change == CHANGE_NEWLY_FAILS)
        add_faults(builder, run_has_base(run) ? SECTION_NEWLY_FAILS : SECTION_FAILS, head);
    else if (change == CHANGE_STILL_FAILS)
        add_faults(builder, SECTION_STILL_FAILS, head);
    else if (change == CHANGE_NEWLY_SKIPPED)
        add_finding(builder, SECTION_NEWLY_SKIPPED, head->name, reason);
    else if (change == CHANGE_FIXED)
        add_fixed(builder, base);
    else if (head->status == STATUS_KNOWN)
        add_faults(builder, SECTION_KNOWN, head);
    else if (head->status == STATUS_SKIPPED)
        add_to_group(builder, SECTION_SKIPPED, head->name, head->reason);
    for (guint i = 0; i < head->not_run->len; i++)
        add_to_group(builder, SECTION_NOT_RUN, head->name, head->not_run->pdata[i]);
    for (guint i = 0; i < head->notes->len; i++)
        if (!doubt_raised_by(head->notes->pdata[i]))
            add_to_group(builder, SECTION_NOTES, head->name, head->notes->pdata[i]);
}

Findings *findings_new(const Run *run, const Conclusion *conclusion) {
    g_autoptr(GHashTable) first_with_log = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Builder builder = {.findings = g_new0(Findings, 1), .first_with_log = first_with_log};
    Section *sections = builder.findings->sections;
    for (SectionKind kind = 0; kind < SECTION_COUNT; kind++) {
        sections[kind] = EMPTY_SECTIONS[kind];
        sections[kind].findings = g_ptr_array_new_with_free_func(finding_free);
        builder.groups[kind] = g_hash_table_new(g_str_hash, g_str_equal);
    }
    for (guint i = 0; i < conclusion->doubts->len; i++) {
        const Doubt *doubt = &g_array_index(conclusion->doubts, Doubt, i);
        add_to_group(&builder, SECTION_DOUBTS, doubt->name ? doubt->name : "the whole table", doubt->reason);
    }
    const Check *checks[SIDE_COUNT];
    for (guint position = 0; run_next_case(run, &position, checks);)
        if (checks[SIDE_HEAD])
            add_case(&builder, run, checks[SIDE_BASE], checks[SIDE_HEAD]);
    for (SectionKind kind = 0; kind < SECTION_COUNT; kind++) {
        g_ptr_array_foreach(sections[kind].findings, count_unnamed_cases, NULL);
        g_hash_table_unref(builder.groups[kind]);
    }
    return builder.findings;
}

void findings_free(Findings *findings) {
    for (SectionKind kind = 0; kind < SECTION_COUNT; kind++)
        g_ptr_array_unref(findings->sections[kind].findings);
    g_free(findings);
}
