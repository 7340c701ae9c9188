#include "suite/reach.h"

#include <string.h>

#include "suite/definitions.h"

/* A bare prefix is the start of a pasted name. Whole names, since atom_count is as likely a variable. */
static const char *const FEATURE_WORDS[] = {
    [FEATURE_VARYING] =
        "^(atomic$|atom(ic)?_$|atom(ic)?_(add|sub|xchg|inc|dec|cmpxchg|min|max|and|or|xor)$"
        "|atomic_(fetch|load|store|exchange|compare_exchange|flag_)|__(c11_|opencl_)?atomic|__sync_"
        "|(intel_|get_(max_|num_|enqueued_num_)?)?sub_group"
        "|work_group_($|all$|any$|broadcast|reduce|scan)|(__)?asm(__)?$|__builtin_(amdgcn|readcycle)|__nvvm_"
        ")",
    [FEATURE_ARRAY] = "^((__)?local|\\[\\])$",
    [FEATURE_FENCE] =
        "^((read_|write_)?mem_fence|atomic_work_item_fence|memory_order_(acq|release|seq).*"
        "|atomic_(load|store|exchange|fetch_[a-z]+|compare_exchange_[a-z]+|flag_test_and_set))$",
};

static const char RENAMING[] = "(\\b(define|defined|undef|ifdef|ifndef)[ \\t(]+|-[DU] *)"
                               "get_((global|local|group)(_linear)?_id|(global|local)_size|num_groups)\\b";

enum { RENAMES_IDS = G_N_ELEMENTS(FEATURE_WORDS), LONGEST_NAME = 200, MOST_TRIALS = 1000000 };

/* What one kernel reaches. */
typedef struct {
    const Definitions *definitions;
    GHashTable *entered; /* Definition */
    GHashTable *words, *calls;
    GPtrArray *pending; /* words that are yet to be followed */
} Reach;

/* Whether `name` can be pasted together from the pieces. */
static gboolean can_paste(GHashTable *pieces, const char *name) {
    size_t length = strlen(name);
    if (length > LONGEST_NAME)
        return TRUE;
    gboolean can_end_at[LONGEST_NAME + 1] = {TRUE};
    char piece[LONGEST_NAME + 1];
    for (size_t start = 0; start < length; start++)
        for (size_t end = start + 1; can_end_at[start] && end <= length && end - start < length; end++) {
            g_strlcpy(piece, name + start, end - start + 1);
            can_end_at[end] |= g_hash_table_contains(pieces, piece);
        }
    return can_end_at[length];
}

static void enter(Reach *reach, const Definition *definition) {
    if (!g_hash_table_add(reach->entered, (gpointer)definition))
        return;
    for (guint i = 0; i < definition->words->len; i++)
        if (g_hash_table_add(reach->words, definition->words->pdata[i]))
            g_ptr_array_add(reach->pending, definition->words->pdata[i]);
    for (guint i = 0; i < definition->calls->len; i++)
        g_hash_table_add(reach->calls, definition->calls->pdata[i]);
}

static void enter_each(Reach *reach, const GPtrArray *definitions) {
    for (guint i = 0; definitions && i < definitions->len; i++)
        enter(reach, definitions->pdata[i]);
}

static void enter_if_pasted(gpointer name, gpointer definitions, gpointer data) {
    Reach *reach = data;
    if (can_paste(reach->words, name))
        enter_each(reach, definitions);
}

/* The words from which a macro may make the names of what `generated` defines. */
static GHashTable *pieces_of(const Definitions *definitions, const Definition *generated) {
    g_autoptr(GPtrArray) words = g_ptr_array_copy(generated->head, NULL, NULL);
    g_ptr_array_extend(words, definitions->options->words, NULL, NULL);
    return definitions_expand_head(definitions, words);
}

static gboolean may_call(const Reach *reach, GHashTable *pieces) {
    gboolean is_kernel = head_is_kernel(pieces);
    gboolean pastes = g_hash_table_contains(pieces, PASTE_WORD);
    if (!is_kernel && g_hash_table_contains(reach->words, PASTE_WORD))
        return TRUE;
    GHashTableIter words;
    g_hash_table_iter_init(&words, reach->words);
    for (gpointer word = NULL; g_hash_table_iter_next(&words, &word, NULL);)
        if (g_hash_table_contains(pieces, word) ? !is_kernel && g_hash_table_contains(reach->calls, word)
                                                : pastes && can_paste(pieces, word))
            return TRUE;
    return FALSE;
}

