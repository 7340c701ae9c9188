#include "support/lies.h"

#include <string.h>

gboolean sandbox_lie(Sandbox *box, const char *lies) {
    sandbox_setenv(box, "OPENCL_LAYERS", BINARY_DIR "/tests/liar.so");
    sandbox_setenv(box, "LIES", lies);
    sandbox_expect(box, 0, "LIES=no-double clgauge devices --format json");
    if (!strstr(box->out, "cl_khr_fp64"))
        return TRUE;
    g_test_skip("the ICD loader has no layers; ocl-icd has them from 2.3");
    return FALSE;
}
