#include "report/bisection.h"

#include <math.h>

#include "report/escape.h"
#include "report/trends.h"
#include "report/writers.h"

enum { MOST_SUSPECTS_SHOWN = 20 };

static char *conclusion_of(const Bisection *bisection) {
    g_autofree char *harm =
        bisection->fault ? g_strdup_printf("fail (%s)", bisection->fault) : figures_describe(bisection->step);
    g_autofree char *whole = figures_describe(bisection->whole);
    const char *name = bisection->name;
    switch (bisection->answer) {
    case ANSWER_FOUND:
        return g_strdup_printf("This commit made %s %s:", name, harm);
    case ANSWER_NO_CHANGE:
        return isnan(bisection->whole.growth)
                   ? g_strdup_printf("No culprit: %s has no fault at the bad commit that the good one lacks.",
                                     name)
                   : g_strdup_printf(
                         "No culprit: at the bad commit %s has no new fault, and is not shown to be "
                         "slower: %s.",
                         name, whole);
    case ANSWER_HIDDEN:
        return g_strdup_printf("No single culprit: one of these commits made %s %s, and all but the last are "
                               "broken:",
                               name, harm);
    case ANSWER_GRADUAL:
        return g_strdup_printf("No single culprit: %s got %s, and no one commit explains it; `clgauge track` "
                               "shows each. It passes half way here, with %+.1f%%:",
                               name, whole, 100 * expm1(bisection->step.growth));
    case ANSWER_UNCONFIRMED:
        return g_strdup_printf("No single culprit: the fault (%s) in %s did not show again, and may be "
                               "intermittent; give the case `repeats`. The search ended here:",
                               bisection->fault, name);
    }
    g_assert_not_reached();
}

static void write_prose(GString *out, const Bisection *bisection, gboolean is_markdown) {
    void (*escape)(GString *, const char *) = is_markdown ? escape_markdown : escape_terminal;
    g_autofree char *conclusion = conclusion_of(bisection);
    escape(out, conclusion);
    g_string_append(out, is_markdown ? "\n\n" : "\n");
    guint count = bisection->suspects->len;
    guint hidden = count - MIN(count, MOST_SUSPECTS_SHOWN);
    if (hidden)
        g_string_append_printf(out, "%s%u earlier commits\n", is_markdown ? "- " : "  ", hidden);
    for (guint i = hidden; i < count; i++) {
        const Commit *commit = bisection->suspects->pdata[i];
        g_string_append_printf(out, "%s%s ", is_markdown ? "- " : "  ", commit->hash);
        escape(out, commit->subject);
        g_string_append_c(out, '\n');
    }
    if (bisection->note && is_markdown)
        escape_markdown_block(g_string_append_c(out, '\n'), bisection->note);
    else if (bisection->note)
        escape_terminal_block(out, bisection->note, "    ");
}

static void write_object(GString *out, const Bisection *bisection) {
    json_t *suspects = json_array();
    for (guint i = 0; i < bisection->suspects->len; i++)
        json_array_append_new(suspects, json_from_text(commit_at(bisection->suspects, (int)i)->hash));
    const Commit *culprit = bisection->answer == ANSWER_FOUND ? bisection->suspects->pdata[0] : NULL;
    g_autoptr(json_t) object =
        json_pack("{s:i, s:o, s:o, s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:i}", "schema", JSON_SCHEMA, "commit",
                  json_from_text(culprit ? culprit->hash : NULL), "subject",
                  json_from_text(culprit ? culprit->subject : NULL), "answer",
                  ANSWER_NAMES[bisection->answer], "name", json_from_text(bisection->name), "fault",
                  json_from_text(bisection->fault), "note", json_from_text(bisection->note), "whole",
                  isnan(bisection->whole.growth) ? json_null() : figures_to_json(bisection->whole), "step",
                  isnan(bisection->step.growth) ? json_null() : figures_to_json(bisection->step), "suspects",
                  suspects, "measured", (int)bisection->measured);
    append_json(out, object, JSON_INDENT(2));
    g_string_append_c(out, '\n');
}

char *bisection_render(const Bisection *bisection, Format format) {
    GString *out = g_string_new(NULL);
    if (format == FORMAT_JSON)
        write_object(out, bisection);
    else
        write_prose(out, bisection, format == FORMAT_MARKDOWN);
    return g_string_free(out, FALSE);
}
