/* clgauge run */
#include "cli/job.h"

ExitStatus command_run(const Options *options, GError **error) {
    return job_perform_here(options, RUN_PLAIN, error);
}
