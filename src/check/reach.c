#include "check/reach.h"

#include <string.h>

/* Stands among the words for the declaration of an array. */
#define ARRAY_WORD "[]"

/* A bare prefix is the start of a pasted name. Whole names, since atom_count is as likely a variable. */
static const char *const FEATURE_WORDS[] = {
    [FEATURE_VARYING] =
        "^(atom(ic)?_$|atom(ic)?_(add|sub|xchg|inc|dec|cmpxchg|min|max|and|or|xor)$"
        "|atomic_(fetch|load|store|exchange|compare_exchange|flag_)|__(c11_|opencl_)?atomic|__sync_"
        "|(intel_|get_(max_|num_|enqueued_num_)?)?sub_group"
        "|work_group_($|all$|any$|broadcast|reduce|scan)|(__)?asm(__)?$|__builtin_(amdgcn|readcycle)|__nvvm_"
        ")",
    [FEATURE_ARRAY] = "^((__)?local|\\[\\])$",
};

/* One pointer for each word. GLib's own table of them loses its old memory whenever it grows. */
static const char *intern(const char *word) {
    static GMutex lock;
    static GStringChunk *vocabulary;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    if (!vocabulary)
        vocabulary = g_string_chunk_new(4096);
    return g_string_chunk_insert_const(vocabulary, word);
}

/* Reads the text into a table from each function or macro to the words in its definitions. */
typedef struct {
    GHashTable *uses;         /* interned name -> GPtrArray of interned words */
    GPtrArray *names, *words; /* of the definition that is being read */
    int braces, parentheses;
} Reader;

static void end_definition(Reader *reader) {
    for (guint i = 0; i < reader->names->len; i++) {
        GPtrArray *uses = g_hash_table_lookup(reader->uses, reader->names->pdata[i]);
        if (!uses) {
            uses = g_ptr_array_new();
            g_hash_table_insert(reader->uses, reader->names->pdata[i], uses);
        }
        g_ptr_array_extend(uses, reader->words, NULL, NULL);
    }
    g_ptr_array_set_size(reader->names, 0);
    g_ptr_array_set_size(reader->words, 0);
}

static const char *read_word(const char **at) {
    size_t length = 0;
    while (g_ascii_isalnum((*at)[length]) || (*at)[length] == '_')
        length++;
    g_autofree char *word = g_strndup(*at, length);
    *at += length;
    return intern(word);
}

static gboolean starts_word(char c) {
    return g_ascii_isalpha(c) || c == '_';
}

static const char *skip_space(const char *at) {
    return at + strspn(at, " \t\r\n");
}

/* Whether `word`, which ends at `at`, is the type in "type name[". */
static gboolean declares_array(const char *word, const char *at) {
    at = skip_space(at);
    if (!starts_word(*at) || g_str_equal(word, "return") || g_str_equal(word, "else") ||
        g_str_equal(word, "do"))
        return FALSE;
    read_word(&at);
    return *skip_space(at) == '[';
}

static const char *add_word(GPtrArray *words, const char **at) {
    const char *word = read_word(at);
    g_ptr_array_add(words, (gpointer)word);
    if (declares_array(word, *at))
        g_ptr_array_add(words, (gpointer)intern(ARRAY_WORD));
    return word;
}

/* Past a string or character literal, or to the end of the line where it is not closed. */
static const char *skip_literal(const char *at) {
    char quote = *at++;
    while (*at && *at != quote && *at != '\n')
        at += *at == '\\' && at[1] ? 2 : 1;
    return at + (*at == quote);
}

/* A directive stands apart from the definition around it. The second word of a #define is what it defines. */
static const char *read_directive(GHashTable *uses, const char *at) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    while (*at && *at != '\n') {
        if (starts_word(*at))
            add_word(words, &at);
        else
            at += *at == '\\' ? 1 + strspn(at + 1, " \r") + (at[1 + strspn(at + 1, " \r")] == '\n') : 1;
    }
    if (words->len > 1 && g_str_equal(words->pdata[0], "define"))
        g_ptr_array_add(names, words->pdata[1]);
    end_definition(&(Reader){.uses = uses, .names = names, .words = words});
    return at;
}

