/* clgauge check */
#include "cli/job.h"

ExitStatus command_check(const Options *options, GError **error) {
    return job_perform_here(options, RUN_CHECK, error);
}
