#include "stats/student.h"

#include <math.h>

/* The continued fraction of the incomplete beta function (DLMF 8.17.22), by Lentz's method. */
static double beta_fraction(double a, double b, double x) {
    const double tiny = 1e-300;
    double value = 1;
    double above = 1;
    double below = 0;
    for (int term = 1; term < 2000; term++) {
        double m = floor(term / 2.0);
        double numerator = term % 2 ? -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
                                    : m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
        below = 1 + numerator * below;
        above = 1 + numerator / above;
        below = 1 / (fabs(below) < tiny ? tiny : below);
        above = fabs(above) < tiny ? tiny : above;
        value *= above * below;
        if (fabs(above * below - 1) < 1e-15)
            break;
    }
    return 1 / value;
}

/* The regularised incomplete beta function. `rest` is 1 - x, given apart so that it keeps its digits. */
static double incomplete_beta(double a, double b, double x, double rest) {
    double front = exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log(rest));
    return x < (a + 1) / (a + b + 2) ? front * beta_fraction(a, b, x) / a
                                     : 1 - front * beta_fraction(b, a, rest) / b;
}

double student_tail(double t, double df) {
    if (isinf(t))
        return t < 0;
    double half = incomplete_beta(df / 2, 0.5, df / (df + t * t), t * t / (df + t * t)) / 2;
    return t < 0 ? 1 - half : half;
}

double student_critical(double alpha, double df) {
    double low = 1e-6;
    double high = 1e15;
    while (high / low > 1 + 1e-10) {
        double middle = sqrt(low * high);
        if (2 * student_tail(middle, df) > alpha)
            low = middle;
        else
            high = middle;
    }
    return high;
}
