#include "catalog/same_work.h"

#include "git/log.h"
#include "model/digest.h"
#include "suite/contents.h"

static void add_recipe(GChecksum *checksum, Fill *fill, G_GNUC_UNUSED const Buffer *buffer) {
    const char *recipe = fill_recipe(fill);
    g_checksum_update(checksum, (const guchar *)(recipe ? recipe : "a function"), -1);
}

/* A function that fails is like no other. */
static void add_contents(GChecksum *checksum, Fill *fill, const Buffer *buffer) {
    const void *contents = fill_recipe(fill) ? NULL : fill_contents(fill, NULL);
    if (contents)
        g_checksum_update(checksum, contents, (gssize)buffer_size(buffer));
    else if (!fill_recipe(fill))
        g_checksum_update(checksum, (const guchar *)&fill, sizeof(Fill *));
}

static gboolean same_digest(const Plan *base, const Plan *head, FillDigester *add_fill) {
    g_autofree char *before = plan_digest(base, add_fill);
    g_autofree char *after = plan_digest(head, add_fill);
    return g_str_equal(before, after);
}

gboolean same_work(const Plan *base, const Plan *head, gboolean same_suite) {
    return base && head && same_digest(base, head, add_recipe) &&
           (same_suite || same_digest(base, head, add_contents));
}

static gboolean same_programs(const Plan *base, const Plan *head) {
    gboolean same = base->programs->len == head->programs->len;
    for (guint i = 0; same && i < base->programs->len; i++)
        same = g_str_equal(((const Program *)base->programs->pdata[i])->digest,
                           ((const Program *)head->programs->pdata[i])->digest);
    return same;
}

gboolean catalog_has_one_suite(const Catalog *catalog) {
    if (!catalog->suites[SIDE_BASE])
        return FALSE;
    g_autofree char *base = suite_digest(catalog->suites[SIDE_BASE]);
    g_autofree char *head = suite_digest(catalog->suites[SIDE_HEAD]);
    return g_str_equal(base, head);
}

/* The other catalog's version of the unit, where both can run. */
static const Version *counterpart(const Catalog *other, const Unit *unit) {
    const Unit *found = g_hash_table_lookup(other->by_name, unit->name);
    const Version *own = &unit->versions[SIDE_HEAD];
    const Version *its = found && found->kind == unit->kind ? &found->versions[SIDE_HEAD] : NULL;
    return its && its->is_timed == own->is_timed && !its->problem && !own->problem ? its : NULL;
}

/* Only the benchmarks that both have are loaded. A cold load launches them too. */
static gboolean load_alike(const Catalog *base, const Catalog *head, gboolean cold, gboolean same_suite) {
    g_autoptr(GPtrArray) benchmarks = catalog_common_benchmarks(head);
    for (guint i = 0; i < benchmarks->len; i++) {
        const Version *before = counterpart(base, benchmarks->pdata[i]);
        const Plan *plan = ((const Unit *)benchmarks->pdata[i])->versions[SIDE_HEAD].plan;
        if (before && !(cold ? same_work(before->plan, plan, same_suite) : same_programs(before->plan, plan)))
            return FALSE;
    }
    return TRUE;
}

gboolean catalogs_time_alike(const Catalog *base, const Catalog *head, const char *name,
                             gboolean same_suite) {
    const Unit *unit = base && head ? g_hash_table_lookup(head->by_name, name) : NULL;
    const Version *before = unit ? counterpart(base, unit) : NULL;
    if (!before)
        return FALSE;
    if (unit->kind == UNIT_KERNEL)
        return same_work(before->plan, unit->versions[SIDE_HEAD].plan, same_suite);
    if (unit->kind == UNIT_LOAD)
        return load_alike(base, head, g_str_equal(name, TIME_TO_LOAD_COLD), same_suite);
    /* A program may be made from any file. */
    g_autoptr(GArray) touches = log_touches(base->request->sides[SIDE_HEAD].tree->commit,
                                            head->request->sides[SIDE_HEAD].tree->commit, NULL);
    return touches && touches->len == 0;
}

gboolean catalogs_have_same_benchmarks(const Catalog *base, const Catalog *head) {
    g_autoptr(GPtrArray) before = catalog_common_benchmarks(base);
    g_autoptr(GPtrArray) after = catalog_common_benchmarks(head);
    gboolean same = before->len == after->len;
    for (guint i = 0; same && i < after->len; i++)
        same = counterpart(base, after->pdata[i]) != NULL;
    return same;
}
