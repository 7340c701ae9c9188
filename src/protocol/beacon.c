#include "protocol/beacon.h"

#include <errno.h>
#include <sys/mman.h>

#include "support/clock.h"
#include "support/error.h"

static Beacon unseen;
static Beacon *current = &unseen;
static double timeout_ns;

Beacon *beacon(void) {
    return current;
}

gboolean beacon_attach(int descriptor, double timeout_s, GError **error) {
    void *page = mmap(NULL, sizeof(Beacon), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (page == MAP_FAILED)
        return fail(error, "cannot share memory with clgauge: %s", g_strerror(errno));
    current = page;
    timeout_ns = timeout_s * 1e9;
    return TRUE;
}

void beacon_begin(Activity activity, const char *format, ...) {
    current->activity = activity;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(current->doing, sizeof current->doing, format, arguments);
    va_end(arguments);
    beacon_renew(clock_now_ns(), 1);
}

void beacon_renew(gint64 now_ns, guint launches) {
    current->deadline_ns = now_ns + (gint64)MIN(timeout_ns * launches, 1e18);
}

void beacon_end(void) {
    current->deadline_ns = 0;
}
