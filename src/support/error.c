#include "support/error.h"

GQuark clgauge_error_quark(void) {
    return g_quark_from_static_string("clgauge-error");
}
