#include "model/digest.h"

#include <string.h>

/* Each function below lists every field of its struct, by position, as counted or as left out. So the
 * compiler refuses this file once a struct has gained a field that nobody has decided about. */
#pragma GCC diagnostic error "-Wmissing-field-initializers"
#define EVERY_FIELD(Type, ...)                                                                               \
    (void)(Type) {                                                                                           \
        __VA_ARGS__                                                                                          \
    }
#define VALUE(field) (g_checksum_update(digest->sum, (const guchar *)&(field), sizeof(field)), (field))
#define THROUGH(add, field) ((field) ? add(digest, (field)) : add_text(digest, ""), (field))
#define EACH(add, field) (add_each(digest, (field), (add)), (field))
#define LEFT_OUT(field) (field)

typedef struct {
    GChecksum *sum;
    FillDigester *add_fill;
    const Buffer *filled; /* whose fill comes next */
} Digest;

static void add_text(Digest *digest, const char *text) {
    g_checksum_update(digest->sum, (const guchar *)text, (gssize)strlen(text) + 1);
}

static void add_bytes(Digest *digest, GBytes *bytes) {
    g_autofree char *sum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    add_text(digest, sum);
}

static void add_each(Digest *digest, const GPtrArray *items, void (*add)(Digest *, const void *)) {
    (void)VALUE(items->len);
    for (guint i = 0; i < items->len; i++)
        add(digest, items->pdata[i]);
}

static void add_contents(Digest *digest, Fill *fill) {
    digest->add_fill(digest->sum, fill, digest->filled);
}

static void add_position(Digest *digest, const Buffer *buffer) {
    (void)VALUE(buffer->position);
}

/* A program's own digest covers its sources or module, its headers and options. */
static void add_program(Digest *digest, const void *item) {
    const Program *it = item;
    EVERY_FIELD(Program, LEFT_OUT(it->name), LEFT_OUT(it->defines), LEFT_OUT(it->folder),
                LEFT_OUT(it->source), LEFT_OUT(it->il), LEFT_OUT(it->linked), LEFT_OUT(it->options),
                LEFT_OUT(it->text), THROUGH(add_text, it->digest), LEFT_OUT(it->headers),
                LEFT_OUT(it->files));
}

#define SIZES(field)                                                                                         \
    { VALUE((field)[0]), VALUE((field)[1]), VALUE((field)[2]) }

/* The names of a struct's fields take no time. */
static void add_layout(Digest *digest, const Layout *layout) {
    (void)VALUE(layout->signature);
}

static void add_buffer(Digest *digest, const void *item) {
    const Buffer *it = digest->filled = item;
    EVERY_FIELD(Buffer, LEFT_OUT(it->name), VALUE(it->position), VALUE(it->role), VALUE(it->storage),
                {VALUE(it->image.kind), VALUE(it->image.order), VALUE(it->image.is_normalized),
                 SIZES(it->image.sizes)},
                THROUGH(add_layout, it->layout), VALUE(it->count), THROUGH(add_contents, it->fill),
                LEFT_OUT(it->tolerance), LEFT_OUT(it->expect), LEFT_OUT(it->verify));
}

static void add_arguments(Digest *digest, const GArray *arguments) {
    (void)VALUE(arguments->len);
    for (guint i = 0; i < arguments->len; i++) {
        const Argument *it = &g_array_index(arguments, Argument, i);
        EVERY_FIELD(Argument, VALUE(it->kind), THROUGH(add_position, it->buffer),
                    {VALUE(it->number.is_integer), VALUE(it->number.integer), VALUE(it->number.real)},
                    VALUE(it->type), VALUE(it->local_size), THROUGH(add_bytes, it->bytes),
                    LEFT_OUT(it->layout), VALUE(it->is_slice),
                    {VALUE(it->slice.first), VALUE(it->slice.count)},
                    {VALUE(it->sampling.addressing), VALUE(it->sampling.is_linear),
                     VALUE(it->sampling.is_normalized)});
    }
}

/* The runtime is given the rounded range, and never sees the one that the suite asked for. */
static void add_launch(Digest *digest, const Launch *it) {
    EVERY_FIELD(Launch, {THROUGH(add_program, it->kernel.program), THROUGH(add_text, it->kernel.name)},
                VALUE(it->dimensions), {LEFT_OUT(it->range[0])}, SIZES(it->global), SIZES(it->workgroup),
                THROUGH(add_arguments, it->arguments), SIZES(it->offset));
}

static void add_step(Digest *digest, const void *item) {
    const Step *it = item;
    digest->filled = it->buffer;
    EVERY_FIELD(Step, LEFT_OUT(it->location), VALUE(it->timed), THROUGH(add_launch, it->launch),
                THROUGH(add_position, it->buffer), THROUGH(add_contents, it->fill));
}

char *plan_digest(const Plan *plan, FillDigester *add_fill) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    Digest *digest = &(Digest){sum, add_fill, NULL};
    EVERY_FIELD(Plan, LEFT_OUT(plan->name), LEFT_OUT(plan->location), LEFT_OUT(plan->is_benchmark),
                LEFT_OUT(plan->repeats), EACH(add_buffer, plan->buffers), EACH(add_step, plan->steps),
                EACH(add_program, plan->programs), LEFT_OUT(plan->expected_faults),
                LEFT_OUT(plan->known_faults), LEFT_OUT(plan->local_memory), LEFT_OUT(plan->extensions),
                LEFT_OUT(plan->bytes), LEFT_OUT(plan->flops));
    return g_strdup(g_checksum_get_string(sum));
}
