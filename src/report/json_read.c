#include "report/json_read.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

#include "report/writers.h"
#include "support/error.h"
#include "support/names.h"

/* Anything else is no time and no ratio, and would only make a cell very wide. */
static double get_figure(const json_t *object, const char *key) {
    double value = json_get_number(object, key);
    return value >= 0 && value < 1e18 ? value : NAN;
}

static char *copy_text(const json_t *object, const char *key) {
    return g_strdup(json_get_text(object, key));
}

static const json_t *side_of(const Run *run, const json_t *entry, Side side) {
    if (run_has_base(run))
        return json_object_get(entry, SIDE_NAMES[side]);
    return side == SIDE_HEAD ? entry : NULL;
}

static gboolean read_result(const Run *run, const json_t *entry, Result *result, GError **error) {
    const char *name = json_get_text(entry, "verdict");
    int verdict = name || run_has_base(run) ? names_find(VERDICT_NAMES, name) : VERDICT_NONE;
    if (verdict < 0)
        return fail(error, "a row has no known \"verdict\"");
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const json_t *figures = side_of(run, entry, side);
        result->spread[side] = (Spread){get_figure(figures, "median_ns"), get_figure(figures, "iqr_ns")};
    }
    result->ratio = get_figure(entry, "ratio");
    result->low = get_figure(entry, "low");
    result->high = get_figure(entry, "high");
    result->verdict = (Verdict)verdict;
    result->clause = (Clause)MAX(names_find(CLAUSE_NAMES, json_get_text(entry, "clause")), CLAUSE_UNKNOWN);
    result->notes = reasons_from_json(json_object_get(entry, "reasons"), json_get_text(entry, "note"));
    return TRUE;
}

