#include "suite/suite.h"

#include "suite/axes.h"
#include "suite/calls.h"
#include "suite/library.h"
#include "suite/limits.h"
#include "suite/loader.h"
#include "suite/overrides.h"
#include "suite/reading.h"
#include "suite/types.h"
#include "suite/values.h"
#include "support/error.h"
#include "support/random.h"

/* One benchmark{}, check{} or command{}. */
typedef struct {
    const SuiteFile *file;
    char *location;
    guint repeats;
    gboolean is_command;
    char *build;
    int axes, function; /* keys in the registry; a command's function may be a list */
} Declaration;

typedef struct {
    SuiteCase public;
    const Declaration *declaration;
    size_t combination;
} Case;

struct Suite {
    Script *script;
    Loader *loader;
    Programs *programs;
    Overrides *overrides;
    SuiteSettings settings;
    GPtrArray *files;
    GPtrArray *declarations;
    GPtrArray *cases, *commands;
    GHashTable *cases_by_name; /* of both */
};

static void declaration_free(void *data) {
    g_free(((Declaration *)data)->location);
    g_free(((Declaration *)data)->build);
    g_free(data);
}

static void case_free(void *data) {
    g_free(((Case *)data)->public.name);
    g_free(data);
}

static void add_case(lua_State *L, Suite *suite, const char *name, Case entry) {
    const Case *earlier = g_hash_table_lookup(suite->cases_by_name, name);
    const char *location = entry.declaration->location;
    if (earlier && suite->loader->is_rerun && g_str_equal(earlier->declaration->location, location))
        return;
    if (earlier)
        script_fail(
            L, "there is already a case named '%s', from %s; rename one, or remove a repeated axis value",
            name, earlier->declaration->location);
    if (g_str_equal(name, "time_to_load") || g_str_equal(name, "time_to_load/cold"))
        script_fail(L, "'%s' is the name of one of clgauge's own rows; rename the case", name);
    if (g_hash_table_size(suite->cases_by_name) == LIMIT_CASES)
        script_fail(L, "the suites pass the limit of %d cases; declare fewer", LIMIT_CASES);
    entry.public.name = g_strdup(name);
    Case *added = g_memdup2(&entry, sizeof entry);
    g_ptr_array_add(entry.declaration->is_command ? suite->commands : suite->cases, added);
    g_hash_table_insert(suite->cases_by_name, added->public.name, added);
}

typedef enum { DECLARE_BENCHMARK, DECLARE_CHECK, DECLARE_COMMAND } DeclarationKind;
static const char *const DECLARATION_NAMES[] = {"benchmark", "check", "command"};

/* Both read the rest of the table at 1, and push the declaration's function. */
static void read_case_fields(lua_State *L, Declaration *declaration, const char *call) {
    declaration->repeats =
        read_field(L, 1, "repeats") ? (guint)read_integer(L, -1, "repeats", 1, LIMIT_REPEATS) : 1;
    if (!read_field(L, 1, "case") || !lua_isfunction(L, -1))
        read_refuse(L, -1, script_format(L, "`case` in %s", call), "a function");
}

static void read_command_fields(lua_State *L, Declaration *declaration) {
    declaration->is_command = TRUE;
    if (read_field(L, 1, "build"))
        declaration->build = g_strdup(read_text(L, -1, "`build` in command{}"));
    read_field(L, 1, "run");
    if (!lua_isfunction(L, -1))
        command_read_run(L, -1, NULL);
}

/* Upvalues: the suite, and the DeclarationKind. */
static int declare(lua_State *L) {
    static const char *const CASE_KEYS[] = {"name", "axes", "case", "repeats", NULL};
    static const char *const COMMAND_KEYS[] = {"name", "axes", "build", "run", NULL};
    Suite *suite = lua_touserdata(L, lua_upvalueindex(1));
    DeclarationKind kind = (DeclarationKind)lua_tointeger(L, lua_upvalueindex(2));
    const char *call = script_format(L, "%s{}", DECLARATION_NAMES[kind]);
    if (suite->script->context.draft || suite->script->context.case_name)
        script_fail(L, "%s is called inside a case; move it to the top level of the file", call);
    read_at_most(L, 1, call);
    read_table(L, 1, call, kind == DECLARE_COMMAND ? COMMAND_KEYS : CASE_KEYS);
    read_field(L, 1, "name");
    const char *name = read_name(L, -1, script_format(L, "the name of %s", call));
    Declaration *declaration = g_new0(Declaration, 1);
    g_ptr_array_add(suite->declarations, declaration);
    declaration->file = suite->script->context.file;
    declaration->location = g_utf8_make_valid(script_location(L), -1);
    if (kind == DECLARE_COMMAND)
        read_command_fields(L, declaration);
    else
        read_case_fields(L, declaration, call);
    declaration->function = luaL_ref(L, LUA_REGISTRYINDEX);
    read_field(L, 1, "axes");
    size_t combinations = axes_read(L, -1, suite->overrides);
    for (size_t i = 0; i < combinations; i++) {
        axes_push_name(L, -1, name, i);
        add_case(L, suite, read_name(L, -1, "a case's name with its axis values"),
                 (Case){{NULL, kind != DECLARE_CHECK, i == 0}, declaration, i});
        lua_pop(L, 1);
    }
    declaration->axes = luaL_ref(L, LUA_REGISTRYINDEX);
    return 0;
}

