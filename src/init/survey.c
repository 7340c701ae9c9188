#include "init/survey.h"

#include <stdlib.h>
#include <string.h>

#include "init/clues.h"
#include "init/compose.h"
#include "init/files.h"
#include "init/macros.h"
#include "protocol/client.h"
#include "suite/declarations.h"
#include "suite/files.h"
#include "suite/source.h"
#include "support/error.h"

enum { MAX_BUILDS = 200 };

static void omission_free(void *data) {
    Omission *omission = data;
    g_free(omission->name);
    problem_free(omission->problem);
    g_free(omission);
}

void kernel_file_free(KernelFile *file) {
    json_decref(file->kernels);
    json_decref(file->defines);
    json_decref(file->guessed);
    g_ptr_array_unref(file->omissions);
    problem_free(file->problem);
    g_clear_pointer(&file->types, types_free);
    g_free(file->text);
    g_free(file);
}

static const char *root_of(const KernelFile *file) {
    return file->project->request->sides[SIDE_HEAD].tree->root;
}

/* The program comes from a suite, so that it is built just as it will be later. */
static gboolean ask(const KernelFile *file, Answer *answer, GError **error) {
    const Request *request = file->project->request;
    g_autoptr(Scratch) scratch = scratch_new(error);
    g_autofree char *suite = scratch ? compose_outline(scratch->path, file) : NULL;
    g_autofree char *path = suite ? g_build_filename(scratch->path, TRIAL_SUITE, NULL) : NULL;
    if (!path || !init_file_create(path, suite, error))
        return FALSE;
    Setup setup = {
        .sides[SIDE_HEAD] = {.source = {root_of(file), root_of(file), (const char *const[]){path, NULL}},
                             .device = request->sides[SIDE_HEAD].device},
        .timeout_s = request->timeout_s};
    g_autoptr(Worker) worker = worker_start(&setup, SIDE_HEAD, error);
    return worker &&
           worker_ask(worker, &(Question){ASK_OUTLINE, SIDE_HEAD, .name = OUTLINE_CASE}, answer, error);
}

/* Returns the line of the message that has the compiler's first error, or else its first line. */
static char *first_error(const char *message) {
    char *line = clue_capture(
        message, "(?m)^(.*(?:error\\b.*:\\d+|:\\d+.*\\berror\\b|Cannot find symbol|Symbols not found).*)");
    return line ? line : g_strndup(message, strcspn(message, "\n"));
}

/* Only the first error is told, since it decides what to do and the others may follow from it. */
static Problem *problem_of(const Answer *answer) {
    const char *message = answer->build_error;
    g_autofree char *lack = g_strndup(message, strcspn(message, ","));
    if (answer->is_unfit)
        return problem_new(lack, message);
    if (strstr(message, "identifier 'R'") && clue_found(answer->text, "\\bR\"\\w*\\("))
        return problem_new(
            "it is C++ with a raw string",
            "the code is in a C++ string. Give it a file of its own, which may start with R\"(");
    g_autofree char *error = first_error(message);
    /* Without the extension, a function such as fabs() has no form for `half`, and any other fits as badly.
     */
    if (strstr(error, "is ambiguous") && strstr(message, "extension 'cl_khr_fp16'")) {
        g_autofree char *detail = g_strconcat("the device lacks cl_khr_fp16:\n", error, NULL);
        return problem_new("the device lacks cl_khr_fp16", detail);
    }
    g_autofree char *detail = g_strdup_printf("%.*s\n%s", (int)strcspn(message, "\n"), message, error);
    return problem_new(CAUSE_UNCOMPILED, g_str_has_prefix(message, error) ? message : detail);
}

static Omission *find_omission(const KernelFile *file, const char *name) {
    for (guint i = 0; i < file->omissions->len; i++)
        if (g_strcmp0(((const Omission *)file->omissions->pdata[i])->name, name) == 0)
            return file->omissions->pdata[i];
    return NULL;
}

static void omit(KernelFile *file, const Declaration *declaration, const Problem *problem) {
    Omission omission = {.name = g_strdup(declaration->name),
                         .problem = problem_new(problem->cause, problem->detail)};
    g_ptr_array_add(file->omissions, g_memdup2(&omission, sizeof omission));
}

static GArray *declarations_of(const char *path) {
    g_autoptr(GHashTable) cache = source_cache_new();
    const Source *source = source_cache_get(cache, path, path, NULL);
    return declarations_find(source ? source->clean : "");
}