/* FALSE where braces do not pair up, as happens between the branches of an #if. */
static gboolean read_text(Reader *reader, const char *at) {
    while (*at && reader->braces >= 0) {
        if (*at == '#') {
            at = read_directive(reader->uses, at);
        } else if (*at == '"' || *at == '\'') {
            at = skip_literal(at);
        } else if (starts_word(*at)) {
            const char *word = add_word(reader->words, &at);
            if (!reader->braces && !reader->parentheses && *skip_space(at) == '(' &&
                !g_str_equal(word, "__attribute__"))
                g_ptr_array_add(reader->names, (gpointer)word);
        } else {
            char c = *at++;
            reader->braces += (c == '{') - (c == '}');
            reader->parentheses += (c == '(') - (c == ')');
            if (reader->braces == 0 && (c == '}' || c == ';'))
                end_definition(reader);
        }
    }
    return reader->braces == 0;
}

static void add_words(GPtrArray *words, const char *at) {
    while (*at) {
        /* In options a name follows its -D directly. */
        if (g_str_has_prefix(at, "-D"))
            at += 2;
        else if (starts_word(*at))
            add_word(words, &at);
        else
            at++;
    }
}

/* Adds to the words all that their definitions use. */
static void follow(GHashTable *uses, GPtrArray *words) {
    for (guint i = 0; i < words->len; i++) {
        GPtrArray *used = g_hash_table_lookup(uses, words->pdata[i]);
        if (used) {
            g_ptr_array_extend(words, used, NULL, NULL);
            g_hash_table_remove(uses, words->pdata[i]);
        }
    }
}

/* The words that the plan's launches of this program can reach; the caller owns the array. */
static GPtrArray *reachable_words(const Plan *plan, const Program *program) {
    g_autoptr(GHashTable) uses = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    /* Pasted names cannot be followed. */
    gboolean understood = !strstr(program->text, "##") &&
                          read_text(&(Reader){.uses = uses, .names = names, .words = pending}, program->text);
    GPtrArray *words = g_ptr_array_new();
    for (guint i = 0; i < plan->steps->len; i++) {
        const Launch *launch = ((const Step *)plan->steps->pdata[i])->launch;
        if (!launch || launch->kernel.program != program)
            continue;
        const char *name = intern(launch->kernel.name);
        understood = understood && g_hash_table_contains(uses, name);
        g_ptr_array_add(words, (gpointer)name);
    }
    add_words(words, program->options);
    if (understood)
        follow(uses, words);
    else
        add_words(words, program->text);
    return words;
}

gboolean plan_reaches(const Plan *plan, Feature feature) {
    g_autoptr(GRegex) pattern = g_regex_new(FEATURE_WORDS[feature], G_REGEX_RAW, 0, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint p = 0; p < plan->programs->len; p++) {
        g_autoptr(GPtrArray) words = reachable_words(plan, plan->programs->pdata[p]);
        for (guint i = 0; i < words->len; i++)
            if (g_hash_table_add(seen, words->pdata[i]) && g_regex_match(pattern, words->pdata[i], 0, NULL))
                return TRUE;
    }
    return FALSE;
}

gboolean plan_renames_ids(const Plan *plan) {
    static const char RENAMING[] =
        "(\\b(define|defined|undef|ifdef|ifndef)[ \\t(]+|-[DU] *)"
        "get_((global|local|group)(_linear)?_id|(global|local)_size|num_groups)\\b";
    for (guint i = 0; i < plan->programs->len; i++) {
        const Program *program = plan->programs->pdata[i];
        if (g_regex_match_simple(RENAMING, program->text, G_REGEX_RAW, 0) ||
            g_regex_match_simple(RENAMING, program->options, G_REGEX_RAW, 0))
            return TRUE;
    }
    return FALSE;
}