static void define_declaration(lua_State *L, Suite *suite, DeclarationKind kind) {
    lua_pushlightuserdata(L, suite);
    lua_pushinteger(L, kind);
    lua_pushcclosure(L, declare, 2);
    lua_setglobal(L, DECLARATION_NAMES[kind]);
}

/* The line runs at once, so that the rest of the file can read what it makes. */
static int call_build(lua_State *L) {
    const Suite *suite = lua_touserdata(L, lua_upvalueindex(1));
    if (suite->script->context.draft || suite->script->context.case_name)
        script_fail(L, "build() is called inside a case; move it to the top level of the file");
    read_at_most(L, 1, "build(line)");
    const char *line = read_text(L, 1, "the line given to build()");
    const char *location = script_location(L);
    GError *error = NULL;
    if (suite->settings.build && !suite->settings.build(suite->settings.state, line, &error))
        script_raise(L, location, error);
    return 0;
}

static void define_language(lua_State *L, void *data) {
    Suite *suite = data;
    library_open(L);
    types_open(L);
    values_open(L);
    loader_open(L, suite->loader);
    kernels_open(L, suite->programs);
    buffers_open(L);
    launches_open(L);
    promises_open(L);
    lua_pushlightuserdata(L, suite);
    lua_pushcclosure(L, call_build, 1);
    lua_setglobal(L, "build");
    for (DeclarationKind kind = 0; kind <= DECLARE_COMMAND; kind++)
        define_declaration(L, suite, kind);
}

static void run_top_level(lua_State *L, void *loader) {
    loader_run_suite(L, loader);
}

static gboolean load_file(Suite *suite, const SuiteFile *file, GError **error) {
    Context context = {.location = file->name, .file = file, .seconds = LIMIT_FILE_SECONDS};
    g_autoptr(GError) failure = NULL;
    if (script_run(suite->script, context, run_top_level, suite->loader, &failure))
        return TRUE;
    /* A side that lacks what a borrowed file reads lacks the rest of that file's cases. */
    if (g_error_matches(failure, G_FILE_ERROR, G_FILE_ERROR_NOENT) && !g_str_equal(file->path, file->home))
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}

gboolean suite_exists(const SuiteSource *source) {
    g_autoptr(GPtrArray) files = files_find(source);
    return files->len > 0;
}

gboolean suite_check_axes(const Suite *suite, const Suite *other, GError **error) {
    return overrides_check(suite->overrides, other ? other->overrides : NULL, error);
}

Suite *suite_load(const SuiteSource *source, GError **error) {
    return suite_load_with(source, (SuiteSettings){0}, error);
}

Suite *suite_load_with(const SuiteSource *source, SuiteSettings settings, GError **error) {
    g_autoptr(Suite) suite = g_new(Suite, 1);
    *suite = (Suite){.script = script_new(),
                     .loader = loader_new(source),
                     .programs = programs_new(source->root),
                     .overrides = overrides_new(settings.axes),
                     .settings = settings,
                     .files = files_find(source),
                     .declarations = g_ptr_array_new_with_free_func(declaration_free),
                     .cases = g_ptr_array_new_with_free_func(case_free),
                     .commands = g_ptr_array_new_with_free_func(case_free),
                     .cases_by_name = g_hash_table_new(g_str_hash, g_str_equal)};
    Context context = {.location = "clgauge", .seconds = LIMIT_FILE_SECONDS};
    if (!script_run(suite->script, context, define_language, suite, error))
        return NULL;
    for (guint i = 0; i < suite->files->len; i++)
        if (!load_file(suite, suite->files->pdata[i], error))
            return NULL;
    return g_steal_pointer(&suite);
}

void suite_free(Suite *suite) {
    if (!suite)
        return;
    script_free(suite->script);
    loader_free(suite->loader);
    programs_free(suite->programs);
    overrides_free(suite->overrides);
    g_ptr_array_unref(suite->files);
    g_ptr_array_unref(suite->declarations);
    g_ptr_array_unref(suite->cases);
    g_ptr_array_unref(suite->commands);
    g_hash_table_unref(suite->cases_by_name);
    g_free(suite);
}

const GPtrArray *suite_cases(const Suite *suite) {
    return suite->cases;
}

