#include "init/survey.h"

#include "init/clues.h"
#include "protocol/client.h"
#include "support/error.h"

enum { MAX_BUILDS = 24 };

void kernel_file_free(KernelFile *file) {
    json_decref(file->kernels);
    json_decref(file->defines);
    json_decref(file->guessed);
    g_free(file->text);
    g_free(file);
}

static gboolean ask(Worker *worker, const char *path, json_t *defines, Answer *answer, GError **error) {
    g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(g_free);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (defines, name, value)
        g_ptr_array_add(list, g_strconcat(name, "=", json_string_value(value), NULL));
    g_ptr_array_add(list, NULL);
    return worker_ask(worker,
                      &(Question){ASK_OUTLINE, .name = path, .defines = (const char *const *)list->pdata},
                      answer, error);
}

static const char *guess_macro(const char *name, const char *text) {
    if (clue_found(text, "\\b%s[ \\t]+[A-Za-z_]\\w*\\s*[=;,\\[()]|(global|local|const|constant)\\s+%s\\b",
                   name, name))
        return clue_named(name, "index|idx|u?int|integer|key|size|count") ? "int" : "float";
    if (clue_found(name, "[a-z]"))
        return NULL;
    if (clue_named(name, "radius|halo|unroll|wpt|per|vec|vector"))
        return "2";
    return clue_named(name, "bins?")                                                               ? "256"
           : clue_named(name, "wg|wgs|group|workgroup|local|threads") && clue_dimensions(text) < 2 ? "64"
                                                                                                   : "16";
}

static void set_guess(KernelFile *file, const char *name, const char *value) {
    json_object_set_new(file->guessed, name, json_string(value));
    json_object_update(file->defines, file->guessed);
}

/* Defines the first name that the compiler misses; failing that, takes a guessed type for an integer. */
static gboolean guess_again(KernelFile *file, const char *log, const char *text) {
    g_autofree char *missing =
        clue_capture(log, "(?:unknown type name '|undeclared identifier '|error: identifier \")(\\w+)");
    const char *guess =
        missing && !json_object_get(file->defines, missing) ? guess_macro(missing, text) : NULL;
    if (guess)
        set_guess(file, missing, guess);
    if (missing)
        return guess != NULL;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (file->guessed, name, value) {
        if (g_str_equal(json_string_value(value), "float")) {
            set_guess(file, name, "int");
            return TRUE;
        }
    }
    return FALSE;
}

static void keep_outline(KernelFile *file, const Answer *answer) {
    GString *text = g_string_new(NULL);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (file->defines, name, value)
        g_string_append_printf(text, "#define %s %s\n", name, json_string_value(value));
    file->text = g_string_free(g_string_append(text, answer->text), FALSE);
    file->kernels = json_incref(answer->json);
}

KernelFile *kernel_file_open(const char *path, const char *const *defines, const Request *request,
                             GError **error) {
    g_autoptr(KernelFile) file = g_new(KernelFile, 1);
    *file = (KernelFile){.defines = json_object(), .guessed = json_object()};
    for (; defines && *defines; defines++) {
        g_auto(GStrv) parts = g_strsplit(*defines, "=", 2);
        json_object_set_new(file->defines, parts[0], json_from_text(parts[1]));
    }
    Setup setup = {.sides[SIDE_HEAD].device = request->sides[SIDE_HEAD].device,
                   .timeout_s = request->timeout_s};
    g_autoptr(Worker) worker = worker_start(&setup, SIDE_HEAD, error);
    for (guint builds = 1; worker; builds++) {
        g_auto(Answer) answer = {0};
        if (!ask(worker, path, file->defines, &answer, error))
            return NULL;
        const char *failure = answer.build_error;
        if (!failure) {
            keep_outline(file, &answer);
            return g_steal_pointer(&file);
        }
        if (builds == MAX_BUILDS || !guess_again(file, failure, answer.text))
            return fail_null(error, "%s\nIf it needs a macro, give it with --define NAME=VALUE", failure);
    }
    return NULL;
}
