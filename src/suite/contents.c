#include "suite/contents.h"

#include <string.h>

#include "suite/fill.h"
#include "suite/view.h"
#include "suite/watchdog.h"
#include "support/error.h"
#include "support/random.h"

static void make_constant(const Fill *fill) {
    size_t size = buffer_size(fill->buffer);
    element_store(fill->buffer->type, fill->contents, 0, fill->low);
    for (size_t done = ELEMENTS[fill->buffer->type].size; done < size; done *= 2)
        memcpy((char *)fill->contents + done, fill->contents, MIN(done, size - done));
}

static inline void store_real(ElementType type, void *elements, size_t i, double real) {
    if (type == ELEMENT_FLOAT32)
        ((float *)elements)[i] = (float)real;
    else if (type == ELEMENT_FLOAT64)
        ((double *)elements)[i] = real;
    else
        element_store(type, elements, i, (Number){.real = real});
}

/* These take their structs by value, so that the compiler knows that no store changes them. */
static void make_iota(Buffer buffer, void *elements) {
    ElementInfo info = ELEMENTS[buffer.type];
    for (size_t i = 0; i < buffer.count; i++) {
        if (info.is_float)
            store_real(buffer.type, elements, i, (double)(gint64)i);
        else
            element_store_bits(info.size, elements, i, i);
    }
}

static void make_random_integers(Buffer buffer, Fill fill) {
    size_t size = ELEMENTS[buffer.type].size;
    guint64 low = (guint64)fill.low.integer;
    guint64 span = (guint64)fill.high.integer - low + 1;
    for (size_t i = 0; i < buffer.count; i++) {
        guint64 bits = random_at(fill.seed, i);
        element_store_bits(size, fill.contents, i,
                           span ? low + (guint64)((unsigned __int128)bits * span >> 64) : bits);
    }
}

static void make_random_reals(Buffer buffer, Fill fill) {
    for (size_t i = 0; i < buffer.count; i++) {
        double unit = random_unit(random_at(fill.seed, i));
        double real = fill.from * (1 - unit) + fill.to * unit;
        store_real(buffer.type, fill.contents, i, CLAMP(real, fill.low.real, fill.high.real));
    }
}

static void leave_unspecified(lua_State *L, Fill *fill, size_t i) {
    size_t count = fill->buffer->count;
    if (!fill->specified) {
        fill->specified = g_try_malloc(count);
        if (!fill->specified)
            script_fail(L, "there is no memory for what is expected of '%s'; use fewer elements",
                        fill->buffer->name);
        memset(fill->specified, 1, count);
    }
    fill->specified[i] = 0;
    element_store_bits(ELEMENTS[fill->buffer->type].size, fill->contents, i, 0);
}

static void call_for_each_element(lua_State *L, void *data) {
    Fill *fill = data;
    size_t count = fill->buffer->count;
    lua_rawgeti(L, LUA_REGISTRYINDEX, fill->function);
    for (size_t i = 0; i < count; i++) {
        lua_pushvalue(L, 1);
        lua_pushinteger(L, (lua_Integer)i);
        lua_call(L, 1, 1);
        watchdog_progress = 1;
        if (fill->is_expectation && lua_isnil(L, 2))
            leave_unspecified(L, fill, i);
        else
            fill_store(L, fill, i);
        lua_settop(L, 1);
    }
}

static Context lazy_context(Draft *draft, const char *location, guint64 seed) {
    Context context = draft_context(draft);
    context.location = location;
    context.seed = seed;
    context.is_lazy = TRUE;
    return context;
}

static gboolean make_by_function(Fill *fill, GError **error) {
    fill->is_being_made = TRUE;
    gboolean is_made = script_run(fill->draft->script, lazy_context(fill->draft, fill->location, fill->seed),
                                  call_for_each_element, fill, error);
    fill->is_being_made = FALSE;
    if (!is_made) {
        g_clear_pointer(&fill->contents, g_free);
        g_clear_pointer(&fill->specified, g_free);
    }
    return is_made;
}