const SuiteCase *suite_find(const Suite *suite, const char *name) {
    const Case *entry = g_hash_table_lookup(suite->cases_by_name, name);
    return entry && !entry->declaration->is_command ? &entry->public : NULL;
}

const GPtrArray *suite_commands(const Suite *suite) {
    return suite->commands;
}

typedef struct {
    const Case *entry;
    CommandLine *line;
} CommandReading;

static void run_command(lua_State *L, void *data) {
    const CommandReading *reading = data;
    lua_rawgeti(L, LUA_REGISTRYINDEX, reading->entry->declaration->axes);
    if (lua_rawgeti(L, LUA_REGISTRYINDEX, reading->entry->declaration->function) == LUA_TFUNCTION) {
        axes_push_values(L, 1, reading->entry->combination);
        lua_call(L, 1, 1);
    }
    command_read_run(L, -1, reading->line);
}

CommandLine *suite_command_line(Suite *suite, const char *name, GError **error) {
    const Case *entry = g_hash_table_lookup(suite->cases_by_name, name);
    g_autoptr(CommandLine) line = command_line_new(entry->declaration->build, NULL);
    Context context = {.location = entry->declaration->location,
                       .file = entry->declaration->file,
                       .case_name = name,
                       .seconds = LIMIT_CALL_SECONDS,
                       .seed = random_seed_for(0, name)};
    return script_run(suite->script, context, run_command, &(CommandReading){entry, line}, error)
               ? g_steal_pointer(&line)
               : NULL;
}

/* expect_fault() may name a buffer that is declared after it. */
static void check_fault_buffers(lua_State *L, const Plan *plan) {
    const char **names = script_keep(L, g_new0(const char *, plan->buffers->len + 1));
    for (guint i = 0; i < plan->buffers->len; i++)
        names[i] = ((const Buffer *)plan->buffers->pdata[i])->name;
    for (guint i = 0; i < plan->expected_faults->len; i++) {
        const char *name = g_array_index(plan->expected_faults, ExpectedFault, i).buffer;
        if (name && !g_strv_contains(names, name))
            script_fail(L, "expect_fault() names '%s', which is no buffer of the case; %s", name,
                        read_suggestion(L, names, name, "name one of its buffers"));
    }
}

static void run_case(lua_State *L, void *data) {
    const Case *entry = data;
    const Draft *draft = script_of(L)->context.draft;
    lua_rawgeti(L, LUA_REGISTRYINDEX, entry->declaration->axes);
    lua_rawgeti(L, LUA_REGISTRYINDEX, entry->declaration->function);
    axes_push_values(L, 1, entry->combination);
    lua_call(L, 1, 0);
    if (draft->unfinished_calls > 0)
        script_fail(L,
                    "pcall() hid a mistake in a call that describes the case; remove it to see the mistake");
    if (draft->plan.is_benchmark && !draft->has_timed_launch)
        script_fail(L, "the benchmark has no timed launch; add a launch(), or make it a check{}");
    check_fault_buffers(L, &draft->plan);
}

/* It takes `seed_names`, which may be NULL. */
static Plan *make_plan(Suite *suite, const char *name, GHashTable *seed_names, GError **error) {
    Case *entry = g_hash_table_lookup(suite->cases_by_name, name);
    if (!suite_find(suite, name))
        return fail_null(error, "the suite has no case named '%s'; `clgauge list` prints the names", name);
    Draft *draft = draft_new(suite->script, entry->declaration->file, name, entry->declaration->location);
    g_autoptr(Plan) plan = &draft->plan;
    draft->seed_names = seed_names;
    plan->is_benchmark = entry->public.is_benchmark;
    plan->repeats = entry->declaration->repeats;
    return script_run(suite->script, draft_context(draft), run_case, entry, error) ? g_steal_pointer(&plan)
                                                                                   : NULL;
}

Plan *suite_plan(Suite *suite, const char *name, GError **error) {
    return make_plan(suite, name, NULL, error);
}

/* The names are known only once the case's function has run, and that may have used the values already. */
Plan *suite_plan_like(Suite *suite, const char *name, const Plan *base, GError **error) {
    g_autoptr(Plan) plan = suite_plan(suite, name, error);
    g_autofree const Buffer **matches = plan && base ? plan_match_buffers(base, plan) : NULL;
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; matches && i < base->buffers->len; i++) {
        const char *before = ((const Buffer *)base->buffers->pdata[i])->name;
        if (matches[i] && !g_str_equal(matches[i]->name, before))
            g_hash_table_insert(names, g_strdup(matches[i]->name), g_strdup(before));
    }
    return g_hash_table_size(names) ? make_plan(suite, name, g_steal_pointer(&names), error)
                                    : g_steal_pointer(&plan);
}

char *suite_digest(const Suite *suite) {
    return overrides_extend_digest(suite->overrides, loader_digest(suite->loader));
}
