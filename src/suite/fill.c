/* Reads fills, and finds every mistake that can be found without calling a function. */
#include "suite/fill.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "suite/aggregates.h"
#include "suite/reading.h"
#include "suite/values.h"
#include "support/error.h"
#include "support/random.h"

static const char *fill_title(lua_State *L, const Fill *fill) {
    return script_format(L, fill->is_expectation ? "what is expected of '%s'" : "the fill of '%s'",
                         fill->buffer->name);
}

static const char *title_of_whole(lua_State *L, const Unpacking *unpacking) {
    return fill_title(L, unpacking->owner);
}

static const char *title_of_element(lua_State *L, const Unpacking *unpacking) {
    return script_format(L, "element %zu of %s", unpacking->index, fill_title(L, unpacking->owner));
}

gboolean fill_leave_open(Fill *fill, size_t first, size_t count, GError **error) {
    if (!fill->specified) {
        fill->specified = g_try_malloc(fill->buffer->count);
        if (!fill->specified)
            return fail(error, "%s: there is no memory for what is expected of '%s'; use fewer elements",
                        fill->location, fill->buffer->name);
        memset(fill->specified, 1, fill->buffer->count);
    }
    memset(fill->specified + first, 0, count);
    return TRUE;
}

static void store_part(lua_State *L, const Unpacking *unpacking, size_t first, size_t count) {
    Fill *fill = (Fill *)unpacking->owner;
    GError *error = NULL;
    if (!fill->is_expectation || !lua_isnil(L, -1))
        unpack_into_element(L, unpacking, first, count);
    else if (!fill_leave_open(fill, unpacking->index * unpacking->layout->count + first, count, &error))
        script_raise(L, NULL, error);
}

/* Checking spends much of its time here, so a plain number that fits its scalar takes a short way. */
static gboolean store_number(lua_State *L, ElementType type, void *elements, size_t i) {
    if (type == ELEMENT_FLOAT32) {
        ((float *)elements)[i] = (float)lua_tonumber(L, -1);
        return TRUE;
    }
    Number number = {0};
    if (!ELEMENTS[type].is_float)
        number.integer = lua_tointegerx(L, -1, &number.is_integer);
    if (!number.is_integer)
        number.real = lua_tonumber(L, -1);
    return element_store(type, elements, i, number);
}

void fill_store(lua_State *L, Fill *fill, size_t i) {
    const Layout *layout = fill->buffer->layout;
    if (layout->count != 1 || lua_type(L, -1) != LUA_TNUMBER ||
        !store_number(L, layout->type, fill->contents, i))
        unpack(L, &(Unpacking){layout, store_part, title_of_element,
                               (char *)fill->contents + i * layout->size, fill, i});
}

gboolean fill_allocate(Fill *fill, GError **error) {
    fill->contents = g_try_malloc0(buffer_size(fill->buffer) + 1);
    return fill->contents ||
           fail(error, "%s: there is no memory for the %zu bytes of buffer '%s'; use fewer elements",
                fill->location, buffer_size(fill->buffer), fill->buffer->name);
}

static void allocate_given(lua_State *L, Fill *fill) {
    GError *error = NULL;
    fill->kind = FILL_GIVEN;
    if (!fill_allocate(fill, &error))
        script_raise(L, NULL, error);
}

static void read_elements(lua_State *L, int index, Fill *fill) {
    size_t length = read_list(L, index, fill_title(L, fill));
    if (length != buffer_elements(fill->buffer))
        script_fail(L, "%s is a list of %zu values, but the buffer has %zu elements; give one for each",
                    fill_title(L, fill), length, buffer_elements(fill->buffer));
    allocate_given(L, fill);
    for (size_t i = 0; i < length; i++) {
        lua_rawgeti(L, index, (lua_Integer)i + 1);
        fill_store(L, fill, i);
        lua_pop(L, 1);
    }
}

static void read_bytes(lua_State *L, const Value *bytes, Fill *fill) {
    const Buffer *buffer = fill->buffer;
    if (bytes->size != buffer_size(buffer))
        script_fail(L, "%s has %zu bytes, but %zu elements of %s take %zu; make them agree",
                    fill_title(L, fill), bytes->size, buffer_elements(buffer), buffer->layout->name,
                    buffer_size(buffer));
    allocate_given(L, fill);
    memcpy(fill->contents, bytes->bytes, bytes->size);
    layout_blank_padding(buffer->layout, fill->contents, bytes->size);
}

/* One number of an element, whose rule is being read. */
typedef struct {
    const Unpacking *unpacking;
    size_t position;
    ElementType type;
} Target;

static const char *target_title(lua_State *L, const Target *target) {
    return unpack_title(L, target->unpacking, target->position, 1);
}

/* Returns the number as the target holds it, or raises an error if it does not fit. */
static Number as_element(lua_State *L, const Target *target, const char *part, Number number) {
    guint64 element = 0;
    if (!element_store(target->type, &element, 0, number))
        value_refuse(L, script_format(L, "%s%s", part, target_title(L, target)), target->type, number);
    return element_load(target->type, &element, 0);
}

/* Returns the type's next value above (direction 1) or below (-1) one of its finite values. */
static Number neighbour(ElementType type, double value, double direction) {
    double step = fmax(fabs(value) * DBL_EPSILON / 4, DBL_TRUE_MIN);
    while (element_round(type, value + direction * step) == value)
        step *= 2;
    return number_from_real(element_round(type, value + direction * step));
}

