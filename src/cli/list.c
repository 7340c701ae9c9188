/* clgauge list */
#include "cli/job.h"
#include "cli/output.h"
#include "measure/selection.h"
#include "measure/time_to_load.h"
#include "support/error.h"

ExitStatus command_list(const Options *options, GError **error) {
    g_autoptr(Tree) tree = tree_open_working(error);
    Request request;
    /* A comparison is the kind that has both the checks and the rows. */
    if (!tree || !job_request(options, RUN_COMPARE, NULL, tree, &request, error) ||
        !output_prepare(options, error))
        return EXIT_TROUBLE;
    request.names_only = TRUE;
    g_autoptr(Selection) selection = selection_new(&request, error);
    if (!selection)
        return EXIT_TROUBLE;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < selection->cases->len; i++)
        g_string_append_printf(text, "%s\n", ((const Case *)selection->cases->pdata[i])->name);
    if (selection->time_to_load)
        g_string_append(text, TIME_TO_LOAD "\n");
    if (selection->time_to_load_cold)
        g_string_append(text, TIME_TO_LOAD_COLD "\n");
    for (guint i = 0; i < selection->commands->len; i++) {
        const CommandCase *command = selection->commands->pdata[i];
        for (guint r = 0; r < command->row_names->len; r++)
            if (command_wants_row(command, command->row_names->pdata[r]))
                g_string_append_printf(text, "%s\n", (const char *)command->row_names->pdata[r]);
    }
    const char *idle = commands_find_idle_filter(selection->commands);
    if (idle && !text->len) {
        (void)fail(error, "--filter \"%s\" matches no name that is known without running a program", idle);
        return EXIT_TROUBLE;
    }
    return output_write(options->output, text->str, error) ? EXIT_FINE : EXIT_TROUBLE;
}
