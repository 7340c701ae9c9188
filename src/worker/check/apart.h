/* A slice that is set apart for one launch: a padded copy of it stands in for the sub-buffer, so that an
 * access outside it shows even where that stays within the buffer. */
#pragma once

#include "worker/check/padded.h"

/* Whether a copy may change what the launch does, because another argument or a stored pointer leads to the
 * same elements. */
gboolean slice_is_shared(const Plan *plan, const Launch *launch, guint index);
gboolean plan_shares_slices(const Plan *plan);

typedef struct Apart Apart;

/* Copies the slice out of `whole`, which must outlive it. The arrangement's contents are not used. */
Apart *apart_new(const Plan *plan, const Argument *slice, const Resource *whole, Arrangement arrangement,
                 GError **error);
void apart_free(Apart *apart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Apart, apart_free)

/* What to pass to the kernel. */
const Resource *apart_resource(const Apart *apart);
/* Copies back what the launch has changed, and says whether it left the slice. */
gboolean apart_put_back(Apart *apart, Breach *breach, GError **error);
