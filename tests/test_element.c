#include <math.h>

#include "model/element.h"

static guint16 half_of(double real) {
    guint16 half = 0;
    g_assert_true(element_store(ELEMENT_FLOAT16, &half, 0, number_from_real(real)));
    return half;
}

static double real_of(int bits) {
    guint16 half = (guint16)bits;
    return element_load(ELEMENT_FLOAT16, &half, 0).real;
}

static void test_half_landmarks(void) {
    g_assert_cmpfloat(real_of(0x3c00), ==, 1);
    g_assert_cmpfloat(real_of(0xc000), ==, -2);
    g_assert_cmpfloat(real_of(0x0001), ==, 0x1p-24);
    g_assert_cmpfloat(real_of(0x0400), ==, 0x1p-14);
    g_assert_cmpfloat(real_of(0x7bff), ==, 65504);
    g_assert_cmphex(half_of(65519.9), ==, 0x7bff);
    g_assert_cmphex(half_of(65520), ==, 0x7c00);
    g_assert_cmphex(half_of(-1e300), ==, 0xfc00);
    g_assert_cmphex(half_of(-0.0), ==, 0x8000);
    g_assert_true(isnan(real_of(half_of(NAN))));
}

static void test_every_half_rounds_to_nearest_even(void) {
    for (int bits = 0; bits < 0x7bff; bits++) {
        double middle = (real_of(bits) + real_of(bits + 1)) / 2;
        g_assert_cmpint(half_of(real_of(bits)), ==, bits);
        g_assert_cmpint(half_of(nextafter(middle, 0)), ==, bits);
        g_assert_cmpint(half_of(middle), ==, bits + bits % 2);
        g_assert_cmpint(half_of(nextafter(middle, INFINITY)), ==, bits + 1);
    }
}

static void test_integer_ranges(void) {
    static const struct {
        ElementType type;
        gint64 lowest, highest;
    } RANGES[] = {
        {ELEMENT_INT8, -128, 127}, {ELEMENT_INT16, -32768, 32767}, {ELEMENT_INT32, G_MININT32, G_MAXINT32},
        {ELEMENT_UINT8, 0, 255},   {ELEMENT_UINT16, 0, 65535},     {ELEMENT_UINT32, 0, G_MAXUINT32}};
    for (size_t i = 0; i < G_N_ELEMENTS(RANGES); i++) {
        ElementType type = RANGES[i].type;
        guint64 elements[2] = {0};
        g_assert_true(element_store(type, elements, 1, number_from_integer(RANGES[i].highest)));
        g_assert_true(element_store(type, elements, 0, number_from_integer(RANGES[i].lowest)));
        g_assert_false(element_store(type, elements, 1, number_from_integer(RANGES[i].highest + 1)));
        g_assert_false(element_store(type, elements, 0, number_from_integer(RANGES[i].lowest - 1)));
        g_assert_false(element_store(type, elements, 0, number_from_real(0.5)));
        g_assert_false(element_store(type, elements, 0, number_from_real(NAN)));
        g_assert_cmpint(element_load(type, elements, 0).integer, ==, RANGES[i].lowest);
        g_assert_cmpint(element_load(type, elements, 1).integer, ==, RANGES[i].highest);
    }
    guint64 wide = 0;
    g_assert_false(element_store(ELEMENT_INT64, &wide, 0, number_from_real(0x1p63)));
    g_assert_false(element_store(ELEMENT_UINT64, &wide, 0, number_from_real(0x1p64)));
}

static void assert_format(ElementType type, Number number, const char *expected) {
    guint64 element = 0;
    g_assert_true(element_store(type, &element, 0, number));
    g_autofree char *text = element_format(type, &element, 0);
    g_assert_cmpstr(text, ==, expected);
}

static void test_format(void) {
    assert_format(ELEMENT_FLOAT32, number_from_real(0.1), "0.1");
    assert_format(ELEMENT_FLOAT32, number_from_real(1 + 0x1p-23), "1.0000001");
    assert_format(ELEMENT_FLOAT32, number_from_integer(1000), "1000");
    assert_format(ELEMENT_FLOAT64, number_from_real(0.1 + 0.2), "0.30000000000000004");
    assert_format(ELEMENT_FLOAT64, number_from_real(-INFINITY), "-inf");
    assert_format(ELEMENT_FLOAT16, number_from_real(NAN), "nan");
    assert_format(ELEMENT_UINT64, number_from_integer(-1), "18446744073709551615");
    assert_format(ELEMENT_UINT64, number_from_real(0x1p63), "9223372036854775808");
    assert_format(ELEMENT_INT8, number_from_integer(-7), "-7");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/element/half-landmarks", test_half_landmarks);
    g_test_add_func("/element/half-rounding", test_every_half_rounds_to_nearest_even);
    g_test_add_func("/element/integer-ranges", test_integer_ranges);
    g_test_add_func("/element/format", test_format);
    return g_test_run();
}
