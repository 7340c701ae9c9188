/* A temporary folder in which a test writes files and runs the real clgauge and git. Any failure aborts. */
#pragma once

#include "support/json.h"
#include "support/scratch.h"

typedef struct {
    Scratch *scratch;
    char *root;         /* commands run here */
    char **environment; /* and with this, which holds no user's git settings and nothing of a CI's */
    /* Of the last command: */
    int status; /* the exit status, or 128 + the signal */
    char *out, *err;
    json_t *json; /* `out` parsed, or NULL */
} Sandbox;

Sandbox *sandbox_new(void);
void sandbox_free(Sandbox *box);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sandbox, sandbox_free)

/* Paths are relative to the root. Writing makes the folders on the way. The caller frees what is returned. */
char *sandbox_path(const Sandbox *box, const char *path);
void sandbox_write(Sandbox *box, const char *path, const char *contents);
char *sandbox_read(const Sandbox *box, const char *path);
void sandbox_setenv(Sandbox *box, const char *name, const char *value);

/* Runs a shell line and returns its status. The built clgauge is on its PATH; $SOURCE_DIR is the project. */
int sandbox_run(Sandbox *box, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same, asserting the status; a failure shows the command's output. */
#define sandbox_expect(box, expected, ...)                                                                   \
    sandbox_assert_status((box), sandbox_run((box), __VA_ARGS__), (expected), G_STRLOC)
void sandbox_assert_status(const Sandbox *box, int status, int expected, const char *location);

/* Commits everything, first making a repository with the branch `main` where there is none. */
void sandbox_commit(Sandbox *box, const char *message);

/* The entry of that name in the last output's "rows", or (for a side, or NULL for any) its "checks". */
const json_t *sandbox_row(const Sandbox *box, const char *name);
const json_t *sandbox_check(const Sandbox *box, const char *name, const char *side);

#define assert_contains(text, part) assert_containment((text), (part), TRUE, G_STRLOC)
#define assert_lacks(text, part) assert_containment((text), (part), FALSE, G_STRLOC)
void assert_containment(const char *text, const char *part, gboolean expected, const char *location);
