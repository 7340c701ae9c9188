/* Reads fills, and finds every mistake that can be found without calling a function. */
#include "suite/fill.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "suite/reading.h"
#include "suite/values.h"
#include "support/error.h"
#include "support/random.h"

static const char *fill_title(lua_State *L, const Fill *fill) {
    return script_format(L, fill->is_expectation ? "what is expected of '%s'" : "the fill of '%s'",
                         fill->buffer->name);
}

static const char *element_title(lua_State *L, const Fill *fill, size_t i) {
    return script_format(L, "element %zu of %s", i, fill_title(L, fill));
}

void fill_store(lua_State *L, const Fill *fill, size_t i) {
    ElementType type = fill->buffer->type;
    gboolean is_number = lua_type(L, -1) == LUA_TNUMBER;
    if (is_number && type == ELEMENT_FLOAT32) {
        ((float *)fill->contents)[i] = (float)lua_tonumber(L, -1);
        return;
    }
    if (is_number && type == ELEMENT_FLOAT64) {
        ((double *)fill->contents)[i] = lua_tonumber(L, -1);
        return;
    }
    Number number;
    if (is_number) {
        number.integer = lua_tointegerx(L, -1, &number.is_integer);
        number.real =
            number.is_integer && type != ELEMENT_FLOAT16 ? (double)number.integer : lua_tonumber(L, -1);
    } else {
        const Value *scalar = value_at(L, -1, VALUE_SCALAR);
        if (!scalar)
            read_refuse(L, -1, element_title(L, fill, i), "a number");
        number = scalar->number;
    }
    if (!element_store(type, fill->contents, i, number))
        value_refuse(L, element_title(L, fill, i), type, number);
}

gboolean fill_allocate(Fill *fill, GError **error) {
    fill->contents = g_try_malloc(buffer_size(fill->buffer));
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
    if (length != fill->buffer->count)
        script_fail(L, "%s is a list of %zu values, but the buffer has %zu elements; give one for each",
                    fill_title(L, fill), length, fill->buffer->count);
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
                    fill_title(L, fill), bytes->size, buffer->count, ELEMENTS[buffer->type].name,
                    buffer_size(buffer));
    allocate_given(L, fill);
    memcpy(fill->contents, bytes->bytes, bytes->size);
}

/* Returns the number as the buffer's type holds it, or raises an error if it does not fit. */
static Number as_element(lua_State *L, const Fill *fill, const char *part, Number number) {
    guint64 element = 0;
    if (!element_store(fill->buffer->type, &element, 0, number))
        value_refuse(L, script_format(L, "%s%s", part, fill_title(L, fill)), fill->buffer->type, number);
    return element_load(fill->buffer->type, &element, 0);
}

/* Returns the type's next value above (direction 1) or below (-1) one of its finite values. */
static Number neighbour(ElementType type, double value, double direction) {
    double step = fmax(fabs(value) * DBL_EPSILON / 4, DBL_TRUE_MIN);
    while (element_round(type, value + direction * step) == value)
        step *= 2;
    return number_from_real(element_round(type, value + direction * step));
}

/* Narrows a float range to the type's values from `from` up to, but without, `to`. */
static void narrow_range(lua_State *L, Fill *fill) {
    ElementType type = fill->buffer->type;
    if (!isfinite(fill->low.real) || !isfinite(fill->high.real))
        script_fail(L, "the range of %s is not finite in %s; narrow it", fill_title(L, fill),
                    ELEMENTS[type].name);
    if (fill->from == fill->to)
        return;
    if (fill->low.real < fill->from)
        fill->low = neighbour(type, fill->low.real, 1);
    if (fill->high.real >= fill->to)
        fill->high = neighbour(type, fill->high.real, -1);
}

static void read_random(lua_State *L, const Value *random, Fill *fill) {
    ElementType type = fill->buffer->type;
    fill->kind = FILL_RANDOM;
    fill->from = random->number.real;
    fill->to = random->high.real;
    fill->low = as_element(L, fill, "the low end of ", random->number);
    fill->high = as_element(L, fill, "the high end of ", random->high);
    gboolean is_empty = type == ELEMENT_UINT64 ? (guint64)fill->low.integer > (guint64)fill->high.integer
                                               : fill->low.integer > fill->high.integer;
    if (ELEMENTS[type].is_float) {
        narrow_range(L, fill);
        is_empty = fill->low.real > fill->high.real;
    }
    if (is_empty)
        script_fail(L, "no %s lies in the range of %s; in random(low, high), put high above low",
                    ELEMENTS[type].name, fill_title(L, fill));
}

static void read_source(lua_State *L, int index, Fill *fill) {
    const Value *scalar = value_at(L, index, VALUE_SCALAR);
    const Value *random = value_at(L, index, VALUE_RANDOM);
    const Value *bytes = value_at(L, index, VALUE_BYTES);
    if (scalar || lua_type(L, index) == LUA_TNUMBER) {
        fill->low = as_element(L, fill, "", scalar ? scalar->number : read_number(L, index, "a fill"));
    } else if (lua_isfunction(L, index)) {
        fill->function = draft_hold(L, fill->draft, index);
        fill->kind = FILL_FUNCTION;
    } else if (value_at(L, index, VALUE_IOTA)) {
        fill->kind = FILL_IOTA;
    } else if (random) {
        read_random(L, random, fill);
    } else if (bytes) {
        read_bytes(L, bytes, fill);
    } else if (lua_istable(L, index)) {
        read_elements(L, index, fill);
    } else {
        read_refuse(L, index, fill_title(L, fill),
                    "a number, a list, a function of i, iota(), random(low, high) or bytes(s)");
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
    *fill = (Fill){.kind = FILL_NUMBER,
                   .draft = draft,
                   .buffer = buffer,
                   .location = g_strdup(script_location(L)),
                   .is_expectation = g_str_equal(purpose, "expect"),
                   .seed = fill_seed(draft, buffer, purpose)};
    read_source(L, index, fill);
}

void fill_free(Fill *fill) {
    g_free(fill->location);
    g_free(fill->contents);
    g_free(fill->specified);
    g_free(fill->recipe);
    g_free(fill);
}
