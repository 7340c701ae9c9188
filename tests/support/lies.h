/* Makes the driver lie to a sandbox's commands, through the layer in tests/driver.
 *
 *   gpu                  a platform's first device calls itself a GPU
 *   exclusive            it serves one process at a time
 *   no-double            it lacks cl_khr_fp64, and a source with `double` does not compile
 *   small-groups         it refuses groups of more than 256 work-items
 *   modest-kernels       kernels report a limit of 256, and launch with more
 *   no-memory            allocating 1 MiB or more fails
 *   no-memory-at-launch  a launch over 2^18 work-items or more fails for lack of memory
 *   slow-enqueue         enqueueing a launch takes the host 0.1 ms
 *   slower-enqueue       1 ms
 *   no-local-size        CL_KERNEL_LOCAL_MEM_SIZE is 0
 *   no-argument-info     clGetKernelArgInfo() fails
 *   stamps-unset, stamps-zero, stamps-backwards
 *   stamps-large, stamps-small   timestamps are 42 times off
 *   coarse-timer         they come in steps of 1000 ns
 *   sometimes            only one event in four has wrong timestamps
 */
#pragma once

#include "support/sandbox.h"

/* `lies` are names from above, joined by commas. They are the value of LIES, so that --head-env LIES=… gives
 * one side others. FALSE, with the test marked as skipped, where the ICD loader has no layers. */
gboolean sandbox_lie(Sandbox *box, const char *lies);
