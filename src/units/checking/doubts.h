/* The doubts that follow from how the two checks of a changed case ended. */
#pragma once

#include "catalog/unit.h"

/* Notes them in the head's check. */
void doubts_from_checks(Unit *unit);
