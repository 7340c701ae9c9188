#include "report/cell.h"

#include <math.h>

typedef struct {
    const char *name;
    double size_ns;
} Unit;

static Unit unit_for(double time_ns) {
    static const Unit UNITS[] = {{"ns", 1}, {"µs", 1e3}, {"ms", 1e6}, {"s", 1e9}};
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(UNITS) && time_ns >= 999.5 * UNITS[i].size_ns)
        i++;
    return UNITS[i];
}

/* How many decimals show that many significant digits, once the value is rounded. */
static int decimals_for(double value, int digits) {
    int decimals = 0;
    while (value > 0 && decimals < 4 && value * pow(10, decimals + 1) < pow(10, digits) - 0.5)
        decimals++;
    return decimals;
}

char *cell_duration(double time_ns) {
    if (!isfinite(time_ns))
        return g_strdup("");
    Unit unit = unit_for(time_ns);
    double value = time_ns / unit.size_ns;
    return g_strdup_printf("%.*f %s", decimals_for(value, 3), value, unit.name);
}

char *cell_spread(Spread spread) {
    if (!isfinite(spread.median_ns) || !isfinite(spread.iqr_ns))
        return cell_duration(spread.median_ns);
    Unit unit = unit_for(spread.median_ns);
    double median = spread.median_ns / unit.size_ns;
    double iqr = spread.iqr_ns / unit.size_ns;
    return g_strdup_printf("%.*f ± %.*f %s", decimals_for(median, 3), median, decimals_for(iqr, 2), iqr,
                           unit.name);
}

char *cell_ratio(double ratio, double low, double high) {
    if (!isfinite(ratio))
        return g_strdup("");
    int decimals = ratio < 0.1 ? 4 : MIN(3, decimals_for(ratio, 4));
    if (!isfinite(high - low) || high <= low)
        return g_strdup_printf("%.*f", decimals, ratio);
    /* "± 0.000" would claim that there is no error, so a narrow interval gets a digit more, and is rounded
     * up. */
    double margin = (high - low) / 2;
    decimals += margin < 0.5 * pow(10, -decimals);
    return g_strdup_printf("%.*f ± %.*f", decimals, ratio, decimals, fmax(margin, pow(10, -decimals)));
}

char *cell_change(Verdict verdict, double ratio) {
    const char *name = VERDICT_NAMES[verdict];
    if ((verdict != VERDICT_SLOWER && verdict != VERDICT_FASTER) || !(ratio > 0))
        return g_strdup(name);
    double factor = MAX(ratio, 1 / ratio);
    if (factor >= 1.995)
        return g_strdup_printf("%.*f× %s", decimals_for(factor, 2), factor, name);
    double percent = 100 * fabs(1 / ratio - 1);
    return g_strdup_printf("%.*f%% %s", decimals_for(percent, 2), percent, name);
}

double rate_of(double work, double time_ns) {
    return work > 0 && time_ns > 0 ? work / time_ns : NAN;
}

char *cell_rate(double work, double time_ns) {
    double rate = rate_of(work, time_ns);
    return isfinite(rate) ? g_strdup_printf("%.*f", decimals_for(rate, 3), rate) : g_strdup("");
}

void append_item(GString *list, const char *separator, const char *format, ...) {
    if (list->len)
        g_string_append(list, separator);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(list, format, arguments);
    va_end(arguments);
}