/* Narrows a float range to the type's values from `from` up to, but without, `to`. */
static void narrow_range(lua_State *L, const Target *target, FillRule *rule) {
    if (!isfinite(rule->low.real) || !isfinite(rule->high.real))
        script_fail(L, "the range of %s is not finite in %s; narrow it", target_title(L, target),
                    ELEMENTS[target->type].name);
    if (rule->from == rule->to)
        return;
    if (rule->low.real < rule->from)
        rule->low = neighbour(target->type, rule->low.real, 1);
    if (rule->high.real >= rule->to)
        rule->high = neighbour(target->type, rule->high.real, -1);
}

static FillRule read_random(lua_State *L, const Value *random, const Target *target) {
    ElementType type = target->type;
    FillRule rule = {.kind = FILL_RANDOM, .from = random->number.real, .to = random->high.real};
    rule.low = as_element(L, target, "the low end of ", random->number);
    rule.high = as_element(L, target, "the high end of ", random->high);
    gboolean is_empty = type == ELEMENT_UINT64 ? (guint64)rule.low.integer > (guint64)rule.high.integer
                                               : rule.low.integer > rule.high.integer;
    if (ELEMENTS[type].is_float) {
        narrow_range(L, target, &rule);
        is_empty = rule.low.real > rule.high.real;
    }
    if (is_empty)
        script_fail(L, "no %s lies in the range of %s; in random(low, high), put high above low",
                    ELEMENTS[type].name, target_title(L, target));
    return rule;
}

static void read_rules(lua_State *L, const Unpacking *unpacking, size_t first, size_t count) {
    const Fill *fill = unpacking->owner;
    const Value *scalar = value_at(L, -1, VALUE_SCALAR);
    const Value *typed = value_at(L, -1, VALUE_AGGREGATE);
    const Value *random = value_at(L, -1, VALUE_RANDOM);
    gboolean is_whole = count == unpacking->layout->count;
    for (size_t i = 0; i < count; i++) {
        Target target = {unpacking, first + i, unpacking->layout->places[first + i].type};
        FillRule *rule = &fill->rules[first + i];
        if (scalar || lua_type(L, -1) == LUA_TNUMBER)
            rule->low = as_element(L, &target, "", scalar ? scalar->number : read_number(L, -1, "a fill"));
        else if (typed)
            rule->low = layout_load(typed->layout, typed->bytes, i % typed->layout->count);
        else if (value_at(L, -1, VALUE_IOTA))
            *rule = (FillRule){.kind = FILL_IOTA, .start = i, .stride = count};
        else if (random)
            *rule = read_random(L, random, &target);
        else if (fill->is_expectation && lua_isnil(L, -1) && !is_whole)
            rule->kind = FILL_ANY;
        else
            read_refuse(L, -1, unpack_title(L, unpacking, first, count),
                        is_whole ? "a number, a list, a function of i, iota(), random(low, high) or bytes(s)"
                                 : "a number, iota() or random(low, high)");
    }
}

/* A list has the elements, unless it has one entry for each lane of a vector and none is a vector itself. */
static gboolean lists_elements(lua_State *L, int index, const Layout *layout) {
    if (layout->kind == LAYOUT_STRUCT)
        return lua_rawlen(L, index) > 0 || !*read_keys(L, index);
    lua_rawgeti(L, index, 1);
    gboolean has_vectors = lua_istable(L, -1) || value_at(L, -1, VALUE_AGGREGATE);
    lua_pop(L, 1);
    return layout->kind == LAYOUT_SCALAR || has_vectors || lua_rawlen(L, index) != layout->count;
}

static void read_source(lua_State *L, int index, Fill *fill) {
    const Layout *layout = fill->buffer->layout;
    const Value *bytes = value_at(L, index, VALUE_BYTES);
    if (lua_isfunction(L, index)) {
        fill->function = draft_hold(L, fill->draft, index);
        fill->kind = FILL_FUNCTION;
    } else if (bytes) {
        read_bytes(L, bytes, fill);
    } else if (lua_istable(L, index) && lists_elements(L, index, layout)) {
        read_elements(L, index, fill);
    } else {
        fill->rules = g_new0(FillRule, layout->count);
        lua_pushvalue(L, index);
        unpack(L, &(Unpacking){layout, read_rules, title_of_whole, .owner = fill});
        lua_pop(L, 1);
    }
}

guint64 fill_seed(const Draft *draft, const Buffer *buffer, const char *purpose) {
    guint64 of_case = random_at(random_seed_for(0, draft->plan.name), 0);
    const char *alias = draft->seed_names ? g_hash_table_lookup(draft->seed_names, buffer->name) : NULL;
    return random_seed_for(random_at(random_seed_for(of_case, alias ? alias : buffer->name), 0), purpose);
}

void fill_read(lua_State *L, int index, const Buffer *buffer, const char *purpose, Fill **owner) {
    Draft *draft = script_of(L)->context.draft;
    Fill *fill = *owner = g_new(Fill, 1);
    *fill = (Fill){.kind = FILL_RULES,
                   .draft = draft,
                   .buffer = buffer,
                   .location = g_strdup(script_location(L)),
                   .is_expectation = g_str_equal(purpose, "expect"),
                   .seed = fill_seed(draft, buffer, purpose)};
    read_source(L, index, fill);
}

void fill_free(Fill *fill) {
    g_free(fill->location);
    g_free(fill->rules);
    g_free(fill->contents);
    g_free(fill->specified);
    g_free(fill->recipe);
    g_free(fill);
}
