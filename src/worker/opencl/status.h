/* OpenCL status codes as errors, by name. */
#pragma once

#include <CL/cl.h>
#include <glib.h>

/* "CL_INVALID_VALUE"; the text is never freed. */
const char *status_name(cl_int status);

/* "; " and what to do about that status, or nothing. */
const char *status_remedy(cl_int status);

/* TRUE for CL_SUCCESS, else an ERROR_LAUNCH that says "<doing> failed with <name>". */
gboolean status_ok(cl_int status, const char *doing, GError **error);
