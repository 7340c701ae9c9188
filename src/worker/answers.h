/* Answers clgauge's questions. */
#pragma once

#include "worker/session.h"

gboolean answer_question(Session *session, const Question *question, Answer *answer, GError **error);