const void *fill_contents(Fill *fill, GError **error) {
    if (fill->is_being_made)
        return fail_null(error,
                         "%s: the fill of '%s' reads that buffer itself; keep earlier values in a local",
                         fill->location, fill->buffer->name);
    if (fill->contents || !fill_allocate(fill, error))
        return fill->contents;
    if (fill->kind == FILL_NUMBER)
        make_constant(fill);
    else if (fill->kind == FILL_IOTA)
        make_iota(*fill->buffer, fill->contents);
    else if (fill->kind == FILL_RANDOM && ELEMENTS[fill->buffer->type].is_float)
        make_random_reals(*fill->buffer, *fill);
    else if (fill->kind == FILL_RANDOM)
        make_random_integers(*fill->buffer, *fill);
    else if (!make_by_function(fill, error))
        return NULL;
    return fill->contents;
}

static char *describe_source(const Fill *fill) {
    switch (fill->kind) {
    case FILL_NUMBER:
        return g_strdup_printf("all %" G_GINT64_FORMAT " %a", fill->low.integer, fill->low.real);
    case FILL_IOTA:
        return g_strdup("iota");
    case FILL_RANDOM:
        return g_strdup_printf("random %" G_GUINT64_FORMAT " %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %a %a",
                               fill->seed, fill->low.integer, fill->high.integer, fill->from, fill->to);
    default:
        return g_compute_checksum_for_data(G_CHECKSUM_SHA256, fill->contents, buffer_size(fill->buffer));
    }
}

const char *fill_recipe(Fill *fill) {
    if (!fill->recipe && fill->kind != FILL_FUNCTION) {
        g_autofree char *source = describe_source(fill);
        fill->recipe =
            g_strdup_printf("%s[%zu] %s", ELEMENTS[fill->buffer->type].name, fill->buffer->count, source);
    }
    return fill->recipe;
}

const Expected *oracle_expected(Oracle *expect, GError **error) {
    expect->expected.values = fill_contents(expect->values, error);
    expect->expected.specified = expect->values->specified;
    return expect->expected.values ? &expect->expected : NULL;
}

typedef struct {
    Oracle *oracle;
    const Verifier *verifier;
    const void *result;
    View *view;
    int reference; /* keeps the view from being collected before it is closed */
} Verification;

static void call_verifier(lua_State *L, void *data) {
    Verification *call = data;
    lua_rawgeti(L, LUA_REGISTRYINDEX, call->verifier->function);
    View *view = view_push(L, call->oracle->draft, call->oracle->buffer, call->result);
    lua_pushvalue(L, -1);
    call->reference = luaL_ref(L, LUA_REGISTRYINDEX);
    call->view = view;
    lua_call(L, 1, 2);
    if (lua_isboolean(L, 1) && !lua_toboolean(L, 1))
        script_fail(L, "verify() of '%s' returned false%s%s", call->oracle->buffer->name,
                    lua_isnil(L, 2) ? "" : ": ", lua_isnil(L, 2) ? "" : luaL_tolstring(L, 2, NULL));
}

static gboolean run_verifier(Oracle *verify, guint position, const void *result, GError **error) {
    Script *script = verify->draft->script;
    Verification call = {verify, &g_array_index(verify->verifiers, Verifier, position), result, NULL,
                         LUA_NOREF};
    Context context = lazy_context(verify->draft, call.verifier->location,
                                   fill_seed(verify->draft, verify->buffer, "verify") + position);
    context.seconds += (int)(verify->buffer->count / 1000000);
    gboolean is_accepted = script_run(script, context, call_verifier, &call, error);
    if (call.view)
        view_close(call.view);
    luaL_unref(script->L, LUA_REGISTRYINDEX, call.reference);
    return is_accepted;
}

gboolean oracle_verify(Oracle *verify, const void *result, char **objection, GError **error) {
    g_autoptr(GString) reasons = g_string_new(NULL);
    *objection = NULL;
    for (guint i = 0; i < verify->verifiers->len; i++) {
        g_autoptr(GError) reason = NULL;
        if (run_verifier(verify, i, result, &reason))
            continue;
        if (verify->draft->script->passed_limit)
            return fail(error, "%s", reason->message);
        g_string_append_printf(reasons, "%s%s", reasons->len ? "; " : "", reason->message);
    }
    if (reasons->len > 0)
        *objection = g_strdup(reasons->str);
    return TRUE;
}

void oracle_free(Oracle *oracle) {
    for (guint i = 0; oracle->verifiers && i < oracle->verifiers->len; i++)
        g_free(g_array_index(oracle->verifiers, Verifier, i).location);
    g_clear_pointer(&oracle->verifiers, g_array_unref);
    g_clear_pointer(&oracle->values, fill_free);
    g_free(oracle);
}
