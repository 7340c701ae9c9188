#include "model/verdict.h"

#include <stddef.h>

const char *const VERDICT_NAMES[] = {"measured", "faster", "slower",  "same",     "unsure", "added",
                                     "removed",  "failed", "skipped", "unpaired", NULL};

const char *const CLAUSE_NAMES[] = {"unknown",
                                    "obstacle",
                                    "no-base",
                                    "few-long-blocks",
                                    "means-changed",
                                    "means-suspect",
                                    "means-disagree",
                                    "changed",
                                    "means-lean",
                                    "within-threshold",
                                    "probably-changed",
                                    "wide-interval",
                                    "unconfirmed",
                                    "glaring",
                                    "coarse-timer",
                                    "too-small",
                                    "other-work",
                                    "no-timestamps",
                                    NULL};
