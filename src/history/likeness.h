/* Tells whether two commits' plans for a case would launch the very same work. */
#pragma once

#include "model/plan.h"

gboolean likeness_of_programs(const Plan *base, const Plan *head);

/* Programs, buffers, fills, launches and arguments all count; expectations do not, as they take no time. A
 * fill's function has to be run for the answer, unless `same_suite` says that it cannot differ. */
gboolean likeness_of_plans(const Plan *base, const Plan *head, gboolean same_suite);
