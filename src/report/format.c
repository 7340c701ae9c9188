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
    g_autoptr(GString) out = g_string_new(NULL);
    switch (style->format) {
    case FORMAT_TEXT:
    case FORMAT_MARKDOWN:
    case FORMAT_HTML:
        write_table(out, table, style);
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
    }
    return g_string_free(g_steal_pointer(&out), FALSE);
}