static gboolean read_phases(const Run *run, const json_t *phases, Row *row, GError **error) {
    for (size_t i = 0; i < json_array_size(phases); i++) {
        const json_t *entry = json_array_get(phases, i);
        const char *name = json_get_text(entry, "name");
        if (!name)
            return fail(error, "a phase has no \"name\"");
        if (!read_result(run, entry, &row_add_phase(row, name)->result, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_row(Run *run, const json_t *entry, GError **error) {
    const char *name = json_get_text(entry, "name");
    if (!name)
        return fail(error, "a row has no \"name\"");
    Row *row = run_add_row(run, name);
    if (names_find(METRIC_NAMES, json_get_text(entry, "metric")) == METRIC_WALL)
        run->metric = METRIC_WALL;
    row->is_process = json_get_flag(entry, "is_process");
    row->threshold_pct = get_figure(entry, "threshold_pct");
    row->dropped = (guint)CLAMP(json_get_integer(entry, "dropped"), 0, G_MAXINT);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        row->bytes[side] = fmax(0, get_figure(side_of(run, entry, side), "bytes"));
        row->launches[side] = fmax(0, get_figure(side_of(run, entry, side), "launches"));
        row->flops[side] = fmax(0, get_figure(side_of(run, entry, side), "flops"));
    }
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        if (!read_result(run, entry, &row->results[metric], error))
            return FALSE;
    return read_phases(run, json_object_get(entry, "phases"), row, error);
}

static gboolean read_provenance(Provenance *side, const json_t *object, GError **error) {
    side->label = copy_text(object, "label");
    side->commit = copy_text(object, "commit");
    side->dirty = json_get_flag(object, "dirty");
    side->source_hash = copy_text(object, "source_hash");
    side->options = copy_text(object, "options");
    side->device = copy_text(object, "device");
    side->runtime = copy_text(object, "runtime");
    side->driver = copy_text(object, "driver");
    g_strfreev(side->environment);
    side->environment = json_get_strv(object, "environment");
    if (side->commit && !g_regex_match_simple("\\A[0-9a-f]{7,64}\\z", side->commit, 0, 0))
        return fail(error, "a \"commit\" is not a hash");
    return TRUE;
}

static void supply_repeat(Check *check, const json_t *entry) {
    g_autofree char *name = g_shell_quote(check->name);
    if (!json_object_get(entry, "repeat") && check->status == STATUS_FAILED)
        check->repeat = g_strconcat("clgauge check --filter ", name, NULL);
}

/* Another writer may list one side after the other, where a run keeps each case's checks together. */
static gboolean read_checks(Run *run, const json_t *entries, GError **error) {
    g_autoptr(GHashTable) cases = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(entries); i++) {
        Check *check = check_from_json(json_array_get(entries, i), error);
        if (!check)
            return FALSE;
        g_ptr_array_add(run->checks, check);
        supply_repeat(check, json_array_get(entries, i));
        Check **sides = g_hash_table_lookup(cases, check->name);
        if (!sides) {
            sides = g_new0(Check *, SIDE_COUNT);
            g_hash_table_insert(cases, check->name, sides);
            g_ptr_array_add(order, sides);
        }
        if (sides[check->side])
            return fail(error, "a case is in \"checks\" twice for one side");
        sides[check->side] = check;
    }
    guint position = 0;
    for (guint i = 0; i < order->len; i++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            if (((Check **)order->pdata[i])[side])
                run->checks->pdata[position++] = ((Check **)order->pdata[i])[side];
    return TRUE;
}

/* Only "schema", "rows" and "checks" are promised, so the kind may have to be told from them. */
static RunKind kind_of(const json_t *report) {
    int kind = names_find(RUN_KIND_NAMES, json_get_text(report, "kind"));
    if (kind >= 0)
        return (RunKind)kind;
    return json_object_get(json_array_get(json_object_get(report, "rows"), 0), "median_ns") ? RUN_PLAIN
                                                                                            : RUN_COMPARE;
}

static void read_shards(Run *run, const json_t *report) {
    run->shard = (guint)json_get_integer(report, "shard");
    run->shards = (guint)json_get_integer(report, "shards");
    const json_t *missing = json_object_get(report, "missing_shards");
    for (size_t i = 0; i < json_array_size(missing); i++) {
        guint shard = (guint)json_integer_value(json_array_get(missing, i));
        g_array_append_val(run->missing_shards, shard);
    }
}

static Run *read_run(const json_t *report, GError **error) {
    const json_t *rows = json_object_get(report, "rows");
    const json_t *checks = json_object_get(report, "checks");
    if (json_get_integer(report, "schema") != JSON_SCHEMA)
        return fail_null(error, "its \"schema\" is not %d", JSON_SCHEMA);
    if (!json_is_array(rows) || (checks && !json_is_array(checks)))
        return fail_null(error, "\"rows\" and \"checks\" must be lists");
    g_autoptr(Run) run = run_new(kind_of(report));
    run->id = json_get_integer(report, "id");
    run->key = copy_text(report, "key");
    run->started_at = copy_text(report, "started_at");
    run->version = copy_text(report, "version");
    run->host = copy_text(report, "host");
    read_shards(run, report);
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (!read_provenance(&run->sides[side], json_object_get(report, SIDE_NAMES[side]), error))
            return NULL;
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (!read_row(run, json_array_get(rows, i), error))
            return NULL;
    return read_checks(run, checks, error) ? g_steal_pointer(&run) : NULL;
}

/* Reads no further than the limit, as a pipe or a link to a device has no size to ask for. */
static GString *read_limited(const char *path, GError **error) {
    FILE *file = g_fopen(path, "rbe");
    if (!file)
        return fail_null(error, "%s", g_strerror(errno));
    g_autoptr(GString) text = g_string_new(NULL);
    const gsize limit = (gsize)LARGEST_REPORT_MIB << 20;
    char chunk[1 << 16];
    while (text->len <= limit && !feof(file) && !ferror(file))
        g_string_append_len(text, chunk, (gssize)fread(chunk, 1, sizeof chunk, file));
    int problem = ferror(file) ? errno : 0;
    (void)fclose(file);
    if (problem)
        return fail_null(error, "%s", g_strerror(problem));
    if (text->len > limit)
        return fail_null(error, "it is larger than %d MiB", LARGEST_REPORT_MIB);
    return g_steal_pointer(&text);
}

static Run *read_file(const char *path, GError **error) {
    static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
    g_autoptr(GString) text = read_limited(path, error);
    if (!text)
        return NULL;
    if (g_str_has_prefix(text->str, BYTE_ORDER_MARK))
        g_string_erase(text, 0, (gssize)strlen(BYTE_ORDER_MARK));
    json_error_t problem;
    g_autoptr(json_t) report = json_loadb(text->str, text->len, 0, &problem);
    /* Jansson's own message quotes the file, which may be a link to one that must not reach a log. */
    if (!report)
        return fail_null(error, "it is not valid JSON at line %d", problem.line);
    return read_run(report, error);
}

Run *report_read_json(const char *path, GError **error) {
    g_autoptr(GError) cause = NULL;
    Run *run = read_file(path, &cause);
    if (!run)
        return fail_null(error, "cannot read the report %s: %s. `clgauge compare --format json` writes one",
                         path, cause->message);
    return run;
}
