#include "model/element.h"

#include <float.h>
#include <math.h>

const ElementInfo ELEMENTS[ELEMENT_TYPE_COUNT] = {
    [ELEMENT_INT8] = {"Int8", "char", 1, FALSE, TRUE, 0},
    [ELEMENT_INT16] = {"Int16", "short", 2, FALSE, TRUE, 0},
    [ELEMENT_INT32] = {"Int32", "int", 4, FALSE, TRUE, 0},
    [ELEMENT_INT64] = {"Int64", "long", 8, FALSE, TRUE, 0},
    [ELEMENT_UINT8] = {"UInt8", "uchar", 1, FALSE, FALSE, 0},
    [ELEMENT_UINT16] = {"UInt16", "ushort", 2, FALSE, FALSE, 0},
    [ELEMENT_UINT32] = {"UInt32", "uint", 4, FALSE, FALSE, 0},
    [ELEMENT_UINT64] = {"UInt64", "ulong", 8, FALSE, FALSE, 0},
    [ELEMENT_FLOAT16] = {"Float16", "half", 2, TRUE, TRUE, 0x1p-10},
    [ELEMENT_FLOAT32] = {"Float32", "float", 4, TRUE, TRUE, FLT_EPSILON},
    [ELEMENT_FLOAT64] = {"Float64", "double", 8, TRUE, TRUE, DBL_EPSILON},
};

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_NAN = 0x7e00, HALF_FRACTION = 0x3ff };

static guint16 half_from_real(double real) {
    int sign = signbit(real) ? HALF_SIGN : 0;
    double size = fabs(real);
    if (!(size < 0x1p16))
        return (guint16)(sign | (isnan(real) ? HALF_NAN : HALF_INFINITY));
    int exponent = size < 0x1p-14 ? -14 : ilogb(size);
    /* The leading bit, and any carry from rounding, add themselves to the exponent field. */
    return (guint16)(sign | (((exponent + 14) << 10) + (int)rint(ldexp(size, 10 - exponent))));
}

static double half_to_real(guint16 half) {
    int exponent = (half & HALF_INFINITY) >> 10;
    int fraction = half & HALF_FRACTION;
    double size = fraction * 0x1p-24;
    if (exponent == 31)
        size = fraction ? NAN : INFINITY;
    else if (exponent > 0)
        size = (fraction + 1024) * 0x1p-25 * (1 << exponent);
    return half & HALF_SIGN ? -size : size;
}

Number number_from_integer(gint64 integer) {
    return (Number){TRUE, integer, (double)integer};
}

Number number_from_real(double real) {
    gboolean is_whole = real >= -0x1p63 && real < 0x1p63 && (double)(gint64)real == real;
    return (Number){is_whole, is_whole ? (gint64)real : 0, real};
}

double element_round(ElementType type, double real) {
    if (type == ELEMENT_FLOAT16)
        return half_to_real(half_from_real(real));
    return type == ELEMENT_FLOAT32 ? (double)(float)real : real;
}

static gboolean store_integer(const ElementInfo *info, void *elements, size_t index, gint64 integer) {
    if (info->size < 8) {
        gint64 span = (gint64)1 << (8 * info->size);
        gint64 lowest = info->is_signed ? -span / 2 : 0;
        if (integer < lowest || integer >= lowest + span)
            return FALSE;
    }
    element_store_bits(info->size, elements, index, (guint64)integer);
    return TRUE;
}

gboolean element_store(ElementType type, void *elements, size_t index, Number number) {
    if (type == ELEMENT_FLOAT32)
        ((float *)elements)[index] = (float)number.real;
    else if (type == ELEMENT_FLOAT64)
        ((double *)elements)[index] = number.real;
    else if (type == ELEMENT_FLOAT16)
        ((guint16 *)elements)[index] = half_from_real(number.real);
    else if (number.is_integer)
        return store_integer(&ELEMENTS[type], elements, index, number.integer);
    else if (type == ELEMENT_UINT64 && number.real >= 0x1p63 && number.real < 0x1p64)
        ((guint64 *)elements)[index] = (guint64)number.real;
    else
        return FALSE;
    return TRUE;
}

Number element_load(ElementType type, const void *elements, size_t index) {
    switch (type) {
    case ELEMENT_INT8:
        return number_from_integer(((const gint8 *)elements)[index]);
    case ELEMENT_INT16:
        return number_from_integer(((const gint16 *)elements)[index]);
    case ELEMENT_INT32:
        return number_from_integer(((const gint32 *)elements)[index]);
    case ELEMENT_INT64:
        return number_from_integer(((const gint64 *)elements)[index]);
    case ELEMENT_UINT8:
        return number_from_integer(((const guint8 *)elements)[index]);
    case ELEMENT_UINT16:
        return number_from_integer(((const guint16 *)elements)[index]);
    case ELEMENT_UINT32:
        return number_from_integer(((const guint32 *)elements)[index]);
    case ELEMENT_UINT64:
        return (Number){TRUE, ((const gint64 *)elements)[index], (double)((const guint64 *)elements)[index]};
    case ELEMENT_FLOAT16:
        return number_from_real(half_to_real(((const guint16 *)elements)[index]));
    case ELEMENT_FLOAT32:
        return number_from_real(((const float *)elements)[index]);
    default:
        return number_from_real(((const double *)elements)[index]);
    }
}

/* The fewest digits that read back as the same value. */
static char *format_real(ElementType type, double real) {
    if (isnan(real))
        return g_strdup("nan");
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    int whole_digits = fabs(real) >= 1 && fabs(real) < 1e15 ? (int)log10(fabs(real)) + 1 : 1;
    for (int digits = whole_digits; digits <= DBL_DECIMAL_DIG; digits++) {
        char format[16];
        g_snprintf(format, sizeof format, "%%.%dg", digits);
        g_ascii_formatd(text, sizeof text, format, real);
        if (element_round(type, g_ascii_strtod(text, NULL)) == real)
            break;
    }
    return g_strdup(text);
}

char *element_format(ElementType type, const void *elements, size_t index) {
    Number number = element_load(type, elements, index);
    if (ELEMENTS[type].is_float)
        return format_real(type, number.real);
    if (type == ELEMENT_UINT64)
        return g_strdup_printf("%" G_GUINT64_FORMAT, (guint64)number.integer);
    return g_strdup_printf("%" G_GINT64_FORMAT, number.integer);
}
