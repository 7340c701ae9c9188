/* What the commands that run kernels share: the request, and the way from it to a report and a status. */
#pragma once

#include "cli/command.h"

/* The request that the options describe for these trees, which it borrows. `base` may be NULL. */
gboolean job_request(const Options *options, RunKind kind, const Tree *base, const Tree *head,
                     Request *request, GError **error);

/* Measures, stores (a mere check is not), prints, and judges. */
ExitStatus job_perform(const Options *options, const Request *request, GError **error);

/* The same for one side: the working tree. */
ExitStatus job_perform_here(const Options *options, RunKind kind, GError **error);
