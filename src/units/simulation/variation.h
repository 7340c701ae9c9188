/* Tells whether a case's results may rightly differ from run to run. */
#pragma once

#include "units/simulation/pass.h"

/* They may where a kernel can reach an atomic, a sub-group or work-group function, or assembly. Where a
 * program mentions one, the simulator's compiler is asked which kernels do. If it cannot tell, all may. */
gboolean case_may_vary(SimulationWorkers *workers, const Plan *plan, Side side);
