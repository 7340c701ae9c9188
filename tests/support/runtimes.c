#include "support/runtimes.h"

Sandbox *sandbox_on(const char *runtime) {
    if (g_str_equal(runtime, "system"))
        return sandbox_new();
    const char *folder = g_getenv("RUNTIMES_DIR");
    g_autofree char *vendors =
        g_build_filename(folder ? folder : SOURCE_DIR "/build-runtimes", runtime, "etc/OpenCL/vendors", NULL);
    if (!g_file_test(vendors, G_FILE_TEST_IS_DIR)) {
        g_test_skip("this runtime is not installed; scripts/setup-runtimes does that");
        return NULL;
    }
    Sandbox *box = sandbox_new();
    sandbox_setenv(box, "OCL_ICD_VENDORS", vendors);
#ifdef __SANITIZE_ADDRESS__
    /* UBSan would load the system's C++ library first, and Intel's runtime needs its own newer one. */
    g_autofree char *library = g_canonicalize_filename("../../../lib/libstdc++.so.6", vendors);
    if (g_str_equal(runtime, "intel"))
        sandbox_setenv(box, "LD_PRELOAD", library);
#endif
    return box;
}

void add_test_on(const char *runtimes, const char *path, GTestDataFunc test) {
    g_auto(GStrv) names = g_strsplit(runtimes, " ", -1);
    for (char **name = names; *name; name++) {
        g_autofree char *whole = g_build_filename(path, *name, NULL);
        g_test_add_data_func(whole, g_intern_string(*name), test);
    }
}
