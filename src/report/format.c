#include "report/format.h"

#include "report/writers.h"

const char *const FORMAT_NAMES[] = {"text", "markdown", "json", "csv", "html", "gbench", NULL};

gboolean format_needs_samples(Format format) {
    return format == FORMAT_HTML;
}

void write_document(GString *out, const Document *document, const ReportStyle *style) {
    if (style->format == FORMAT_HTML)
        write_html(out, document);
    else if (style->format == FORMAT_MARKDOWN)
        write_markdown(out, document);
    else
        write_text(out, document, style->colour);
}

char *report_render(const Run *run, const ReportStyle *style, G_GNUC_UNUSED GError **error) {
    g_autoptr(Table) table = table_new(run, style->metric);
    GString *out = g_string_new(NULL);
    if (style->format == FORMAT_JSON)
        write_json(out, table);
    else if (style->format == FORMAT_CSV)
        write_csv(out, table);
    else if (style->format == FORMAT_GBENCH)
        write_gbench(out, table);
    else
        write_table(out, table, style);
    return g_string_free(out, FALSE);
}
