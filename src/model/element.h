/* The types of buffer elements, and their conversion to and from numbers. */
#pragma once

#include <glib.h>

typedef enum {
    ELEMENT_INT8,
    ELEMENT_INT16,
    ELEMENT_INT32,
    ELEMENT_INT64,
    ELEMENT_UINT8,
    ELEMENT_UINT16,
    ELEMENT_UINT32,
    ELEMENT_UINT64,
    ELEMENT_FLOAT16,
    ELEMENT_FLOAT32,
    ELEMENT_FLOAT64,
    ELEMENT_TYPE_COUNT
} ElementType;

typedef struct {
    const char *name;    /* Float32 */
    const char *cl_name; /* float */
    size_t size;
    gboolean is_float;
    gboolean is_signed;
    double epsilon; /* the gap above 1; 0 for integers */
} ElementInfo;

extern const ElementInfo ELEMENTS[ELEMENT_TYPE_COUNT];

/* A number as a suite wrote it. A whole float that fits is an integer too; `real` is always set. */
typedef struct {
    gboolean is_integer;
    gint64 integer;
    double real;
} Number;

/* Writes element `index`, rounding to a float type. FALSE where an integer type cannot hold the number;
 * UInt64 takes the bits of any integer, since Lua has no unsigned ones. */
gboolean element_store(ElementType type, void *elements, size_t index, Number number);
Number element_load(ElementType type, const void *elements, size_t index);
/* Element `index` with enough digits to tell it from its neighbours. The caller frees it. */
char *element_format(ElementType type, const void *elements, size_t index);

/* Stores the low `size` bytes of `bits` as element `i`. */
static inline void element_store_bits(size_t size, void *elements, size_t i, guint64 bits) {
    if (size == 4)
        ((guint32 *)elements)[i] = (guint32)bits;
    else if (size == 8)
        ((guint64 *)elements)[i] = bits;
    else if (size == 2)
        ((guint16 *)elements)[i] = (guint16)bits;
    else
        ((guint8 *)elements)[i] = (guint8)bits;
}

static inline guint64 element_load_bits(size_t size, const void *elements, size_t i) {
    if (size == 4)
        return ((const guint32 *)elements)[i];
    if (size == 8)
        return ((const guint64 *)elements)[i];
    return size == 2 ? ((const guint16 *)elements)[i] : ((const guint8 *)elements)[i];
}

Number number_from_integer(gint64 integer);
Number number_from_real(double real);
/* The nearest value of a float type, ties to even. */
double element_round(ElementType type, double real);
