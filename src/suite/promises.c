/* The calls that say what a case needs, how much work it does and which faults it has on purpose. */
#include "suite/calls.h"
#include "suite/reading.h"
#include "suite/view.h"
#include "support/names.h"

/* Returns the kind in the first argument, and makes sure that the second is a table of only `keys`. */
static FaultKind read_fault(lua_State *L, const char *usage, const char *const *keys) {
    read_at_most(L, 2, usage);
    const char *name = read_text(L, 1, "the kind of fault");
    int kind = names_find(FAULT_KIND_NAMES, name);
    if (kind < 0)
        script_fail(L, "'%s' is no kind of fault; %s", name,
                    read_suggestion(L, FAULT_KIND_NAMES, name, NULL));
    if (lua_isnil(L, 2)) {
        lua_pop(L, 1);
        lua_newtable(L);
    }
    read_table(L, 2, "the details of the fault", keys);
    return (FaultKind)kind;
}

static int call_expect_fault(lua_State *L, Draft *draft) {
    static const char *const KEYS[] = {"buffer", "index", "count", NULL};
    ExpectedFault fault = {.kind = read_fault(L, "expect_fault(kind, details)", KEYS)};
    fault.has_index = read_field(L, 2, "index");
    if (fault.has_index)
        fault.index = read_integer(L, -1, "index", G_MININT64, G_MAXINT64);
    fault.has_count = read_field(L, 2, "count");
    if (fault.has_count)
        fault.count = read_integer(L, -1, "count", 1, G_MAXINT64);
    if (read_field(L, 2, "buffer")) {
        const Buffer *buffer = view_buffer(L, -1);
        fault.buffer = draft_copy(draft, buffer ? buffer->name : read_name(L, -1, "buffer"));
    }
    g_array_append_val(draft->plan.expected_faults, fault);
    return 0;
}

static int call_known_fault(lua_State *L, Draft *draft) {
    static const char *const KEYS[] = {"device", "reason", NULL};
    FaultKind kind = read_fault(L, "known_fault(kind, details)", KEYS);
    const char *device = read_field(L, 2, "device") ? read_name(L, -1, "device") : NULL;
    const char *reason = read_field(L, 2, "reason") ? read_text(L, -1, "reason") : NULL;
    g_autofree char *valid = reason ? g_utf8_make_valid(reason, -1) : NULL;
    KnownFault fault = {kind, draft_copy(draft, device), draft_copy(draft, valid)};
    g_array_append_val(draft->plan.known_faults, fault);
    return 0;
}

static int call_requires(lua_State *L, Draft *draft) {
    static const char *const KEYS[] = {"extension", NULL};
    read_at_most(L, 1, "requires { extension = name }");
    read_table(L, 1, "requires{}", KEYS);
    if (!read_field(L, 1, "extension"))
        return 0;
    gboolean is_list = lua_istable(L, 2);
    size_t count = is_list ? read_list(L, 2, "extension") : 1;
    for (size_t i = 0; i < count; i++) {
        if (is_list)
            lua_rawgeti(L, 2, (lua_Integer)i + 1);
        g_ptr_array_add(draft->plan.extensions, draft_copy(draft, read_name(L, -1, "extension")));
        lua_settop(L, 2);
    }
    return 0;
}

static int call_expect_local_memory(lua_State *L, Draft *draft) {
    read_at_most(L, 2, "expect_local_memory(kernel, bytes)");
    LocalMemoryPromise promise = {.bytes = (guint64)read_integer(L, 2, "the number of bytes", 0, G_MAXINT64)};
    promise.kernel = kernels_use(L, 1, draft, "the first argument of expect_local_memory()");
    g_array_append_val(draft->plan.local_memory, promise);
    return 0;
}

static int call_throughput(lua_State *L, Draft *draft) {
    static const char *const KEYS[] = {"bytes", "flops", NULL};
    read_at_most(L, 1, "throughput { bytes = ..., flops = ... }");
    read_table(L, 1, "throughput{}", KEYS);
    if (read_field(L, 1, "bytes"))
        draft->plan.bytes = read_amount(L, -1, "bytes");
    if (read_field(L, 1, "flops"))
        draft->plan.flops = read_amount(L, -1, "flops");
    return 0;
}

void promises_open(lua_State *L) {
    draft_register(L, "expect_fault", call_expect_fault);
    draft_register(L, "known_fault", call_known_fault);
    draft_register(L, "requires", call_requires);
    draft_register(L, "expect_local_memory", call_expect_local_memory);
    draft_register(L, "throughput", call_throughput);
}
