/* Commits in a sandbox, and what `history --format json` said of them last. */
#pragma once

#include "support/project.h"

/* Kernel rows only, and a threshold that the noise of a busy machine stays under. */
#define QUICKLY " --filter spin --threshold 40 --format json"
#define ONE_ROW " --filter spin/1000 --threshold 40 --format json"

/* Commits everything with that subject, and tags the commit with it. */
void commit_tagged(Sandbox *box, const char *tag);
/* The same after setting the kernel's work, and after editing a file that no row reads. */
void commit_work(Sandbox *box, const char *tag, int work);
void commit_notes(Sandbox *box, const char *tag);

/* The entry of "series" with that name, or NULL; and one of its points. */
const json_t *tracked_series(const Sandbox *box, const char *name);
const json_t *tracked_point(const Sandbox *box, const char *name, size_t position);
double tracked_index(const Sandbox *box, const char *name, size_t position);

/* A word for each point: "=" where it was not measured and has a time, "." where it was measured and is no
 * step, else the verdict. */
#define assert_points(box, name, expected) assert_series((box), (name), FALSE, (expected))
/* A word for each event: KIND@SUBJECT. */
#define assert_events(box, name, expected) assert_series((box), (name), TRUE, (expected))
void assert_series(const Sandbox *box, const char *name, gboolean events, const char *expected);

/* The one number that a query of the default database gives. It runs a command. */
gint64 stored_number(Sandbox *box, const char *sql);
