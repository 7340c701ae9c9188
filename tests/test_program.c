#include "suite/program.h"
#include "support/suites.h"

static const Program *program_of(Bench *bench, const char *kernel) {
    g_autofree char *body = g_strdup_printf("launch(%s, { range = 1 })", kernel);
    return bench_case(bench, body)->programs->pdata[0];
}

static const Program *program_with(Bench *bench, const char *settings) {
    g_autofree char *kernel = g_strdup_printf("kernel('../kernels/k.cl', 'k', { %s })", settings);
    return program_of(bench, kernel);
}

static void test_defines(void) {
    g_autoptr(Bench) bench = bench_new();
    const Program *program =
        program_with(bench, "defines = { T = UInt8, N = 2^20, E = 1/3, ON = true, OFF = false, S = 'abs',"
                            "F = Float32(2), U = UInt64(-1), H = -math.huge }, options = '-w'");
    g_assert_cmpstr(program->options, ==,
                    "-DE=0.3333333333333333 -DF=2.0f -DH=-INFINITY -DN=1048576 -DON=1 -DS=abs -DT=uchar "
                    "-DU=18446744073709551615UL -w -I .");
    g_assert_cmpstr(program->name, ==, "kernels/k.cl");
    g_assert_cmpstr(program->source, ==, "kernel void k() {}\n");
    g_assert_true(g_str_has_suffix(program->folder, "/project/kernels"));

    program = program_with(bench, "defines = { T = 'unsigned int', ['OP(a, b)'] = 'atomic_add(a, b)' },"
                                  "options = { '-cl-std=CL2.0', '-w' }");
    g_assert_cmpstr(program->options, ==, "-cl-std=CL2.0 -w -I .");
    g_assert_cmpstr(
        program->source, ==,
        "#define OP(a, b) atomic_add(a, b)\n#define T unsigned int\n#line 1\nkernel void k() {}\n");
    g_assert_true(program_mentions(program, "atomic_"));
}

static void test_made_once(void) {
    g_autoptr(Bench) bench = bench_new();
    Plan *plan =
        bench_case(bench, "launch(k, { range = 1 })\n"
                          "launch(kernel('../bench/../kernels/k.cl', 'other'), { range = 1 })\n"
                          "launch(kernel('../kernels/k.cl', 'k', { defines = { A = 1 } }), { range = 1 })");
    g_assert_cmpuint(plan->programs->len, ==, 2);
    const Program *first = plan->programs->pdata[0];
    g_assert_true(bench_plan(bench, "c")->programs->pdata[0] == first);
}

static void test_files_as_saved(void) {
    g_autoptr(Bench) bench = bench_new();
    sandbox_write(bench->box, "kernels/k.cl", "\xef\xbb\xbf#include \"h.h\"\r\n// caf\xe9\r\nint a;\r\n");
    sandbox_write(bench->box, "kernels/h.h", "\xef\xbb\xbf#include <deep.h>\r\n");
    sandbox_write(bench->box, "kernels/deep.h", "int barrier_count;");
    const Program *program = program_of(bench, "k");
    g_assert_true(g_str_has_prefix(program->source, "#include \"h.h\"\n// caf\xef\xbf\xbd\nint a;\n"));
    g_assert_true(program_mentions(program, "barrier"));
}

static void test_mentions(void) {
    g_autoptr(Bench) bench = bench_new();
    sandbox_write(
        bench->box, "kernels/k.cl",
        "// atomic_a \\\n atomic_b\n/* atomic_c */ int not_atomic_d; char *s = \"//\"; sub_\\\ngroup_e;");
    const Program *program = program_with(bench, "options = '-Dwork_group_f'");
    g_assert_false(program_mentions(program, "atomic_"));
    g_assert_true(program_mentions(program, "sub_group_"));
    g_assert_true(program_mentions(program, "work_group_"));
}

typedef struct {
    const char *name, *source, *settings, *header;
} Inclusion;

static const Inclusion INCLUSIONS[] = {
    {"quoted", "#include \"h.h\"", "", "kernels/h.h"},
    {"angled", "int a;\n  # /* */ include<h.h>", "", "kernels/h.h"},
    {"continued", "#include \\\n\"a b/\xc3\xa9.h\"", "", "kernels/a b/\xc3\xa9.h"},
    {"beside-header", "#include \"lib/outer.h\"", "", "kernels/lib/inner.h"},
    {"header-to-kernel", "#include \"lib/outer.h\"", "", "kernels/inner.h"},
    {"folder-of-suite", "#include <h.h>", "options = '-I \"my headers\"'", "bench/my headers/h.h"},
    {"folder-of-kernel", "#include <h.h>", "options = '-Ilib'", "kernels/lib/h.h"},
    {"macro", "#define H \"../far/h.txt\"\n#include H", "", "far/h.txt"},
    {"define", "#include H", "defines = { H = '\"../far/h.txt\"' }", "far/h.txt"},
    {"pasted", "#define S(x) #x\n#define P(x) S(x.h)\n#include P(ops/add)", "", "kernels/ops/add.h"},
    {"option", "", "options = '-include ../far/h.txt'", "far/h.txt"},
};

