#include "protocol/excerpt.h"

/* An excerpt has at least so many work-items where the launch has, whatever the size of its groups. */
enum { LEAST_ITEMS = 512, LIKELY_GROUP = 256, SINGLE_ITEMS = 8 };
enum { RACE_BYTES = 20 << 20, WINDOWED_BYTES = 6 << 20, WINDOW_ALIGNMENT = 4096 };

/* Counts from 0 in the order x, y, z. */
static void split_number(size_t number, const size_t extents[3], size_t coordinates[3]) {
    for (guint d = 0; d < 3; d++) {
        coordinates[d] = number % extents[d];
        number /= extents[d];
    }
}

static size_t volume(const size_t extents[3]) {
    return extents[0] * extents[1] * extents[2];
}

static void choose(GArray *chosen, size_t number) {
    for (guint i = 0; i < chosen->len; i++)
        if (g_array_index(chosen, size_t, i) == number)
            return;
    g_array_append_val(chosen, number);
}

/* The last comes first, since masks fail there and a slow launch may be stopped early. The neighbours of a
 * group show where two write the same element. */
static GArray *choose_numbers(const size_t extents[3], size_t least, Scope scope) {
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(size_t));
    size_t last = volume(extents) - 1;
    if (scope != SCOPE_FRONT)
        choose(chosen, last);
    if (scope != SCOPE_BACK)
        choose(chosen, 0);
    for (size_t d = 0, stride = 1; d < 3; stride *= extents[d++])
        if (extents[d] > 1)
            choose(chosen, scope == SCOPE_BACK ? last - stride : stride);
    for (size_t i = 1; chosen->len < MIN(least, last + 1); i++) {
        if (scope != SCOPE_FRONT)
            choose(chosen, last - i);
        if (scope != SCOPE_BACK)
            choose(chosen, i);
    }
    return chosen;
}

/* Where the suite leaves the size of a group open, runtimes pick a large divisor of the range. */
static size_t likely_group(size_t range) {
    size_t size = LIKELY_GROUP;
    while (range % size)
        size--;
    return size;
}

Excerpt excerpt_of(const Launch *launch, Scope scope) {
    Excerpt excerpt = {.pieces = g_array_new(FALSE, FALSE, sizeof(Piece)), .is_whole = TRUE};
    size_t pieces[3];
    for (guint d = 0; d < 3; d++) {
        excerpt.group_size[d] = launch->workgroup[d] ? launch->workgroup[d]
                                : d                  ? 1
                                                     : likely_group(launch->global[0]);
        excerpt.piece_size[d] = scope == SCOPE_ITEMS ? 1 : excerpt.group_size[d];
        pieces[d] = launch->global[d] / excerpt.piece_size[d];
    }
    if (scope == SCOPE_ALL || volume(pieces) == 0)
        return excerpt;
    size_t least = scope == SCOPE_ITEMS ? SINGLE_ITEMS : LEAST_ITEMS / volume(excerpt.piece_size);
    g_autoptr(GArray) numbers = choose_numbers(pieces, least, scope);
    for (guint i = 0; i < numbers->len; i++) {
        size_t place[3];
        split_number(g_array_index(numbers, size_t, i), pieces, place);
        Piece piece;
        for (guint d = 0; d < 3; d++) {
            piece.group[d] = place[d] * excerpt.piece_size[d] / excerpt.group_size[d];
            piece.first_local_id[d] = place[d] * excerpt.piece_size[d] % excerpt.group_size[d];
        }
        g_array_append_val(excerpt.pieces, piece);
    }
    excerpt.is_whole = numbers->len == volume(pieces);
    return excerpt;
}

void excerpt_clear(Excerpt *excerpt) {
    g_clear_pointer(&excerpt->pieces, g_array_unref);
}

void excerpt_global_id(const Excerpt *excerpt, const size_t group[3], const size_t local[3], size_t id[3]) {
    Piece piece = group[0] < excerpt->pieces->len ? g_array_index(excerpt->pieces, Piece, group[0])
                                                  : (Piece){.group = {group[0], group[1], group[2]}};
    for (guint d = 0; d < 3; d++)
        id[d] = piece.group[d] * excerpt->group_size[d] + piece.first_local_id[d] + local[d];
}

static size_t bytes_up_to(const Plan *plan, size_t each) {
    size_t total = 0;
    for (guint i = 0; i < plan->buffers->len; i++)
        total += MIN(buffer_size(plan->buffers->pdata[i]), each);
    return total;
}

gboolean plan_needs_windows(const Plan *plan) {
    return bytes_up_to(plan, G_MAXSIZE) > RACE_BYTES;
}

Window window_of(const Plan *plan, const Buffer *buffer, Scope scope) {
    size_t size = buffer_size(buffer);
    size_t limit = WINDOWED_BYTES;
    while (limit > WINDOW_ALIGNMENT && bytes_up_to(plan, limit) > WINDOWED_BYTES)
        limit /= 2;
    if (size <= limit || (scope != SCOPE_FRONT && scope != SCOPE_BACK))
        return (Window){0, size};
    if (buffer->storage == STORAGE_IMAGE) {
        size_t row = size / buffer->image.sizes[IMAGE_KINDS[buffer->image.kind].dimensions - 1];
        return (Window){0, MAX(limit / row, 1) * row};
    }
    size_t start = scope == SCOPE_BACK ? (size - limit) / WINDOW_ALIGNMENT * WINDOW_ALIGNMENT : 0;
    return (Window){start, scope == SCOPE_BACK ? size - start : limit};
}
