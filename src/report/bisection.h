/* The answer of a bisection. The caller frees the text. */
#pragma once

#include "model/history.h"
#include "report/format.h"

/* In text, Markdown or JSON. */
char *bisection_render(const Bisection *bisection, Format format);
