/* The one error domain. A message names the thing, the cause and the remedy. */
#pragma once

#include <glib.h>

#define CLGAUGE_ERROR g_quark_from_static_string("clgauge-error")

typedef enum {
    ERROR_GENERAL, /* the work cannot be done */
    ERROR_BUILD,   /* a program does not compile */
    ERROR_LAUNCH,  /* the runtime refused a launch or its arguments */
    ERROR_UNFIT,   /* the device cannot run the case, which is skipped */
    ERROR_CRASH,   /* a child process died */
    ERROR_TIMEOUT, /* a child process was stopped at its deadline */
} ErrorCode;

/* Both set the error and give FALSE, so that a function can `return fail(error, ...)`. */
#define fail_as(error, code, ...) (g_set_error((error), CLGAUGE_ERROR, (code), __VA_ARGS__), FALSE)
#define fail(error, ...) fail_as((error), ERROR_GENERAL, __VA_ARGS__)

/* This does the same in a function that returns a pointer. */
#define fail_null(error, ...) (g_set_error((error), CLGAUGE_ERROR, ERROR_GENERAL, __VA_ARGS__), NULL)
