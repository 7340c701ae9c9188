#include "suite/contents.h"

#include <string.h>

#include "suite/fill.h"
#include "suite/view.h"
#include "suite/watchdog.h"
#include "support/error.h"
#include "support/random.h"

/* Elements are made in batches of about this size, which stay in the cache while each rule goes over them. */
enum { BATCH_BYTES = 32 << 10 };

/* The same number in each of some elements. The functions below take their structs by value, so that the
 * compiler knows that no store changes them. */
typedef struct {
    ElementType type;
    char *start;          /* of the number in the buffer's first element */
    size_t stride;        /* in bytes */
    size_t first, end;    /* elements */
    size_t position, per; /* which of an element's numbers it is, and how many there are */
    guint64 seed;
} Stripe;

static inline void store_real(ElementType type, void *at, double real) {
    if (type == ELEMENT_FLOAT32)
        *(float *)at = (float)real;
    else if (type == ELEMENT_FLOAT64)
        *(double *)at = real;
    else
        element_store(type, at, 0, (Number){.real = real});
}

static void make_constant(Stripe stripe, FillRule rule) {
    size_t size = ELEMENTS[stripe.type].size;
    guint64 bits = 0;
    element_store(stripe.type, &bits, 0, rule.low);
    bits = element_load_bits(size, &bits, 0);
    for (size_t i = stripe.first; i < stripe.end; i++)
        element_store_bits(size, stripe.start + i * stripe.stride, 0, bits);
}

static void make_iota(Stripe stripe, FillRule rule) {
    ElementInfo info = ELEMENTS[stripe.type];
    for (size_t i = stripe.first; i < stripe.end; i++) {
        size_t number = rule.start + i * rule.stride;
        if (info.is_float)
            store_real(stripe.type, stripe.start + i * stripe.stride, (double)(gint64)number);
        else
            element_store_bits(info.size, stripe.start + i * stripe.stride, 0, number);
    }
}

static void make_random_integers(Stripe stripe, FillRule rule) {
    size_t size = ELEMENTS[stripe.type].size;
    guint64 low = (guint64)rule.low.integer;
    guint64 span = (guint64)rule.high.integer - low + 1;
    for (size_t i = stripe.first; i < stripe.end; i++) {
        guint64 bits = random_at(stripe.seed, i * stripe.per + stripe.position);
        element_store_bits(size, stripe.start + i * stripe.stride, 0,
                           span ? low + (guint64)((unsigned __int128)bits * span >> 64) : bits);
    }
}

static void make_random_reals(Stripe stripe, FillRule rule) {
    for (size_t i = stripe.first; i < stripe.end; i++) {
        double unit = random_unit(random_at(stripe.seed, i * stripe.per + stripe.position));
        double real = rule.from * (1 - unit) + rule.to * unit;
        store_real(stripe.type, stripe.start + i * stripe.stride, CLAMP(real, rule.low.real, rule.high.real));
    }
}

static gboolean make_stripe(Fill *fill, Stripe stripe, GError **error) {
    FillRule rule = fill->rules[stripe.position];
    if (rule.kind == FILL_NUMBER)
        make_constant(stripe, rule);
    else if (rule.kind == FILL_IOTA)
        make_iota(stripe, rule);
    else if (rule.kind == FILL_RANDOM && ELEMENTS[stripe.type].is_float)
        make_random_reals(stripe, rule);
    else if (rule.kind == FILL_RANDOM)
        make_random_integers(stripe, rule);
    for (size_t i = stripe.first; rule.kind == FILL_ANY && i < stripe.end; i++)
        if (!fill_leave_open(fill, i * stripe.per + stripe.position, 1, error))
            return FALSE;
    return TRUE;
}

static gboolean make_by_rules(Fill *fill, GError **error) {
    const Layout *layout = fill->buffer->layout;
    size_t count = buffer_elements(fill->buffer);
    size_t batch = MAX(BATCH_BYTES / layout->size, 1);
    for (size_t first = 0; first < count; first += batch) {
        for (size_t n = 0; n < layout->count; n++) {
            Stripe stripe = {layout->places[n].type,
                             (char *)fill->contents + layout->places[n].offset,
                             layout->size,
                             first,
                             MIN(first + batch, count),
                             n,
                             layout->count,
                             fill->seed};
            if (!make_stripe(fill, stripe, error))
                return FALSE;
        }
    }
    return TRUE;
}

static void call_for_each_element(lua_State *L, void *data) {
    Fill *fill = data;
    size_t count = buffer_elements(fill->buffer);
    lua_rawgeti(L, LUA_REGISTRYINDEX, fill->function);
    for (size_t i = 0; i < count; i++) {
        lua_pushvalue(L, 1);
        lua_pushinteger(L, (lua_Integer)i);
        lua_call(L, 1, 1);
        watchdog_progress = 1;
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
    return is_made;
}

const void *fill_contents(Fill *fill, GError **error) {
    if (fill->is_being_made)
        return fail_null(error,
                         "%s: the fill of '%s' reads that buffer itself; keep earlier values in a local",
                         fill->location, fill->buffer->name);
    if (fill->contents || !fill_allocate(fill, error))
        return fill->contents;
    if (!(fill->kind == FILL_RULES ? make_by_rules(fill, error) : make_by_function(fill, error))) {
        g_clear_pointer(&fill->contents, g_free);
        g_clear_pointer(&fill->specified, g_free);
    }
    return fill->contents;
}

static char *describe_source(const Fill *fill) {
    if (fill->kind == FILL_GIVEN)
        return g_compute_checksum_for_data(G_CHECKSUM_SHA256, fill->contents, buffer_size(fill->buffer));
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    for (const FillRule *rule = fill->rules; rule < fill->rules + fill->buffer->layout->count; rule++) {
        guint64 integers[] = {rule->kind,
                              rule->kind == FILL_RANDOM ? fill->seed : 0,
                              (guint64)rule->low.integer,
                              (guint64)rule->high.integer,
                              rule->start,
                              rule->stride};
        double reals[] = {rule->low.real, rule->from, rule->to};
        g_checksum_update(sum, (const guchar *)integers, sizeof integers);
        g_checksum_update(sum, (const guchar *)reals, sizeof reals);
    }
    return g_strdup(g_checksum_get_string(sum));
}

const char *fill_recipe(Fill *fill) {
    if (!fill->recipe && fill->kind != FILL_FUNCTION) {
        g_autofree char *source = describe_source(fill);
        fill->recipe = g_strdup_printf("%" G_GUINT64_FORMAT "[%zu] %s", fill->buffer->layout->signature,
                                       fill->buffer->count, source);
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
