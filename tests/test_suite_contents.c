/* Fills, expectations and verify(). */
#include "support/suites.h"

static Buffer *buffer_at(const Plan *plan, guint position) {
    return plan->buffers->pdata[position];
}

static const void *contents_at(const Plan *plan, guint position) {
    g_autoptr(GError) error = NULL;
    const void *contents = fill_contents(buffer_at(plan, position)->fill, &error);
    g_assert_no_error(error);
    return contents;
}

static void test_fills(void) {
    static const char *const FILLS[][2] = {
        {"Int16, 3, -7", "-7 -7 -7"},
        {"Float32, 3, { 0.5, 2, Float16(0.1) }", "0.5 2 0.099975586"},
        {"UInt64, 3, { -1, 2^63, 2^53 }", "18446744073709551615 9223372036854775808 9007199254740992"},
        {"Int64, 2, function(i) return (1 << 62) + i end", "4611686018427387904 4611686018427387905"},
        {"Float16, 3, iota()", "0 1 2"},
        {"UInt16, 2, bytes(string.pack('=I2I2', 1, 258))", "1 258"},
        {"Float32, 2, random(0.1, 0.1)", "0.1 0.1"},
    };
    g_autoptr(Bench) bench = bench_new();
    for (size_t i = 0; i < G_N_ELEMENTS(FILLS); i++) {
        g_autofree char *body = g_strdup_printf("input('x', %s)", FILLS[i][0]);
        const Plan *plan = bench_case(bench, body);
        g_autoptr(GString) shown = g_string_new(NULL);
        for (size_t j = 0; j < buffer_at(plan, 0)->count; j++) {
            g_autofree char *element =
                element_format(buffer_at(plan, 0)->layout->type, contents_at(plan, 0), j);
            g_string_append_printf(shown, "%s%s", j ? " " : "", element);
        }
        g_assert_cmpstr(shown->str, ==, FILLS[i][1]);
    }
}

static void test_indexing(void) {
    g_autoptr(Bench) bench = bench_new();
    const Plan *plan =
        bench_case(bench, "local x = input('x', Int8, 300, iota())\n"
                          "assert(x[127] == 127 and x[128] == -128 and x[2^8] == 0)\n"
                          "assert(#x == 300 and x.count == 300 and x.name == 'x' and x.type == Int8)\n"
                          "local y = input('y', Float32, 2, function(i) return x[i + 1] / 10 end)\n"
                          "assert(y[0] == string.unpack('f', string.pack('f', 0.1)))");
    g_assert_cmpfloat(((const float *)contents_at(plan, 1))[1], ==, 0.2F);
}

static void test_random_ranges(void) {
    static const struct {
        const char *type, *range;
        double lowest, highest; /* both must be reached */
    } RANGES[] = {
        {"Int8", "-2, 3", -2, 3},
        {"UInt8", "0, 255", 0, 255},
        {"Float16", "0.5, 1", 0.5, 1 - 0x1p-11},
        {"Float16", "1.0001, 1.0029", 1 + 0x1p-10, 1 + 0x1p-9},
        {"Float32", "2^24, 2^24 + 6", 0x1p24, 0x1p24 + 4},
        {"Float64", "-1 - 2^-51, -1", -1 - 0x1p-51, -1 - 0x1p-52},
    };
    g_autoptr(Bench) bench = bench_new();
    for (size_t i = 0; i < G_N_ELEMENTS(RANGES); i++) {
        g_autofree char *body =
            g_strdup_printf("input('x', %s, 50000, random(%s))", RANGES[i].type, RANGES[i].range);
        const Plan *plan = bench_case(bench, body);
        double lowest = G_MAXDOUBLE;
        double highest = -G_MAXDOUBLE;
        for (size_t j = 0; j < 50000; j++) {
            double value = element_load(buffer_at(plan, 0)->layout->type, contents_at(plan, 0), j).real;
            lowest = MIN(lowest, value);
            highest = MAX(highest, value);
        }
        g_assert_cmpfloat(lowest, ==, RANGES[i].lowest);
        g_assert_cmpfloat(highest, ==, RANGES[i].highest);
    }
}

