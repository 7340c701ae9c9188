/* The log that image_wrappers.cl keeps of a case's wrong accesses to images.
 *
 * A wrapper can be called from any function, so no argument can bring the log to it. The log's address is
 * therefore compiled in. It lies in host memory on a CPU device, and in shared virtual memory on others. */
#pragma once

#include "worker/opencl/resource.h"

/* Which of the functions that end in f or h, i and ui suit an image. */
typedef enum { CLASS_FLOAT, CLASS_SIGNED, CLASS_UNSIGNED } ChannelClass;

/* An access outside an image or, where the classes differ, by the wrong function. A wrapper knows an image
 * only by its kind, size and class. */
typedef struct {
    gint32 at[3], sizes[3];
    gint32 line; /* negative in a header; 0 where it is unknown */
    guint8 kind, is_write, taken_class, held_class;
} ImageAccess;

typedef struct ImageLog ImageLog;

/* NULL where the device has no memory with a known address. The caller owns the log. */
ImageLog *image_log_new(Device *device);
void image_log_free(ImageLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ImageLog, image_log_free)

/* The wrappers, to be put before a program's source, and the memory that they use. Both belong to the log. */
const char *image_log_prelude(const ImageLog *log);
const Resource *image_log_memory(const ImageLog *log);

/* Empties the log, and returns what it held: ImageAccess, sorted by image_access_compare(), which the caller
 * owns. `*is_complete` is FALSE where there were more than it holds. */
GArray *image_log_take(ImageLog *log, gboolean *is_complete, GError **error);
/* By z, y and x, and then by all else. */
int image_access_compare(const void *a, const void *b);
