#include "report/format.h"

#include "report/writers.h"

const char *const FORMAT_NAMES[] = {"text", "markdown", "json", "csv", "html", "gbench", NULL};

gboolean format_needs_samples(Format format) {
    return format == FORMAT_HTML;
}

char *report_render(const Run *run, const ReportStyle *style, G_GNUC_UNUSED GError **error) {
    g_autoptr(Table) table = table_new(run, style->metric);
    g_autoptr(GString) out = g_string_new(NULL);
    switch (style->format) {
    case FORMAT_TEXT:
        write_text(out, table, style->colour);
        break;
    case FORMAT_MARKDOWN:
        write_markdown(out, table);
        break;
    case FORMAT_JSON:
        write_json(out, table);
        break;
    case FORMAT_CSV:
        write_csv(out, table);
        break;
    case FORMAT_GBENCH:
        write_gbench(out, table);
        break;
    case FORMAT_HTML:
        write_html(out, table);
        break;
    }
    return g_string_free(g_steal_pointer(&out), FALSE);
}
