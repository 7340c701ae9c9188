#include "model/side.h"

#include <stddef.h>

const char *const SIDE_NAMES[] = {"base", "head", NULL};
