/* An OpenCL C program as a suite names it: its source, its build options and what it includes. */
#pragma once

#include <glib.h>

typedef struct {
    char *name;    /* for people: the file relative to the side's root, or the suite's file:line */
    char *defines; /* for people: "T=float WORKGROUP=1024", sorted; may be empty */
    char *folder;  /* absolute. The build runs here, because PoCL searches the working directory before -I */
    char *source;  /* valid UTF-8 with no byte-order mark */
    /* The sorted defines, the suite's options, `-I .`, and -cl-std=CL1.2 unless the suite chose one. They
     * hold no path of the side's own, so that compiler caches hit across checkouts. An -I folder with a
     * space is named through /proc/self/fd, so they serve only this process, while the suite lasts. */
    char *options;
    char *text;          /* the source and every file that it may include, without comments: for searching */
    char *digest;        /* hex SHA-256 of the source, those files and the options; equal across checkouts */
    GHashTable *headers; /* from the path of each of those files to its digest; may be NULL */
} Program;

/* Fails if one of the headers is no longer what the digest says. A compiler reads them for itself. */
gboolean program_is_current(const Program *program, GError **error);

/* Whether `text` has an identifier that starts with `prefix`, or a define or option names one. */
gboolean program_mentions(const Program *program, const char *prefix);