/* Leaves out what the error lies in, or what the linker misses, if that is in the file at `path`. */
static gboolean omit_culprit(KernelFile *file, const char *path, const char *error, const Problem *problem) {
    g_autofree char *name = files_name(root_of(file), path);
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *digits = clue_capture(error, "(?:^| )%s:(\\d+)", escaped);
    g_autofree char *symbol = clue_capture(error, "(?:Cannot find symbol|Symbols not found: \\[) (\\w+)");
    unsigned long line = digits ? strtoul(digits, NULL, 10) : 0;
    g_autoptr(GArray) all = declarations_of(path);
    for (guint i = 0; i < all->len; i++) {
        const Declaration *it = &g_array_index(all, Declaration, i);
        if (((it->first_line <= line && line <= it->last_line) || g_strcmp0(it->name, symbol) == 0) &&
            !find_omission(file, it->name)) {
            omit(file, it, problem);
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean leave_out(KernelFile *file, const Answer *answer, const char *error) {
    /* What uses something that is left out has that thing's problem. */
    g_autofree char *used = clue_capture(error, "'(?:struct |_cl_)?(\\w+)'");
    const Omission *earlier = find_omission(file, used);
    g_autoptr(Problem) own = problem_of(answer);
    const Problem *problem = earlier ? earlier->problem : own;
    gboolean omitted = omit_culprit(file, file->path, error, problem);
    for (const char *const *prelude = file->project->preludes; !omitted && *prelude; prelude++)
        omitted = omit_culprit(file, *prelude, error, problem);
    return omitted;
}

static void set_guess(KernelFile *file, const char *name, const char *value) {
    json_object_set_new(file->guessed, name, json_string(value));
    json_object_update(file->defines, file->guessed);
}

static gboolean define_missing(KernelFile *file, const char *error, const char *text) {
    g_autofree char *name = macro_missing(error, text);
    g_autofree char *guess = name && !json_object_get(file->defines, name) && !find_omission(file, name)
                                 ? macro_guess(name, text)
                                 : NULL;
    if (guess)
        set_guess(file, name, guess);
    return guess != NULL;
}

/* A type that was guessed to be `float` becomes `int`, if that ends the error. */
static gboolean retype(KernelFile *file, const char *error) {
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (file->guessed, name, value) {
        if (!g_str_equal(json_string_value(value), "float"))
            continue;
        set_guess(file, name, "int");
        g_auto(Answer) answer = {0};
        g_autofree char *place = clue_capture(error, ":\\d+:\\d+");
        if (place && ask(file, &answer, NULL) && !(answer.build_error && strstr(answer.build_error, place)))
            return TRUE;
        set_guess(file, name, "float");
    }
    return FALSE;
}

static gboolean mend(KernelFile *file, const Answer *answer) {
    g_autofree char *error = first_error(answer->build_error);
    return (!answer->is_unfit && (define_missing(file, error, answer->text) || retype(file, error))) ||
           leave_out(file, answer, error);
}

static void keep_outline(KernelFile *file, const Answer *answer) {
    GString *text = g_string_new(NULL);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (file->defines, name, value)
        g_string_append_printf(text, "#define %s %s\n", name, json_string_value(value));
    g_autoptr(GRegex) option = g_regex_new("-D\\s*(\\w+)=(\\S+)", G_REGEX_RAW, 0, NULL);
    g_autofree char *of_options = g_regex_replace(
        option, file->project->options ? file->project->options : "", -1, 0, "\n#define \\1 \\2\n", 0, NULL);
    g_string_append_printf(text, "%s\n%s", of_options, answer->text);
    file->text = g_string_free(text, FALSE);
    file->types = types_new(file->text);
    file->kernels = json_incref(answer->json);
}

static Problem *compile(KernelFile *file) {
    for (guint builds = 1;; builds++) {
        g_auto(Answer) answer = {0};
        g_autoptr(GError) failure = NULL;
        if (!ask(file, &answer, &failure)) {
            g_autofree char *detail = compose_strip_places(failure->message);
            return problem_new(failure->code == ERROR_CRASH || failure->code == ERROR_TIMEOUT
                                   ? "the compiler crashes or hangs on it"
                                   : "it cannot be read",
                               detail);
        }
        if (!answer.build_error) {
            keep_outline(file, &answer);
            return NULL;
        }
        if (builds == MAX_BUILDS || !mend(file, &answer))
            return problem_of(&answer);
    }
}

void project_note_kernels(const Project *project, const char *path) {
    g_autoptr(GArray) all = declarations_of(path);
    for (guint i = 0; i < all->len; i++)
        if (g_array_index(all, Declaration, i).is_kernel)
            g_hash_table_add(project->kernels, g_strdup(g_array_index(all, Declaration, i).name));
}

static gboolean defines_kernel(const GArray *declarations, const char *name) {
    for (guint i = 0; i < declarations->len; i++) {
        const Declaration *it = &g_array_index(declarations, Declaration, i);
        if (it->is_kernel && (!name || g_str_equal(it->name, name)))
            return TRUE;
    }
    return FALSE;
}

/* A kernel that a file only includes gets no second case. But a file with no kernel of its own is there to
 * give the included ones their macros, and one that a macro makes may be the file's own. */
static void drop_borrowed(KernelFile *file, const GArray *own) {
    g_autoptr(GArray) whole = declarations_find(file->text);
    for (size_t i = defines_kernel(own, NULL) ? json_array_size(file->kernels) : 0; i-- > 0;) {
        const char *name = json_get_text(json_array_get(file->kernels, i), "name");
        if (!defines_kernel(own, name) && defines_kernel(whole, name) &&
            !g_hash_table_add(file->project->kernels, g_strdup(name)))
            json_array_remove(file->kernels, i);
    }
}

KernelFile *kernel_file_open(const Project *project, const char *path) {
    KernelFile *file = g_new(KernelFile, 1);
    *file = (KernelFile){project, path, .defines = json_object(), .guessed = json_object(),
                         .omissions = g_ptr_array_new_with_free_func(omission_free)};
    for (const char *const *define = project->defines; define && *define; define++) {
        g_auto(GStrv) parts = g_strsplit(*define, "=", 2);
        json_object_set_new(file->defines, parts[0], json_from_text(parts[1]));
    }
    file->problem = compile(file);
    g_autoptr(GArray) all = declarations_of(path);
    for (guint i = 0; i < all->len; i++) {
        const Declaration *it = &g_array_index(all, Declaration, i);
        if (it->is_kernel && file->problem && !find_omission(file, it->name))
            omit(file, it, file->problem);
        Omission *omission = find_omission(file, it->name);
        if (omission)
            omission->is_kernel |= it->is_kernel;
    }
    if (file->kernels)
        drop_borrowed(file, all);
    return file;
}
