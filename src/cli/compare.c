/* clgauge compare */
#include "cli/job.h"

ExitStatus command_compare(const Options *options, GError **error) {
    char *const *names = options->arguments;
    g_autoptr(Tree) base = names[0] ? tree_open(names[0], error) : tree_open_merge_base(error);
    if (!base)
        return EXIT_TROUBLE;
    g_autoptr(Tree) head = names[0] && names[1] ? tree_open(names[1], error) : tree_open_working(error);
    Request request;
    if (!head || !job_request(options, RUN_COMPARE, base, head, &request, error))
        return EXIT_TROUBLE;
    return job_perform(options, &request, error);
}
