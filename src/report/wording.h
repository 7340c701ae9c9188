/* The words for reasons. The text is raw, and may have several lines: formats escape it. */
#pragma once

#include "model/reason.h"

/* The reasons of a list, joined by semicolons; NULL for an empty one. The caller frees the text. */
char *reasons_describe(const Reason *list);
