// The 44 saxpy rows under Google Benchmark, with profiling events as manual time.
//   gbench_saxpy FILE.cl SECONDS [Google Benchmark's options]
// SECONDS is the wall time of one repetition. Google Benchmark's own --benchmark_min_time counts manual time,
// by which the smallest rows would run for a hundred times as long as the largest.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <string>

#include "saxpy_rig.h"

static void add_row(const Rig &rig, cl_kernel kernel, const std::string &name, size_t count, size_t element,
                    size_t group, double seconds) {
    auto prepare = [=](cl_mem buffers[3]) {
        rig_allocate(&rig, count, element, buffers);
        rig_bind(kernel, buffers, count, element);
        rig_launch(&rig, kernel, count, group);
    };
    cl_mem *buffers = new cl_mem[3];
    prepare(buffers);
    double wall_ns = 1e12;
    for (int i = 0; i < 10; i++)
        wall_ns = std::min(wall_ns, rig_launch(&rig, kernel, count, group).wall_ns);
    benchmark::RegisterBenchmark(name.c_str(),
                                 [=](benchmark::State &state) {
                                     rig_bind(kernel, buffers, count, element);
                                     rig_launch(&rig, kernel, count, group);
                                     for (auto _ : state)
                                         state.SetIterationTime(
                                             rig_launch(&rig, kernel, count, group).device_ns * 1e-9);
                                 })
        ->UseManualTime()
        ->Iterations(std::max<long>(1, static_cast<long>(seconds * 1e9 / wall_ns)));
}

int main(int argc, char **argv) {
    benchmark::Initialize(&argc, argv);
    if (argc != 3)
        return 2;
    const Rig rig = rig_open();
    for (size_t group : {0, 1024}) {
        for (size_t element : {sizeof(float), sizeof(double)}) {
            std::string options = std::string("-cl-std=CL1.2 -D T=") +
                                  (element == sizeof(float) ? "float" : "double") +
                                  (group ? " -D WORKGROUP=1024" : "");
            cl_kernel kernel = rig_build(&rig, argv[1], options.c_str(), "saxpy");
            for (size_t count : {64, 256, 512, 1024, 2048, 4096, 16384, 32768, 65536, 262144, 1048576})
                add_row(rig, kernel,
                        "saxpy/" + std::to_string(group) + "/" + std::to_string(8 * element) + "/" +
                            std::to_string(count),
                        count, element, group, strtod(argv[2], nullptr));
        }
    }
    benchmark::RunSpecifiedBenchmarks();
}
