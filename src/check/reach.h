/* Reads from a program's text which functions a kernel can call. In doubt, it can call all of them. */
#pragma once

#include "suite/plan.h"

/* Whether the kernel can reach an atomic, a sub-group or work-group function, or assembly. Such a kernel may
 * rightly give another result each time it runs. */
gboolean kernel_may_vary(const Kernel *kernel);
