#include "support/parsers.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/parse.h"
#include "report/comment.h"
#include "report/json_read.h"
#include "store/samples.h"
#include "suite/contents.h"
#include "suite/declarations.h"
#include "suite/source.h"
#include "suite/spirv.h"
#include "suite/suite.h"
#include "suite/traits.h"
#include "units/simulation/reports.h"

enum { COMMENT_LIMIT = 65536, MOST_CASES = 4, MOST_ELEMENTS = 1000 };

static gboolean parse_report(const char *text, size_t size) {
    int file = memfd_create("report", MFD_CLOEXEC);
    g_assert_cmpint(write(file, text, size), ==, (ssize_t)size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    g_autoptr(Run) run = report_read_json(path, NULL);
    close(file);
    if (!run)
        return FALSE;
    g_autofree char *comment =
        comment_render(run, &(CommentStyle){.metric = run->metric, .limit = COMMENT_LIMIT});
    g_assert_true(g_utf8_validate(comment, -1, NULL));
    g_assert_cmpuint(strlen(comment), <=, COMMENT_LIMIT);
    g_assert_null(strstr(comment, "\033"));
    return TRUE;
}

static gboolean parse_source(const char *text, size_t size) {
    g_autoptr(Source) source = source_new(text, size);
    g_assert_true(g_utf8_validate(source->clean, -1, NULL));
    Program program = {
        .source = source->clean, .text = source->code, .options = "", .digest = source->digest};
    g_autoptr(GPtrArray) programs = g_ptr_array_new();
    g_ptr_array_add(programs, &program);
    Plan plan = {.programs = programs};
    g_auto(GStrv) words = plan_varying_words(&plan);
    return words && !plan_has_trait(&plan, TRAIT_RENAMES_IDS) && !plan_has_trait(&plan, TRAIT_MAY_VARY);
}

/* Leaving a function out must move no line. */
static gboolean parse_declarations(const char *text, size_t size) {
    g_autoptr(Source) source = source_new(text, size);
    g_autofree char *kept = declarations_remove(source->clean, (const char *const[]){"k", "M(int)", NULL});
    for (size_t i = 0; source->clean[i]; i++)
        g_assert_true((kept[i] == '\n') == (source->clean[i] == '\n'));
    return !g_str_equal(kept, source->clean);
}

static gboolean parse_module(const char *text, size_t size) {
    g_autoptr(GBytes) module = g_bytes_new(text, size);
    g_autofree char *words = spirv_words(module, "k.spv", NULL);
    return words && spirv_parameter(module, "k", 0).form == SPIRV_SCALAR;
}

static gboolean parse_oclgrind(const char *text, size_t size) {
    Buffer buffer = {
        .name = "y", .role = ROLE_OUTPUT, .layout = layout_of_scalar(ELEMENT_INT32), .count = 10};
    Program program = {.name = "k.cl", .folder = "/", .text = "", .options = "", .digest = "empty"};
    g_autoptr(GArray) arguments = g_array_new(FALSE, FALSE, sizeof(Argument));
    Launch launch = {{&program, "k"}, 1, {64, 1, 1}, {64, 1, 1}, {16, 1, 1}, arguments, {0}};
    Step step = {.location = "a.lua:1", .launch = &launch};
    Plan plan = {.buffers = &(GPtrArray){(gpointer[]){&buffer}, 1},
                 .steps = &(GPtrArray){(gpointer[]){&step}, 1},
                 .programs = &(GPtrArray){(gpointer[]){&program}, 1}};
    g_auto(Excerpt) excerpt = excerpt_of(&launch, SCOPE_EDGES);
    g_auto(Sightings) sightings = {.check = check_new("case", SIDE_HEAD)};
    g_autoptr(GBytes) log = g_bytes_new(text, size);
    reports_judge(log, &(SimulatedLaunch){&plan, &step, &excerpt, .scope = SCOPE_EDGES}, &sightings);
    return !sightings.fatal && sightings.check->faults->len > 0;
}

static gboolean parse_samples(const char *text, G_GNUC_UNUSED size_t size) {
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(double));
    return samples_decode(text, samples);
}

static gboolean parse_command_line(const char *text, G_GNUC_UNUSED size_t size) {
    g_auto(GStrv) words = g_strsplit(text, "\n", -1);
    g_autoptr(GError) error = NULL;
    const Command *command = words[0] ? parse_command(words[0], &error) : NULL;
    g_auto(Options) options;
    options_init(&options);
    g_autofree char *help = NULL;
    return command && parse_options(command, words + 1, &options, &help, &error);
}

static gboolean make_contents(const Plan *plan) {
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        if (buffer->count > MOST_ELEMENTS || (buffer->fill && !fill_contents(buffer->fill, NULL)) ||
            (buffer->expect && !oracle_expected(buffer->expect, NULL)))
            return FALSE;
    }
    return TRUE;
}

static gboolean parse_suite(const char *text, size_t size) {
    g_autoptr(Scratch) folder = scratch_new(NULL);
    g_autofree char *path = g_build_filename(folder->path, "a.lua", NULL);
    g_assert_true(g_file_set_contents_full(path, text, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    g_autoptr(Suite) suite = suite_load(&(SuiteSource){.root = folder->path,
                                                       .suite_root = folder->path,
                                                       .paths = (const char *const[]){"a.lua", NULL}},
                                        NULL);
    gboolean accepted = suite != NULL;
    for (guint i = 0; accepted && i < MIN(suite_cases(suite)->len, MOST_CASES); i++) {
        g_autoptr(Plan) plan =
            suite_plan(suite, ((const SuiteCase *)suite_cases(suite)->pdata[i])->name, NULL);
        accepted = plan && make_contents(plan);
    }
    return accepted;
}

const Parser PARSERS[] = {
    {"report", parse_report},      {"source", parse_source},     {"declarations", parse_declarations},
    {"module", parse_module},      {"oclgrind", parse_oclgrind}, {"samples", parse_samples},
    {"words", parse_command_line}, {"suite", parse_suite},       {0},
};
