/* Runs with chosen figures, for tests of what is shown. The caller owns each run, and a run its items. */
#pragma once

#include "model/run.h"

#define SAMPLE_BASE_COMMIT "1111111111111111111111111111111111111111"
#define SAMPLE_HEAD_COMMIT "c54509b222222222222222222222222222222222"

/* Text that means something in Markdown, HTML, CSV, gnuplot, a shell, a terminal and a workflow's log. */
#define AWKWARD_TEXT                                                                                         \
    "=a|b `touch ran` @name </details><script>document.title='ran'</script> \"q\" \\' *x* #1\n"              \
    "::error::x\033[31m\xff\\"

/* A run with provenance and no rows. */
Run *sample_run(RunKind kind);

/* A row of five rounds around those device times; wall times are 10 µs longer. NAN leaves a side untimed. Its
 * interquartile ranges are a tenth of the medians, and its interval is the ratio ± 0.004. */
Row *sample_row(Run *run, const char *name, double base_ns, double head_ns, Verdict verdict);

/* A check with that status; a failed one has an out-of-bounds fault in y. */
Check *sample_check(Run *run, const char *name, Side side, CheckStatus status);

/* A comparison of that many rows, kernel0/Float32/64 and so on, in which the last row is slower. */
Run *sample_comparison(guint rows);

/* A comparison with AWKWARD_TEXT in every text. */
Run *sample_awkward(void);
