/* A revision has only its committed files. Where it lacks one that git ignores in the other side, such as a
 * generated header, it would fail or lack its cases, and the change would seem to mend or add them. */
#pragma once

#include "catalog/catalog.h"

/* Fails, naming the file and the remedy, where a side has looked for such a file in vain. */
gboolean ignored_files_refuse(const Catalog *catalog, GError **error);