static const Program *program_with_header(Bench *bench, const Inclusion *inclusion, const char *header) {
    sandbox_write(bench->box, "kernels/k.cl", inclusion->source);
    sandbox_write(bench->box, "kernels/lib/outer.h", "#include \"../lib/outer.h\"\n#include \"inner.h\"\n");
    sandbox_write(bench->box, inclusion->header, header);
    return program_with(bench, inclusion->settings);
}

static void test_header_edit(const void *inclusion) {
    g_autoptr(Bench) first = bench_new();
    g_autoptr(Bench) second = bench_new();
    const Program *before = program_with_header(first, inclusion, "int before;");
    const Program *elsewhere = program_with_header(second, inclusion, "int before;");
    g_assert_cmpstr(before->digest, ==, elsewhere->digest);
    assert_lacks(before->options, first->box->root);
    const Program *after = program_with_header(second, inclusion, "int after;");
    g_assert_cmpstr(before->digest, !=, after->digest);
    g_assert_cmpstr(before->source, !=, after->source);
    g_assert_true(program_mentions(after, "after"));

    g_assert_true(program_is_current(after, NULL));
    const char *header = ((const Inclusion *)inclusion)->header;
    sandbox_write(second->box, header, "int later;");
    g_autoptr(GError) error = NULL;
    g_assert_false(program_is_current(after, &error));
    assert_contains(error->message, "changed during the run");
}

static void test_unrelated_edit(void) {
    g_autoptr(Bench) bench = bench_new();
    sandbox_write(bench->box, "kernels/k.cl", "// #include \"h.h\"\n");
    g_autofree char *digest = g_strdup(program_of(bench, "k")->digest);
    sandbox_write(bench->box, "kernels/h.h", "int a;");
    g_assert_cmpstr(program_of(bench, "k")->digest, ==, digest);
    g_assert_cmpstr(program_with(bench, "defines = { A = 'a b' }")->digest, !=, digest);
}

static void test_inline_source(void) {
    g_autoptr(Bench) bench = bench_new();
    sandbox_write(bench->box, "bench/h.h", "int beside;");
    const Program *program = program_of(bench, "kernel({ source = '#include \"h.h\"' }, 'k')");
    g_assert_cmpstr(program->name, ==, "bench/a.lua:2");
    g_assert_true(g_str_has_suffix(program->folder, "/project/bench"));
    g_assert_true(program_mentions(program, "beside"));
}

static void test_linked_kernel(void) {
    g_autoptr(Bench) bench = bench_new();
    sandbox_write(bench->box, "real/k.cl", "#include \"h.h\"");
    sandbox_write(bench->box, "real/h.h", "int beside;");
    sandbox_expect(bench->box, 0, "ln -sf ../real/k.cl kernels/k.cl");
    const Program *program = program_of(bench, "k");
    g_assert_cmpstr(program->options, ==, "-I ../real -I .");
    g_assert_true(program_mentions(program, "beside"));
}

static void test_folder_with_space(void) {
    g_autoptr(Bench) bench = bench_new();
    sandbox_write(bench->box, "my headers/h.h", "");
    g_auto(GStrv) words =
        g_strsplit(program_with(bench, "options = '-I \"../my headers\"'")->options, " ", -1);
    g_autofree char *header = g_build_filename(words[1], "h.h", NULL);
    g_assert_true(g_file_test(header, G_FILE_TEST_IS_REGULAR));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/program/defines", test_defines);
    g_test_add_func("/program/made-once", test_made_once);
    g_test_add_func("/program/files-as-saved", test_files_as_saved);
    g_test_add_func("/program/mentions", test_mentions);
    g_test_add_func("/program/unrelated-edit", test_unrelated_edit);
    g_test_add_func("/program/inline-source", test_inline_source);
    g_test_add_func("/program/linked-kernel", test_linked_kernel);
    g_test_add_func("/program/folder-with-space", test_folder_with_space);
    for (size_t i = 0; i < G_N_ELEMENTS(INCLUSIONS); i++) {
        g_autofree char *path = g_strconcat("/program/header-edit/", INCLUSIONS[i].name, NULL);
        g_test_add_data_func(path, &INCLUSIONS[i], test_header_edit);
    }
    return g_test_run();
}
