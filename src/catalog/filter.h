/* What --filter and --shard choose. A filter's text takes the row of that name or, where there is none, the
 * rows whose names contain it. */
#pragma once

#include "catalog/unit.h"

typedef struct Filter Filter;

/* `texts` are borrowed, and NULL takes everything. The caller owns the filter. */
Filter *filter_new(const char *const *texts);
void filter_free(Filter *filter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Filter, filter_free)

/* Tells the filter of a row that exists. It must know them all before it is asked. */
void filter_learn(Filter *filter, const char *row);
/* Lets each text that has matched nothing so far choose every program, since it may name a kernel of one. */
void filter_guess(Filter *filter);
/* A text that matches no row that the filter has learnt of; else NULL. */
const char *filter_find_idle(const Filter *filter);

/* `unit` is the row's, or NULL where that is unknown. */
gboolean filter_takes_row(const Filter *filter, const Unit *unit, const char *row);
/* Whether it takes, or may come to take, any of the unit's rows. */
gboolean filter_takes_unit(const Filter *filter, const Unit *unit);

/* The `index`-th of `count` parts of a table, from 0; both are 0 for the whole. */
typedef struct {
    guint index, count;
} Shard;

/* A comparison deals by position, so that the shards are even. A history deals by name, so that a row stays
 * in its shard while others come and go. */
gboolean shard_takes_position(Shard shard, guint64 position);
gboolean shard_takes_name(Shard shard, const char *name);
