/* Prints tracked history, for `history` and at the end of `track`. */
#pragma once

#include "cli/options.h"
#include "store/store.h"

/* Refuses now what could not be printed later. */
gboolean history_prepare(const Options *options, GError **error);

/* With `strict`, a filter that matches no tracked row is an error, and so is having nothing to print. */
gboolean history_print(const Options *options, Store *store, gboolean strict, GError **error);
