#include "stats/summary.h"

#include <math.h>
#include <stdlib.h>

static int compare_numbers(const void *a, const void *b) {
    double x = *(const double *)a;
    double y = *(const double *)b;
    return (x > y) - (x < y);
}

size_t sort_numbers(double *values, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            values[kept++] = values[i];
    if (kept)
        qsort(values, kept, sizeof *values, compare_numbers);
    return kept;
}

double quantile(const double *sorted, size_t count, double p) {
    if (count == 0)
        return NAN;
    double position = p * (double)(count - 1);
    size_t below = (size_t)position;
    if (below + 1 >= count)
        return sorted[count - 1];
    return sorted[below] + (position - (double)below) * (sorted[below + 1] - sorted[below]);
}

double select_median(double *values, size_t count) {
    ptrdiff_t middle = (ptrdiff_t)count / 2;
    for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1; low < high;) {
        double pivot = values[middle];
        ptrdiff_t up = low;
        ptrdiff_t down = high;
        while (up <= down) {
            while (values[up] < pivot)
                up++;
            while (values[down] > pivot)
                down--;
            if (up > down)
                break;
            double swapped = values[up];
            values[up++] = values[down];
            values[down--] = swapped;
        }
        if (down < middle)
            low = up;
        if (up > middle)
            high = down;
    }
    return values[middle];
}

Spread spread_of(const double *sorted, size_t count) {
    return (Spread){quantile(sorted, count, 0.5),
                    quantile(sorted, count, 0.75) - quantile(sorted, count, 0.25)};
}
