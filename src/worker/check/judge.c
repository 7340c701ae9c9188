#include "worker/check/judge.h"

#include <math.h>
#include <string.h>

static double drift_of(const Claim *claim) {
    return values_drift(claim->buffer, claim->found, claim->expected, claim->wanted);
}

Judgement judge_claim(const Claim *claim) {
    const Buffer *buffer = claim->buffer;
    Mismatch wrong = values_compare(buffer, claim->found, claim->expected, claim->wanted, claim->tolerance);
    Judgement judgement = {.deviation = {buffer, wrong, claim->found, claim->expected, NULL}};
    if (!wrong.count || !layout_has_floats(buffer->layout) || !tolerance_is_default(claim->tolerance) ||
        !rounding_is_thinkable(buffer, drift_of(claim)))
        return judgement;
    /* The tolerance follows the typical value, so it is taken over all wanted elements before any is excused.
     */
    g_autofree guint8 *open =
        values_find_wrong(buffer, claim->found, claim->expected, claim->wanted, claim->tolerance);
    judgement.may_be_drift = TRUE;
    for (Side side = 0; side < SIDE_COUNT && !judgement.is_drift; side++) {
        const Rounder *rounder = &claim->rounders[side];
        if (!rounder->rounding || !rounding_is_measurable(rounder->rounding))
            continue;
        judgement.may_be_drift = FALSE;
        rounding_excuse(rounder->rounding, rounder->buffer, claim->found, claim->expected, open);
        judgement.is_drift = !memchr(open, 1, buffer->count);
    }
    if (judgement.is_drift)
        judgement.deviation.mismatch = (Mismatch){0};
    return judgement;
}

void judge_note_drift(const Claim *claim, Check *check) {
    double drift = layout_has_floats(claim->buffer->layout) ? drift_of(claim) : 0;
    if (drift > 0 && isfinite(drift))
        check_note(check, with_number(with_text(reason_new(REASON_DRIFT), "buffer", claim->buffer->name),
                                      "size", two_digits_up(drift)));
}
