/* Times kernels in a bare loop, as a reference that shares no code with clgauge.
 *
 *   bare_loop SECONDS FILE KERNEL COUNT GROUP OPTIONS            the median wall time in ns
 *   bare_loop SECONDS FILE KERNEL COUNT GROUP OPTIONS OPTIONS    the median ratio of the two builds' device
 * times
 */
#include "saxpy_rig.h"

enum { MAX_SAMPLES = 1 << 22 };

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* A GPU is left busy with the first launch, or the second one's time would include some of the host's. */
static double second_launch_ns(const Rig *rig, cl_kernel kernel, size_t count, size_t group) {
    cl_device_type type = 0;
    clGetDeviceInfo(rig->device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    if (type & CL_DEVICE_TYPE_CPU)
        rig_launch(rig, kernel, count, group);
    else
        rig_enqueue(rig, kernel, count, group, NULL);
    return rig_launch(rig, kernel, count, group).device_ns;
}

int main(int argc, char **argv) {
    if (argc != 7 && argc != 8)
        return 2;
    int builds = argc - 6;
    size_t count = strtoul(argv[4], NULL, 10);
    size_t group = strtoul(argv[5], NULL, 10);
    Rig rig = rig_open();
    cl_mem buffers[3];
    rig_allocate(&rig, count, sizeof(float), buffers);
    cl_kernel kernels[2];
    for (int i = 0; i < builds; i++) {
        kernels[i] = rig_build(&rig, argv[2], argv[6 + i], argv[3]);
        rig_bind(kernels[i], buffers, count, sizeof(float));
        rig_launch(&rig, kernels[i], count, group);
    }
    static double samples[MAX_SAMPLES];
    size_t taken = 0;
    for (double end_ns = now_ns() + strtod(argv[1], NULL) * 1e9; now_ns() < end_ns && taken < MAX_SAMPLES;
         taken++) {
        if (builds == 1) {
            samples[taken] = rig_launch(&rig, kernels[0], count, group).wall_ns;
            continue;
        }
        /* Which build goes first follows the Thue-Morse sequence. */
        double device_ns[2];
        for (int i = 0; i < 2; i++) {
            int build = (i + __builtin_parityl(taken)) % 2;
            device_ns[build] = second_launch_ns(&rig, kernels[build], count, group);
        }
        samples[taken] = device_ns[0] / device_ns[1];
    }
    qsort(samples, taken, sizeof *samples, ascending);
    return printf("%.6f\n", samples[taken / 2]) < 0;
}
