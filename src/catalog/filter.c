#include "catalog/filter.h"

#include <string.h>

#include "support/random.h"

typedef struct {
    const char *text;
    gboolean is_whole_name, has_matched, is_guess;
} Term;

struct Filter {
    guint count;
    Term terms[];
};

Filter *filter_new(const char *const *texts) {
    texts = texts ? texts : (const char *const[]){"", NULL};
    guint count = g_strv_length((char **)texts);
    Filter *filter = g_malloc0(sizeof *filter + count * sizeof(Term));
    for (; filter->count < count; filter->count++)
        filter->terms[filter->count].text = texts[filter->count];
    return filter;
}

void filter_free(Filter *filter) {
    g_free(filter);
}

void filter_learn(Filter *filter, const char *row) {
    for (Term *term = filter->terms; term < filter->terms + filter->count; term++) {
        term->is_whole_name |= g_str_equal(row, term->text);
        term->has_matched |= strstr(row, term->text) != NULL;
    }
}

void filter_guess(Filter *filter) {
    for (guint i = 0; i < filter->count; i++)
        filter->terms[i].is_guess = !filter->terms[i].has_matched;
}

const char *filter_find_idle(const Filter *filter) {
    for (guint i = 0; i < filter->count; i++)
        if (!filter->terms[i].has_matched)
            return filter->terms[i].text;
    return NULL;
}

static gboolean matches(const Term *term, const char *row) {
    return term->is_whole_name ? g_str_equal(row, term->text) : strstr(row, term->text) != NULL;
}

/* A program's kernels have no rows until it has run, and it is run only for a text that points at it. */
static gboolean reaches(const Term *term, const Unit *unit) {
    if (unit->kind != UNIT_PROGRAM)
        return matches(term, unit->name);
    gboolean is_below = g_str_has_prefix(term->text, unit->name) && term->text[strlen(unit->name)] == '/';
    if (term->is_whole_name)
        return unit_has_row(unit, term->text);
    return is_below || term->is_guess || matches(term, unit->rows->pdata[1]);
}

gboolean filter_takes_row(const Filter *filter, const Unit *unit, const char *row) {
    for (guint i = 0; i < filter->count; i++)
        if (matches(&filter->terms[i], row) && (!unit || reaches(&filter->terms[i], unit)))
            return TRUE;
    return FALSE;
}

gboolean filter_takes_unit(const Filter *filter, const Unit *unit) {
    for (guint i = 0; i < filter->count; i++)
        if (reaches(&filter->terms[i], unit))
            return TRUE;
    return FALSE;
}

gboolean shard_takes_position(Shard shard, guint64 position) {
    return position % MAX(shard.count, 1) == shard.index;
}

gboolean shard_takes_name(Shard shard, const char *name) {
    return shard_takes_position(shard, random_seed_for(0, name));
}
