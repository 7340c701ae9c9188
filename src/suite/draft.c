#include "suite/draft.h"

#include "suite/fill.h"
#include "suite/limits.h"
#include "support/random.h"

static void buffer_free(void *data) {
    Buffer *buffer = data;
    g_free(buffer->name);
    g_clear_pointer(&buffer->fill, fill_free);
    g_clear_pointer(&buffer->expect, oracle_free);
    g_clear_pointer(&buffer->verify, oracle_free);
    g_free(buffer);
}

static void launch_free(Launch *launch) {
    for (guint i = 0; i < launch->arguments->len; i++)
        g_bytes_unref(g_array_index(launch->arguments, Argument, i).bytes);
    g_array_unref(launch->arguments);
    g_free(launch);
}

static void step_free(void *data) {
    Step *step = data;
    g_free(step->location);
    g_clear_pointer(&step->launch, launch_free);
    g_clear_pointer(&step->fill, fill_free);
    g_free(step);
}

Draft *draft_new(Script *script, const SuiteFile *file, const char *name, const char *location) {
    static guint64 drafts;
    Draft *draft = g_new(Draft, 1);
    *draft = (Draft){.plan = {.buffers = g_ptr_array_new_with_free_func(buffer_free),
                              .steps = g_ptr_array_new_with_free_func(step_free),
                              .programs = g_ptr_array_new(),
                              .expected_faults = g_array_new(FALSE, FALSE, sizeof(ExpectedFault)),
                              .known_faults = g_array_new(FALSE, FALSE, sizeof(KnownFault)),
                              .local_memory = g_array_new(FALSE, FALSE, sizeof(LocalMemoryPromise)),
                              .extensions = g_ptr_array_new()},
                     .script = script,
                     .file = file,
                     .serial = ++drafts,
                     .references = g_array_new(FALSE, FALSE, sizeof(int)),
                     .texts = g_string_chunk_new(256)};
    draft->plan.name = draft_copy(draft, name);
    draft->plan.location = draft_copy(draft, location);
    return draft;
}

void plan_free(Plan *plan) {
    if (!plan)
        return;
    Draft *draft = (Draft *)plan;
    for (guint i = 0; i < draft->references->len; i++)
        luaL_unref(draft->script->L, LUA_REGISTRYINDEX, g_array_index(draft->references, int, i));
    g_array_unref(draft->references);
    g_string_chunk_free(draft->texts);
    g_clear_pointer(&draft->seed_names, g_hash_table_unref);
    g_ptr_array_unref(plan->buffers);
    g_ptr_array_unref(plan->steps);
    g_ptr_array_unref(plan->programs);
    g_array_unref(plan->expected_faults);
    g_array_unref(plan->known_faults);
    g_array_unref(plan->local_memory);
    g_ptr_array_unref(plan->extensions);
    g_free(draft);
}

/* Upvalues: the function's name and its DraftCall. */
static int call_in_case(lua_State *L) {
    const char *name = lua_tostring(L, lua_upvalueindex(1));
    const DraftCall *call = lua_touserdata(L, lua_upvalueindex(2));
    const Context *context = &script_of(L)->context;
    if (!context->draft || context->is_lazy)
        script_fail(L, "%s() is called %s; move it into the `case` function of a benchmark{} or check{}",
                    name, context->draft ? "from a fill, expect or verify function" : "outside a case");
    if (++context->draft->calls > LIMIT_CALLS_IN_CASE)
        script_fail(L, "the case passes the limit of %d launches, writes and promises; split it",
                    LIMIT_CALLS_IN_CASE);
    context->draft->unfinished_calls++;
    int results = (*call)(L, context->draft);
    context->draft->unfinished_calls--;
    return results;
}

void draft_register(lua_State *L, const char *name, DraftCall call) {
    lua_pushstring(L, name);
    *(DraftCall *)lua_newuserdatauv(L, sizeof call, 0) = call;
    lua_pushcclosure(L, call_in_case, 2);
    lua_setglobal(L, name);
}

int draft_hold(lua_State *L, Draft *draft, int index) {
    lua_pushvalue(L, index);
    int reference = luaL_ref(L, LUA_REGISTRYINDEX);
    g_array_append_val(draft->references, reference);
    return reference;
}

Step *draft_add_step(lua_State *L, Draft *draft) {
    Step *step = g_new0(Step, 1);
    step->location = g_utf8_make_valid(script_location(L), -1);
    step->timed = draft->has_timed_launch;
    g_ptr_array_add(draft->plan.steps, step);
    return step;
}

Context draft_context(Draft *draft) {
    return (Context){.location = draft->plan.location,
                     .file = draft->file,
                     .draft = draft,
                     .case_name = draft->plan.name,
                     .seconds = LIMIT_CALL_SECONDS,
                     .seed = random_seed_for(0, draft->plan.name)};
}
