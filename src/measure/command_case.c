#include "measure/command_case.h"

#include <string.h>

CommandCase *command_case_new(const char *name) {
    CommandCase *command = g_new0(CommandCase, 1);
    command->name = g_strdup(name);
    command->load_name = g_strconcat(name, COMMAND_LOAD_SUFFIX, NULL);
    command->filters = g_ptr_array_new();
    command->guesses = g_ptr_array_new();
    command->row_names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(command->row_names, g_strdup(command->name));
    g_ptr_array_add(command->row_names, g_strdup(command->load_name));
    return command;
}

void command_case_free(gpointer command) {
    CommandCase *own = command;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        g_clear_pointer(&own->lines[side], command_line_free);
        g_clear_pointer(&own->checks[side], check_free);
    }
    g_ptr_array_unref(own->filters);
    g_ptr_array_unref(own->guesses);
    g_ptr_array_unref(own->row_names);
    g_free(own->load_name);
    g_free(own->name);
    g_free(own);
}

gboolean command_has_row(const CommandCase *command, const char *row) {
    return g_ptr_array_find_with_equal_func(command->row_names, row, g_str_equal, NULL);
}

static gboolean has_row_with(const CommandCase *command, const char *filter) {
    for (guint i = 0; i < command->row_names->len; i++)
        if (strstr(command->row_names->pdata[i], filter))
            return TRUE;
    return FALSE;
}

static void take_guess(CommandCase *command, const char *filter) {
    g_ptr_array_add(command->filters, (gpointer)filter);
    g_ptr_array_add(command->guesses, (gpointer)filter);
}

gboolean commands_take_filter(const GPtrArray *commands, const char *filter, gboolean exactly) {
    gboolean any = FALSE;
    for (guint i = 0; i < commands->len; i++) {
        CommandCase *command = commands->pdata[i];
        if (exactly ? command_has_row(command, filter) : has_row_with(command, filter))
            g_ptr_array_add(command->filters, (gpointer)filter);
        else if (!exactly && g_str_has_prefix(filter, command->name) && filter[strlen(command->name)] == '/')
            take_guess(command, filter);
        else
            continue;
        any = TRUE;
    }
    return any;
}

gboolean commands_take_guess(const GPtrArray *commands, const char *filter) {
    for (guint i = 0; i < commands->len; i++)
        take_guess(commands->pdata[i], filter);
    return commands->len > 0;
}

gboolean command_wants_row(const CommandCase *command, const char *row) {
    for (guint i = 0; i < command->filters->len; i++) {
        const char *filter = command->filters->pdata[i];
        if (command_has_row(command, filter) ? g_str_equal(row, filter) : strstr(row, filter) != NULL)
            return TRUE;
    }
    return FALSE;
}

static gboolean may_match(const CommandCase *command, const char *filter) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (command->checks[side] && command->checks[side]->status != STATUS_PASSED)
            return TRUE;
    return has_row_with(command, filter);
}

static gboolean any_may_match(const GPtrArray *commands, const char *filter) {
    for (guint i = 0; i < commands->len; i++)
        if (may_match(commands->pdata[i], filter))
            return TRUE;
    return FALSE;
}

const char *commands_find_idle_filter(const GPtrArray *commands) {
    for (guint i = 0; i < commands->len; i++) {
        const GPtrArray *guesses = ((const CommandCase *)commands->pdata[i])->guesses;
        for (guint g = 0; g < guesses->len; g++)
            if (!any_may_match(commands, guesses->pdata[g]))
                return guesses->pdata[g];
    }
    return NULL;
}
