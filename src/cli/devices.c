/* clgauge devices */
#include <string.h>

#include "cli/command.h"
#include "cli/output.h"
#include "protocol/client.h"
#include "report/writers.h"

static const struct {
    const char *label, *key, *unit;
} LINES[] = {
    {"platform", "platform", ""},
    {"runtime", "runtime", ""},
    {"driver", "driver", ""},
    {"compute units", "compute_units", ""},
    {"largest work-group", "max_workgroup", ""},
    {"global memory", "global_memory_bytes", NULL},
    {"largest buffer", "max_buffer_bytes", NULL},
    {"local memory", "local_memory_bytes", NULL},
    {"cache", "cache_bytes", NULL},
    {"timer resolution", "timer_resolution_ns", " ns"},
};

/* A number without a unit of its own is a size in bytes. */
static char *format_value(const json_t *value, const char *unit) {
    if (json_is_string(value))
        return g_strdup(json_string_value(value));
    if (!value)
        return g_strdup("unknown");
    return unit ? g_strdup_printf("%lld%s", json_integer_value(value), unit)
                : g_format_size_full((guint64)json_integer_value(value), G_FORMAT_SIZE_IEC_UNITS);
}

static void describe(GString *text, const json_t *device) {
    g_autofree char *name = format_value(json_object_get(device, "name"), "");
    g_string_append_printf(text, "%s%" G_GINT64_FORMAT ": %s (%s%s)\n", text->len ? "\n" : "",
                           json_get_integer(device, "index"), name, json_get_text(device, "type"),
                           json_get_flag(device, "default") ? ", the default" : "");
    for (size_t i = 0; i < G_N_ELEMENTS(LINES); i++) {
        g_autofree char *value = format_value(json_object_get(device, LINES[i].key), LINES[i].unit);
        g_string_append_printf(text, "   %-19s %s\n", LINES[i].label, value);
    }
    g_autofree char *extensions = format_value(json_object_get(device, "extensions"), "");
    g_string_append_printf(text, "   %-19s %s\n   %-19s %s\n", "double",
                           strstr(extensions, "cl_khr_fp64") ? "yes" : "no", "half",
                           strstr(extensions, "cl_khr_fp16") ? "yes" : "no");
}

static char *render(json_t *devices, Format format) {
    GString *text = g_string_new(NULL);
    if (format == FORMAT_JSON) {
        g_autoptr(json_t) whole = json_pack("{s:i, s:O}", "schema", JSON_SCHEMA, "devices", devices);
        append_json(text, whole, JSON_INDENT(2));
        g_string_append_c(text, '\n');
    }
    for (size_t i = 0; format == FORMAT_TEXT && i < json_array_size(devices); i++)
        describe(text, json_array_get(devices, i));
    return g_string_free(text, FALSE);
}

ExitStatus command_devices(const Options *options, GError **error) {
    if (options->format != FORMAT_TEXT && options->format != FORMAT_JSON)
        return fail_exit(error, "devices prints text or json, not %s", FORMAT_NAMES[options->format]);
    g_autoptr(json_t) devices = worker_describe(ASK_DEVICES, NULL, options->timeout_s, error);
    g_autofree char *text = devices ? render(devices, (Format)options->format) : NULL;
    return text && output_prepare(options, error) && output_write(options->output, text, error)
               ? EXIT_FINE
               : EXIT_TROUBLE;
}
