#include "measure/command_choice.h"

static void declare_program(Selection *selection, const Request *request) {
    g_autofree char *name = g_filename_display_basename(request->program[0]);
    CommandCase *command = command_case_new(name);
    g_ptr_array_add(selection->commands, command);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (!request->sides[side].tree)
            continue;
        command->lines[side] = g_new(CommandLine, 1);
        *command->lines[side] = (CommandLine){g_strdup(request->build), g_strdupv((char **)request->program)};
    }
}

void commands_declare(Selection *selection, const Request *request) {
    if (request->program)
        declare_program(selection, request);
    for (Side side = SIDE_COUNT; side-- > 0 && selection->suites[side];) {
        const GPtrArray *declared = suite_commands(selection->suites[side]);
        for (guint i = 0; i < declared->len; i++) {
            const char *name = ((const SuiteCase *)declared->pdata[i])->name;
            /* A name that has changed from one kind of case to the other goes by the head. */
            if (side == SIDE_HEAD || !suite_has_name(selection->suites[SIDE_HEAD], name))
                g_ptr_array_add(selection->commands, command_case_new(name));
        }
    }
}

static gboolean read_lines(const Selection *selection, CommandCase *command, GError **error) {
    for (Side side = SIDE_COUNT; side-- > 0 && selection->suites[side];) {
        Suite *suite = selection->suites[side];
        if (suite_has_name(suite, command->name) && !suite_find(suite, command->name) &&
            !(command->lines[side] = suite_command_line(suite, command->name, error)))
            return FALSE;
    }
    return TRUE;
}

gboolean commands_choose(Selection *selection, const Request *request, GError **error) {
    for (guint i = 0; i < selection->commands->len;) {
        CommandCase *command = selection->commands->pdata[i];
        if (!command->filters->len || selection->table_rows++ % MAX(request->shards, 1) != request->shard)
            g_ptr_array_remove_index(selection->commands, i);
        else if (read_lines(selection, command, error))
            i++;
        else
            return FALSE;
    }
    return TRUE;
}
