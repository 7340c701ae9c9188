/* clgauge compare */
#include "cli/job.h"

/* Sides that differ in some setting need not differ in their files. */
static Tree *open_default_base(const Options *options, GError **error) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (options->environment[side] || options->side_options[side] || options->side_device[side])
            return tree_open_working(error);
    return tree_open_merge_base(error);
}

ExitStatus command_compare(const Options *options, GError **error) {
    char *const *names = options->arguments;
    g_autoptr(Tree) base = names[0] ? tree_open(names[0], error) : open_default_base(options, error);
    if (!base)
        return EXIT_TROUBLE;
    g_autoptr(Tree) head = names[0] && names[1] ? tree_open(names[1], error) : tree_open_working(error);
    Request request;
    if (!head || !job_request(options, RUN_COMPARE, base, head, &request, error))
        return EXIT_TROUBLE;
    /* Two revisions from before the suite was committed borrow the working tree's. */
    g_autoptr(Tree) working = base->scratch && head->scratch ? tree_open_working(NULL) : NULL;
    request.last_lender = working;
    return job_perform(options, &request, error);
}
