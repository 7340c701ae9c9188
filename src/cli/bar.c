#include "cli/bar.h"

#include <stdio.h>
#include <unistd.h>

#include "report/escape.h"
#include "support/clock.h"

enum { WIDTH = 30 };
/* Drawing wakes the terminal, which then competes with the kernels. */
static const double REDRAW_SECONDS = 0.2;

static gint64 drawn_ns;

static void draw(const char *stage, double fraction) {
    if (drawn_ns && clock_seconds_since(drawn_ns) < REDRAW_SECONDS)
        return;
    drawn_ns = clock_now_ns();
    fraction = CLAMP(fraction, 0, 1);
    g_autoptr(GString) bar = g_string_new(NULL);
    for (int i = 0; i < WIDTH; i++)
        g_string_append(bar, i < fraction * WIDTH ? "█" : "░");
    (void)fprintf(stderr, "\r%s %3.0f%% %s\033[K", bar->str, 100 * fraction, stage);
}

Progress bar_progress(void) {
    return (Progress){isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0 ? draw : NULL};
}

void bar_erase(void) {
    if (drawn_ns)
        (void)fputs("\r\033[K", stderr);
    drawn_ns = 0;
}

void bar_say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) line = g_string_new(NULL);
    escape_terminal(line, text);
    bar_erase();
    (void)fprintf(stderr, "%s\n", line->str);
}
