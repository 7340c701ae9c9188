#include "suite/traits.h"

#define WORD(pattern) "(\\b|-D)(" pattern ")"

/* A bare prefix is the start of a pasted name. Other names are whole, since atom_count is as likely a
 * variable. */
#define VARYING                                                                                              \
    "atomic\\b|atom(ic)?_(add|sub|xchg|inc|dec|cmpxchg|min|max|and|or|xor|)\\b"                              \
    "|atomic_(fetch|load|store|exchange|compare_exchange|flag_)|__(c11_|opencl_)?atomic|__sync_"             \
    "|(intel_|get_(max_|num_|enqueued_num_)?)?sub_group"                                                     \
    "|work_group_((all|any|)\\b|broadcast|reduce|scan)|(__)?asm(__)?\\b|__builtin_(amdgcn|readcycle)"        \
    "|__nvvm_"

static const char *const PATTERNS[TRAIT_COUNT] = {
    [TRAIT_MAY_VARY] = WORD(VARYING),
    [TRAIT_ORDERS_MEMORY] =
        WORD("atomic_work_item_fence|memory_order_(acq|release|seq)"
             "|atomic_(load|store|exchange|fetch_[a-z]+|compare_exchange_[a-z]+|flag_test_and_set)\\b"),
    [TRAIT_MAY_LOCK] = "xchg|atomic_(compare_)?exchange",
    [TRAIT_COOPERATES] = "barrier|work_group_|wait_group_events|sub_group",
    [TRAIT_RENAMES_IDS] = "(\\b(define|defined|undef|ifdef|ifndef)[ \\t(]+|-[DU] *)"
                          "get_((global|local|group)(_linear)?_id|(global|local)_size|num_groups)\\b",
    [TRAIT_WIDE_VECTORS] = "(char|short|int|long|half|float|double|vload|vstore)(8|16)\\b|##\\s*(8|16)\\b|[(,"
                           "=]\\s*(8|16)\\s*([,)]|$|-)|define\\s+\\w+\\s+(8|16)\\b",
    [TRAIT_SETS_LANES] = "\\.\\s*([xyzw]{1,4}|[rgba]{1,4}|[sS][[:xdigit:]]+|lo|hi|even|odd)\\s*=[^=]",
};

/* Thousands of cases may share a large program, so each answer is kept under the program's digest. */
static gboolean program_has_trait(const Program *program, Trait trait) {
    static GMutex lock;
    static GHashTable *answers[TRAIT_COUNT];
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    if (!answers[trait])
        answers[trait] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gpointer answer = NULL;
    if (!g_hash_table_lookup_extended(answers[trait], program->digest, NULL, &answer)) {
        answer = GINT_TO_POINTER(g_regex_match_simple(PATTERNS[trait], program->text, G_REGEX_RAW, 0) ||
                                 g_regex_match_simple(PATTERNS[trait], program->options, G_REGEX_RAW, 0));
        g_hash_table_insert(answers[trait], g_strdup(program->digest), answer);
    }
    return GPOINTER_TO_INT(answer);
}

gboolean plan_has_trait(const Plan *plan, Trait trait) {
    for (guint i = 0; i < plan->programs->len; i++)
        if (program_has_trait(plan->programs->pdata[i], trait))
            return TRUE;
    return FALSE;
}

static void add_matches(GHashTable *words, const GRegex *pattern, const char *text) {
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL))
        g_hash_table_add(words, g_match_info_fetch_named(match, "word"));
}

/* A pasted name is not in the text, so the atomics of OpenCL C 1.2 are always listed. The simulator lacks all
 * other such functions, and refuses them by itself. */
char **plan_varying_words(const Plan *plan) {
    static const char *const OPERATIONS[] = {"add", "sub", "xchg", "inc", "dec", "cmpxchg",
                                             "min", "max", "and",  "or",  "xor"};
    g_autoptr(GHashTable) words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(OPERATIONS); i++)
        g_hash_table_add(words, g_strconcat(i % 2 ? "atom_" : "atomic_", OPERATIONS[i / 2], NULL));
    g_autoptr(GRegex) pattern = g_regex_new(WORD("?=" VARYING) "(?<word>\\w+)", G_REGEX_RAW, 0, NULL);
    for (guint i = 0; i < plan->programs->len; i++) {
        add_matches(words, pattern, ((const Program *)plan->programs->pdata[i])->text);
        add_matches(words, pattern, ((const Program *)plan->programs->pdata[i])->options);
    }
    if (g_hash_table_contains(words, "asm") || g_hash_table_contains(words, "__asm") ||
        g_hash_table_contains(words, "__asm__"))
        return NULL;
    g_autofree char **list = (char **)g_hash_table_get_keys_as_array(words, NULL);
    return g_strdupv(list);
}
