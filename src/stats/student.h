/* Student's t distribution. */
#pragma once

/* The probability of a value above `t`, with `df` degrees of freedom. */
double student_tail(double t, double df);

/* The t that the absolute value exceeds with probability `alpha`: 2.776 for 0.05 and 4 degrees of freedom. */
double student_critical(double alpha, double df);