/* FALSE where it gives up, because there are too many names to try. */
static gboolean follow(Reach *reach, const GPtrArray *pieces) {
    const Definitions *definitions = reach->definitions;
    for (size_t trials = 0; reach->pending->len;) {
        while (reach->pending->len) {
            const char *word = g_ptr_array_steal_index(reach->pending, reach->pending->len - 1);
            enter_each(reach, g_hash_table_lookup(definitions->macros, word));
            enter_each(reach, g_hash_table_lookup(definitions->functions, word));
        }
        trials += (size_t)pieces->len * g_hash_table_size(reach->words) + definitions->all->len;
        if (trials > MOST_TRIALS)
            return FALSE;
        if (g_hash_table_contains(reach->words, PASTE_WORD)) {
            g_hash_table_foreach(definitions->macros, enter_if_pasted, reach);
            g_hash_table_foreach(definitions->functions, enter_if_pasted, reach);
        }
        for (guint i = 0; i < pieces->len; i++)
            if (!g_hash_table_contains(reach->entered, definitions->generated->pdata[i]) &&
                may_call(reach, pieces->pdata[i]))
                enter(reach, definitions->generated->pdata[i]);
    }
    return TRUE;
}

/* The set of words, which the caller owns. */
static GHashTable *reachable_words(const Definitions *definitions, const char *kernel) {
    g_autoptr(GHashTable) entered = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) calls = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    Reach reach = {definitions, entered, g_hash_table_new(g_str_hash, g_str_equal), calls, pending};
    enter_each(&reach, g_hash_table_lookup(definitions->functions, kernel));
    g_autoptr(GPtrArray) pieces = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    for (guint i = 0; i < definitions->generated->len; i++) {
        g_ptr_array_add(pieces, pieces_of(definitions, definitions->generated->pdata[i]));
        if (g_hash_table_contains(pieces->pdata[i], kernel) || can_paste(pieces->pdata[i], kernel))
            enter(&reach, definitions->generated->pdata[i]);
    }
    gboolean is_found = definitions->is_understood && g_hash_table_size(entered) > 0;
    enter(&reach, definitions->options);
    if (!is_found || !follow(&reach, pieces))
        enter(&reach, definitions->whole);
    return reach.words;
}

static gboolean word_matches(gpointer word, G_GNUC_UNUSED gpointer value, gpointer pattern) {
    return g_regex_match(pattern, word, 0, NULL);
}

/* A bit for each Feature, and for RENAMES_IDS. */
static guint read_traits(const Kernel *kernel) {
    const Program *program = kernel->program;
    g_autoptr(Definitions) definitions = definitions_read(program->text, program->options);
    g_autoptr(GHashTable) words = reachable_words(definitions, kernel->name);
    guint traits = 0;
    for (guint feature = 0; feature < G_N_ELEMENTS(FEATURE_WORDS); feature++) {
        g_autoptr(GRegex) pattern = g_regex_new(FEATURE_WORDS[feature], G_REGEX_RAW, 0, NULL);
        if (g_hash_table_find(words, word_matches, pattern))
            traits |= 1U << feature;
    }
    if (g_regex_match_simple(RENAMING, program->text, G_REGEX_RAW, 0) ||
        g_regex_match_simple(RENAMING, program->options, G_REGEX_RAW, 0))
        traits |= 1U << RENAMES_IDS;
    return traits;
}

/* Many cases and launches share a kernel, which is read once. */
static guint traits_of(const Kernel *kernel) {
    static GMutex lock;
    static GHashTable *known;
    if (!kernel->program->digest)
        return read_traits(kernel);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    if (!known)
        known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *key = g_strconcat(kernel->program->digest, kernel->name, NULL);
    guint *traits = g_hash_table_lookup(known, key);
    if (!traits) {
        traits = g_new(guint, 1);
        *traits = read_traits(kernel);
        g_hash_table_insert(known, g_steal_pointer(&key), traits);
    }
    return *traits;
}

static gboolean plan_has_trait(const Plan *plan, guint trait) {
    for (guint i = 0; i < plan->steps->len; i++) {
        const Launch *launch = ((const Step *)plan->steps->pdata[i])->launch;
        if (launch && traits_of(&launch->kernel) & 1U << trait)
            return TRUE;
    }
    return FALSE;
}

gboolean plan_reaches(const Plan *plan, Feature feature) {
    return plan_has_trait(plan, feature);
}

gboolean plan_renames_ids(const Plan *plan) {
    return plan_has_trait(plan, RENAMES_IDS);
}