static void test_order_does_not_matter(void) {
    g_autoptr(Bench) bench = bench_new();
    bench_load(bench, "check { name = 'c', axes = { { n = { 1, 2 } } }, case = function()\n"
                      "  local x = input('x', Float64, 2, function() return math.random() end)\n"
                      "  input('y', Float64, 2, function(i) return math.random() + 0 * x[i] end)\n"
                      "  input('z', Float64, 2, random(0, 1))\n"
                      "  throughput { bytes = math.random() }\n"
                      "end }");
    g_autoptr(Plan) forwards = suite_plan(bench->suite, "c/1", NULL);
    g_autoptr(Plan) other = suite_plan(bench->suite, "c/2", NULL);
    const Plan *backwards = bench_plan(bench, "c/1");
    for (guint i = 3; i-- > 0;)
        contents_at(backwards, i);
    for (guint i = 0; i < 3; i++) {
        const double *values = contents_at(forwards, i);
        const double *again = contents_at(backwards, i);
        g_assert_cmpfloat(values[0], ==, again[0]);
        g_assert_cmpfloat(values[1], ==, again[1]);
        g_assert_cmpfloat(values[0], !=, values[1]);
        g_assert_cmpfloat(values[0], !=, *(const double *)contents_at(other, i));
        g_assert_cmpfloat(values[0], !=, *(const double *)contents_at(backwards, (i + 1) % 3));
    }
    g_assert_cmpfloat(forwards->bytes, ==, backwards->bytes);
    g_assert_cmpfloat(forwards->bytes, !=, other->bytes);
}

static void test_recipes(void) {
    static const char *const FILLS[] = {"Int32, 2, 0",           "Int32, 2, 1",
                                        "Int32, 3, 1",           "UInt32, 2, 1",
                                        "Float32, 2, 0",         "Float32, 2, -0.0",
                                        "Int32, 2, iota()",      "Int32, 2, { 1, 2 }",
                                        "Int32, 2, { 2, 1 }",    "Int32, 2, random(0, 8)",
                                        "Int32, 2, random(0, 9)"};
    g_autoptr(Bench) bench = bench_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(FILLS); i++) {
        g_autofree char *body = g_strdup_printf("input('x', %s)", FILLS[i / 2]);
        const char *recipe = fill_recipe(buffer_at(bench_case(bench, body), 0)->fill);
        g_assert_cmpint(g_hash_table_add(seen, g_strdup(recipe)), ==, i % 2 == 0);
    }
    g_assert_null(fill_recipe(buffer_at(bench_case(bench, "input('x', Int8, 1, math.abs)"), 0)->fill));
}

static void test_expect(void) {
    g_autoptr(Bench) bench = bench_new();
    const Plan *plan = bench_case(bench, "local sum = 0\n"
                                         "expect(output('y', Int32, 4), function(i)\n"
                                         "  sum = sum + i if i ~= 2 then return sum end\n"
                                         "end)\n"
                                         "expect(output('z', Int32, 2), { 4, 5 })");
    for (int again = 0; again < 2; again++) {
        const Expected *y = oracle_expected(buffer_at(plan, 0)->expect, NULL);
        g_assert_cmpint(memcmp(y->specified, "\1\1\0\1", 4), ==, 0);
        g_assert_cmpint(((const gint32 *)y->values)[3], ==, 6);
    }
    const Expected *z = oracle_expected(buffer_at(plan, 1)->expect, NULL);
    g_assert_null(z->specified);
    g_assert_cmpint(((const gint32 *)z->values)[1], ==, 5);
}

static void assert_objection(const Plan *plan, gint32 first, gint32 second, const char *expected) {
    g_autofree char *objection = NULL;
    g_assert_true(oracle_verify(buffer_at(plan, 0)->verify, (gint32[]){first, second}, &objection, NULL));
    g_assert_cmpstr(objection, ==, expected);
}

static void test_verify(void) {
    g_autoptr(Bench) bench = bench_new();
    const Plan *plan = bench_case(bench, "local y = output('y', Int32, 2)\n"
                                         "verify(y, function(r) return r[0] == 1, r.name .. #r end)\n"
                                         "verify(y, function(r) assert(r[1] == 2, 'no two') end)");
    assert_objection(plan, 1, 2, NULL);
    assert_objection(plan, 1, 0, "bench/a.lua:4: no two");
    assert_objection(plan, 0, 0, "bench/a.lua:3: verify() of 'y' returned false: y2; bench/a.lua:4: no two");

    plan =
        bench_case(bench, "local kept\n"
                          "verify(output('y', Int32, 2), function(r) kept = kept or r return kept[0] end)");
    assert_objection(plan, 1, 2, NULL);
    assert_objection(plan, 1, 2,
                     "bench/a.lua:3: a result is used after its verify() function returned; copy the values "
                     "that you need");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/contents/fills", test_fills);
    g_test_add_func("/contents/indexing", test_indexing);
    g_test_add_func("/contents/random-ranges", test_random_ranges);
    g_test_add_func("/contents/order", test_order_does_not_matter);
    g_test_add_func("/contents/recipes", test_recipes);
    g_test_add_func("/contents/expect", test_expect);
    g_test_add_func("/contents/verify", test_verify);
    return g_test_run();
}
