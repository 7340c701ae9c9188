#include "check/reach.h"

#include <string.h>

static const char *const VARYING[] = {"atomic_",         "atom_",           "__atomic",   "__sync_",
                                      "__c11_atomic",    "__opencl_atomic", "sub_group_", "get_sub_group",
                                      "intel_sub_group", "work_group_",     "asm",        "__asm"};

static gboolean is_varying(const char *word) {
    if (g_str_equal(word, "work_group_barrier") || g_str_has_prefix(word, "work_group_size"))
        return FALSE;
    for (size_t i = 0; i < G_N_ELEMENTS(VARYING); i++)
        if (g_str_has_prefix(word, VARYING[i]))
            return TRUE;
    return FALSE;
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
    return g_intern_string(word);
}

static gboolean starts_word(char c) {
    return g_ascii_isalpha(c) || c == '_';
}

/* A directive stands apart from the definition around it. The second word of a #define is what it defines. */
static const char *read_directive(GHashTable *uses, const char *at) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    while (*at && *at != '\n') {
        if (starts_word(*at))
            g_ptr_array_add(words, (gpointer)read_word(&at));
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
        } else if (starts_word(*at)) {
            const char *word = read_word(&at);
            g_ptr_array_add(reader->words, (gpointer)word);
            if (!reader->braces && !reader->parentheses && at[strspn(at, " \t\r\n")] == '(' &&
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

static gboolean reaches_varying(GHashTable *uses, const char *name) {
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, (gpointer)name);
    for (guint i = 0; i < queue->len; i++) {
        if (is_varying(queue->pdata[i]))
            return TRUE;
        const GPtrArray *words = g_hash_table_lookup(uses, queue->pdata[i]);
        if (words) {
            g_ptr_array_extend(queue, (GPtrArray *)words, NULL, NULL);
            g_hash_table_remove(uses, queue->pdata[i]);
        }
    }
    return FALSE;
}

static gboolean has_varying_word(const char *at) {
    while (*at) {
        if (!starts_word(*at))
            at++;
        else if (is_varying(read_word(&at)))
            return TRUE;
    }
    return FALSE;
}

gboolean kernel_may_vary(const Kernel *kernel) {
    const Program *program = kernel->program;
    if (has_varying_word(program->options))
        return TRUE;
    if (!has_varying_word(program->text))
        return FALSE;
    g_autoptr(GHashTable) uses = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    const char *name = g_intern_string(kernel->name);
    /* Pasted names, and those that the options supply, cannot be followed. */
    if (strstr(program->text, "##") ||
        !read_text(&(Reader){.uses = uses, .names = names, .words = words}, program->text) ||
        !g_hash_table_contains(uses, name))
        return TRUE;
    for (const char *at = program->options; *at;) {
        if (!starts_word(*at))
            at++;
        else if (g_hash_table_contains(uses, read_word(&at)))
            return TRUE;
    }
    return reaches_varying(uses, name);
}
