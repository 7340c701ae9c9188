#include "support/parsers.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/parse.h"
#include "report/comment.h"
#include "report/json_read.h"
#include "store/samples.h"
#include "suite/contents.h"
#include "suite/reach.h"
#include "suite/source.h"
#include "suite/suite.h"
#include "units/checking/oclgrind_log.h"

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
    Program program = {.source = source->clean, .text = source->code, .options = ""};
    Step step = {.launch = &(Launch){.kernel = {&program, "k"}}};
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    g_autoptr(GPtrArray) programs = g_ptr_array_new();
    g_ptr_array_add(steps, &step);
    g_ptr_array_add(programs, &program);
    Plan plan = {.steps = steps, .programs = programs};
    return !plan_renames_ids(&plan) && !plan_reaches(&plan, FEATURE_ARRAY) &&
           !plan_reaches(&plan, FEATURE_VARYING);
}

static gboolean parse_oclgrind(const char *text, size_t size) {
    g_autoptr(GPtrArray) buffers = g_ptr_array_new();
    Buffer buffer = {
        .name = "y", .role = ROLE_OUTPUT, .layout = layout_of_scalar(ELEMENT_INT32), .count = 10};
    g_ptr_array_add(buffers, &buffer);
    g_autofree char *log = g_utf8_make_valid(text, (gssize)size);
    g_autoptr(Check) check = check_new("case", SIDE_HEAD);
    g_autoptr(GPtrArray) programs = g_ptr_array_new();
    g_autofree char *reason =
        oclgrind_read_log(log, &(Plan){.buffers = buffers, .programs = programs, .steps = programs}, check);
    return !reason && check->faults->len > 0;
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
    {"report", parse_report},
    {"source", parse_source},
    {"oclgrind", parse_oclgrind},
    {"samples", parse_samples},
    {"words", parse_command_line},
    {"suite", parse_suite},
    {0},
};
