#include "support/project.h"

static void write_in(Sandbox *box, const char *folder, const char *name, const char *contents) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    sandbox_write(box, path, contents);
}

static void write_kernel(Sandbox *box, const char *folder, const char *mask) {
    g_autofree char *source = g_strdup_printf("#include \"work.h\"\n"
                                              "kernel void spin(global int *y, uint n) {\n"
                                              "    uint i = get_global_id(0);\n"
                                              "    %s\n"
                                              "    volatile uint state = i;\n"
                                              "    for (int k = 0; k < WORK; k++)\n"
                                              "        state = state * 5 + 1;\n"
                                              "    y[i] = 2 * i;\n"
                                              "}\n",
                                              mask);
    write_in(box, folder, "kernels/spin.cl", source);
}

void project_write(Sandbox *box, const char *folder) {
    write_in(box, folder, "bench/spin.lua",
             "benchmark { name = 'spin', axes = { { n = { 1000, 4000 } } }, case = function(p)\n"
             "  local y = output('y', Int32, p.n)\n"
             "  launch(kernel('../kernels/spin.cl', 'spin'), { range = p.n, workgroup = 64 }, y, p.n)\n"
             "  expect(y, function(i) return 2 * i end)\n"
             "  throughput { bytes = 4 * p.n }\n"
             "end }\n");
    write_kernel(box, folder, "if (i >= n) return;");
    project_set_work(box, folder, 50);
}

void project_set_work(Sandbox *box, const char *folder, int work) {
    g_autofree char *header = g_strdup_printf("#define WORK %d\n", work);
    write_in(box, folder, "kernels/work.h", header);
}

void project_break(Sandbox *box, const char *folder) {
    write_kernel(box, folder, "");
}
