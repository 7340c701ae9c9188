#include "support/rights.h"

#include <glib.h>
#include <sys/prctl.h>
#include <unistd.h>

static gboolean dropped;

void rights_drop(void) {
    dropped = geteuid() == 0;
    if (dropped)
        g_assert_no_errno(setresuid(NOBODY, NOBODY, 0));
}

void rights_restore(void) {
    if (dropped)
        g_assert_no_errno(setresuid(0, 0, 0));
    dropped = FALSE;
    /* A change of user clears this, and LeakSanitizer needs it. */
    prctl(PR_SET_DUMPABLE, 1);
}
