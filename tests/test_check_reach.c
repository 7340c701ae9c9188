/* Which kernels of a file can reach an atomic, where macros make and call functions. */
#include "suite/reach.h"
#include "suite/source.h"

#define CAT "#define CAT_(a, b) a##b\n#define CAT(a, b) CAT_(a, b)\n"

static gboolean may_vary(const char *text, const char *options, const char *kernel) {
    g_autoptr(Source) source = source_new(text, strlen(text));
    Program program = {.text = source->code, .options = (char *)options};
    Step step = {.launch = &(Launch){.kernel = {&program, (char *)kernel}}};
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    g_ptr_array_add(steps, &step);
    return plan_reaches(&(Plan){.steps = steps}, FEATURE_VARYING);
}

static void test_reach(void) {
    static const struct {
        const char *text, *options, *steady, *varying;
    } FILES[] = {
        {CAT "kernel void copy(global CAT(T, 4) *y) { *y = 0; }\n"
             "kernel void count(global int *y) { atomic_inc(y); }",
         "-DT=float", "copy", "count"},
        {CAT "void add_int(global int *y) { atomic_inc(y); }\n"
             "void set_int(global int *y) { *y = 1; }\n"
             "kernel void copy(global T *y) { CAT(set_, T)(y); }\n"
             "kernel void count(global T *y) { CAT(add_, T)(y); }",
         "-DT=int", "copy", "count"},
        {CAT "#define STEP_1(y) *y = 1\n#define STEP_2(y) atomic_inc(y)\n"
             "kernel void copy(global int *y) { CAT(STEP_, 1)(y); }\n"
             "kernel void count(global int *y) { CAT(STEP_, 2)(y); }",
         "", "copy", "count"},
        {CAT "kernel void CAT(copy_, T)(global T *y) { *y = 0; }\n"
             "kernel void CAT(count_, T)(global T *y) { atomic_inc(y); }",
         "-DT=int", "copy_int", "count_int"},
        {"#define COUNT(T) kernel void count_##T(global T *y) { atomic_inc(y); }\n"
         "#define COPY(T) kernel void copy_##T(global T *y) { y[get_global_id(0)] = 0; }\n"
         "COUNT(int) COPY(int) COUNT(uint)",
         "", "copy_int", "count_uint"},
        {"#define ADDER(T) void add_##T(global T *y) { atomic_inc(y + get_global_id(0)); }\n"
         "ADDER(int)\n"
         "kernel void copy(global int *y) { y[get_global_id(0)] = 0; }\n"
         "kernel void count(global int *y) { add_int(y); }",
         "", "copy", "count"},
        {"#define ADDER(name) void name(global int *y) { atomic_inc(y); }\n"
         "#define ALL ADDER(bump)\n"
         "ALL\n"
         "kernel void copy(global int *y) { *y = 0; }\n"
         "kernel void count(global int *y) { bump(y); }",
         "", "copy", "count"},
        {"#define OP(kind, name) kind##_##name\n"
         "kernel void copy(global int *y) { *y = OP(native, sin)(1.0f); }\n"
         "kernel void count(global int *y) { OP(atomic, inc)(y); }",
         "", "copy", "count"},
        {"#define SIZED(n) __attribute__((reqd_work_group_size(n, 1, 1)))\n"
         "SIZED(8) kernel void copy(global int *y) { *y = 0; }\n"
         "SIZED(8) kernel void count(global int *y) { atomic_inc(y); }",
         "", "copy", "count"},
        {"#if FAST\n#define bump(y) ++*y\n#else\nvoid bump(global int *y) { atomic_inc(y); }\n#endif\n"
         "kernel void copy(global int *y) { *y = 0; }\n"
         "kernel void count(global int *y) { bump(y); }",
         "", "copy", "count"},
        {"#define BEGIN(name) kernel void name(global int *y) {\n#define END }\n"
         "BEGIN(count) *y = 0; atomic_inc(y); END",
         "", NULL, "count"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        g_test_message("%s", FILES[i].text);
        g_assert_true(may_vary(FILES[i].text, FILES[i].options, FILES[i].varying));
        g_assert_false(FILES[i].steady && may_vary(FILES[i].text, FILES[i].options, FILES[i].steady));
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/check/reach", test_reach);
    return g_test_run();
}
