#include <signal.h>
#include <stdio.h>

#include "cli/output.h"
#include "cli/parse.h"
#include "support/group.h"
#include "support/scratch.h"

static ExitStatus print(const char *text, GError **error) {
    return output_write(NULL, text, error) ? EXIT_FINE : EXIT_TROUBLE;
}

static ExitStatus dispatch(char **words, GError **error) {
    g_autofree char *overview = parse_overview();
    if (!words[0])
        return fail_exit(error, "no command given.\n\n%s", g_strchomp(overview));
    if (g_str_equal(words[0], "--version"))
        return print("clgauge " CLGAUGE_VERSION "\n", error);
    gboolean wants_help = g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, words[0]);
    if (wants_help && !words[1])
        return print(overview, error);
    const Command *command = parse_command(words[wants_help], error);
    g_auto(Options) options;
    options_init(&options);
    g_autofree char *help = NULL;
    if (!command ||
        !parse_options(command, wants_help ? (char *[]){"--help", NULL} : words + 1, &options, &help, error))
        return EXIT_TROUBLE;
    return help ? print(help, error) : command->run(&options, error);
}

/* Workers end with their parent, and a run that was being stored is rolled back by the next reader. */
static void on_interrupt(int number) {
    /* A build would go on writing in the folder that is being removed. */
    group_stop();
    scratch_remove_all();
    (void)raise(number);
}

static void handle_interrupts(void) {
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++) {
        struct sigaction inherited;
        /* One that is ignored, as under nohup, stays so. */
        if (sigaction(SIGNALS[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(SIGNALS[i],
                      &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = (int)SA_RESETHAND}, NULL);
    }
}

int main(int argc, char **argv) {
    /* Writing to a closed pipe, or past a limit on file size, is then an error like any other. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    handle_interrupts();
    g_autoptr(GError) error = NULL;
    ExitStatus status = dispatch(argv + (argc > 0), &error);
    if (error)
        (void)fprintf(stderr, "clgauge: %s\n", error->message);
    return (int)status;
}
