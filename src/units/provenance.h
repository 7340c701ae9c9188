/* Records where a run's numbers came from. */
#pragma once

#include "units/kind.h"

/* A run with its time, host and settings. */
Run *provenance_start_run(const Catalog *catalog);

void provenance_fill(Provenance *provenance, const Catalog *catalog, Side side, const json_t *device);
