/* One record per row, with plain numbers; for a check, one per case. */
#include <math.h>

#include "report/cell.h"
#include "report/escape.h"
#include "report/wording.h"
#include "report/writers.h"

static void append_number(GString *out, double value) {
    g_string_append_c(out, ',');
    if (isfinite(value))
        g_string_append_printf(out, "%.15g", value);
}

static void append_text(GString *out, const char *text) {
    g_string_append_c(out, ',');
    escape_csv(out, text ? text : "");
}

static void append_line(GString *out, const Table *table, const Line *line) {
    const Result *result = line->result;
    escape_csv(out, line->row->name);
    append_text(out, METRIC_NAMES[table->metric]);
    for (Side side = table_first_side(table); side < SIDE_COUNT; side++) {
        append_number(out, result->spread[side].median_ns);
        append_number(out, result->spread[side].iqr_ns);
    }
    if (run_has_base(table->run)) {
        append_number(out, result->ratio);
        append_number(out, result->low);
        append_number(out, result->high);
    } else {
        append_number(out, rate_of(line->row->bytes[SIDE_HEAD], result->spread[SIDE_HEAD].median_ns));
        append_number(out, rate_of(line->row->flops[SIDE_HEAD], result->spread[SIDE_HEAD].median_ns));
    }
    append_text(out, VERDICT_NAMES[result->verdict]);
    append_text(out, line->note);
    g_string_append_c(out, '\n');
}

static void append_checks(GString *out, const GPtrArray *checks) {
    g_string_append(out, "name,status,faults,reason,repeat\n");
    for (guint i = 0; i < checks->len; i++) {
        const Check *check = checks->pdata[i];
        g_autofree char *faults = findings_name_faults(check);
        escape_csv(out, check->name);
        append_text(out, CHECK_STATUS_NAMES[check->status]);
        append_text(out, faults);
        g_autofree char *reason = reasons_describe(check->reason);
        append_text(out, reason);
        append_text(out, check->repeat);
        g_string_append_c(out, '\n');
    }
}

void write_csv(GString *out, const Table *table) {
    if (table->run->kind == RUN_CHECK) {
        append_checks(out, table->run->checks);
        return;
    }
    g_string_append_printf(out, "name,metric,%s,verdict,note\n",
                           run_has_base(table->run)
                               ? "base_median_ns,base_iqr_ns,head_median_ns,head_iqr_ns,ratio,low,high"
                               : "median_ns,iqr_ns,gb_per_s,gflop_per_s");
    for (guint i = 0; i < table->lines->len; i++)
        append_line(out, table, table->lines->pdata[i]);
}
