/* Decides whether values that were never set matter to a case, by further passes where Oclgrind's reports
 * leave that open. */
#pragma once

#include "units/simulation/pass.h"

/* FALSE where the case has images: Oclgrind 21.10 takes whether a pixel is set from stray memory. */
gboolean unset_can_be_tracked(const Plan *plan);

/* Adds the fault to the sightings of a pass of that scope, or takes it away. With `is_untracked`, the pass
 * ran to its end without tracking values. */
void unset_weigh(const Search *search, Scope scope, gboolean is_untracked, Sightings *sightings);
