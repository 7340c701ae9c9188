#include "suite/definitions.h"

#include <string.h>

typedef struct {
    Definitions *found;
    const char *at;
    Definition *current;
    int braces, parentheses;
} Reader;

static void definition_free(gpointer data) {
    Definition *definition = data;
    g_ptr_array_unref(definition->words);
    g_ptr_array_unref(definition->head);
    g_ptr_array_unref(definition->calls);
    g_free(definition);
}

static Definition *definition_new(Definitions *found) {
    Definition *definition = g_new(Definition, 1);
    *definition = (Definition){g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new()};
    g_ptr_array_add(found->all, definition);
    return definition;
}

static void define(GHashTable *table, const char *name, Definition *definition) {
    if (!g_hash_table_contains(table, name))
        g_hash_table_insert(table, (gpointer)name, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(table, name), definition);
}

static size_t word_length(const char *at) {
    size_t length = 0;
    while (g_ascii_isalnum(at[length]) || at[length] == '_')
        length++;
    return length;
}

static const char *skip_space(const char *at) {
    return at + strspn(at, " \t\r\n");
}

/* Whether `word`, which ends at `at`, is the type in "type name[". */
static gboolean declares_array(const char *word, const char *at) {
    at = skip_space(at);
    return word_length(at) && *skip_space(at + word_length(at)) == '[' && !g_str_equal(word, "return") &&
           !g_str_equal(word, "else") && !g_str_equal(word, "do");
}

/* Past a string or character literal, or to the end of the line where it is not closed. */
static const char *skip_literal(const char *at) {
    char quote = *at++;
    while (*at && *at != quote && *at != '\n')
        at += *at == '\\' && at[1] ? 2 : 1;
    return at + (*at == quote);
}

static void add_word(Reader *reader, const char *word) {
    g_ptr_array_add(reader->current->words, (gpointer)word);
    if (!reader->braces)
        g_ptr_array_add(reader->current->head, (gpointer)word);
}

/* Moves past one token, and returns it if it is a word or a number. */
static const char *read_token(Reader *reader) {
    size_t length = word_length(reader->at);
    if (length) {
        g_autofree char *copy = g_strndup(reader->at, length);
        const char *word = g_string_chunk_insert_const(reader->found->vocabulary, copy);
        reader->at += length;
        add_word(reader, word);
        if (declares_array(word, reader->at))
            add_word(reader, ARRAY_WORD);
        if (*skip_space(reader->at) == '(' && !g_str_equal(word, "__attribute__"))
            g_ptr_array_add(reader->current->calls, (gpointer)word);
        return word;
    }
    char c = *reader->at;
    reader->at = c == '"' || c == '\'' ? skip_literal(reader->at) : reader->at + 1;
    if (c == '{' || (c == '#' && *reader->at == '#'))
        add_word(reader, c == '{' ? BODY_WORD : PASTE_WORD);
    reader->braces += (c == '{') - (c == '}');
    reader->parentheses += (c == '(') - (c == ')');
    return NULL;
}

/* All the words of `text` as one definition. */
static Reader read_all(Definitions *found, const char *text) {
    Reader reader = {found, text, definition_new(found), 0, 0};
    while (*reader.at)
        read_token(&reader);
    return reader;
}

static void read_macro(Definitions *found, const char *line) {
    Reader reader = read_all(found, line);
    if (reader.current->words->len)
        define(found->macros, reader.current->words->pdata[0], reader.current);
    found->is_understood &= reader.braces == 0;
}

static void read_macros(Definitions *found, const char *at) {
    while (*at) {
        if (*at != '#') {
            at = *at == '"' || *at == '\'' ? skip_literal(at) : at + 1;
            continue;
        }
        const char *directive = at + 1 + strspn(at + 1, " \t");
        at = strchrnul(at, '\n');
        g_autofree char *line = g_strndup(directive, (gsize)(at - directive));
        if (g_str_has_prefix(line, "define"))
            read_macro(found, line + strlen("define"));
    }
}

/* Adds the words from `first` on, and all that the macros among them have in their heads. */
static void expand_into(GHashTable *set, const Definitions *found, const GPtrArray *words, guint first) {
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    for (guint i = first; i < words->len; i++)
        g_ptr_array_add(pending, words->pdata[i]);
    while (pending->len) {
        gpointer word = g_ptr_array_steal_index(pending, pending->len - 1);
        const GPtrArray *macros =
            g_hash_table_add(set, word) ? g_hash_table_lookup(found->macros, word) : NULL;
        for (guint i = 0; macros && i < macros->len; i++)
            g_ptr_array_extend(pending, ((const Definition *)macros->pdata[i])->head, NULL, NULL);
    }
}

GHashTable *definitions_expand_head(const Definitions *definitions, const GPtrArray *words) {
    GHashTable *set = g_hash_table_new(g_str_hash, g_str_equal);
    expand_into(set, definitions, words, 0);
    return set;
}

gboolean head_is_kernel(GHashTable *head) {
    return g_hash_table_contains(head, "kernel") || g_hash_table_contains(head, "__kernel");
}

/* `names` are the words that may name the function, and `head` is its expanded head. */
static void end_definition(Reader *reader, GPtrArray *names, GHashTable *head) {
    Definitions *found = reader->found;
    gboolean is_generated = FALSE;
    for (guint i = 0; i < names->len; i++) {
        gboolean is_macro = g_hash_table_contains(found->macros, names->pdata[i]);
        is_generated |= is_macro;
        /* Another branch of an #if may have a function in place of a macro. */
        if (!is_macro || (!head_is_kernel(head) && !g_hash_table_contains(head, PASTE_WORD)))
            define(found->functions, names->pdata[i], reader->current);
    }
    if (is_generated)
        g_ptr_array_add(found->generated, reader->current);
    g_ptr_array_set_size(names, 0);
    g_hash_table_remove_all(head);
    reader->current = definition_new(found);
}

static void read_functions(Definitions *found, const char *text) {
    Reader reader = {found, text, definition_new(found), 0, 0};
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GHashTable) head = g_hash_table_new(g_str_hash, g_str_equal);
    while (*reader.at && reader.braces >= 0) {
        char c = *reader.at;
        if (c == '#') {
            reader.at = strchrnul(reader.at, '\n');
            continue;
        }
        guint known = reader.current->head->len;
        const char *word = read_token(&reader);
        if (reader.current->head->len > known)
            expand_into(head, found, reader.current->head, known);
        if (reader.braces || reader.parentheses)
            continue;
        gboolean opens = word && *skip_space(reader.at) == '(';
        /* A macro that holds a function's body needs no semicolon after it. */
        gboolean holds_body = (c == ')' || (word && !opens)) && g_hash_table_contains(head, BODY_WORD);
        if (word && (opens || holds_body) && !g_str_equal(word, "__attribute__"))
            g_ptr_array_add(names, (gpointer)word);
        if (holds_body || c == '}' || c == ';')
            end_definition(&reader, names, head);
    }
    found->is_understood &= reader.braces == 0 && reader.parentheses == 0;
}

static GHashTable *table_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
}

Definitions *definitions_read(const char *text, const char *options) {
    Definitions *found = g_new(Definitions, 1);
    *found = (Definitions){.macros = table_new(),
                           .functions = table_new(),
                           .generated = g_ptr_array_new(),
                           .is_understood = TRUE,
                           .all = g_ptr_array_new_with_free_func(definition_free),
                           .vocabulary = g_string_chunk_new(4096)};
    /* In options a name follows its -D directly. */
    g_autoptr(GString) spaced = g_string_new(options);
    g_string_replace(spaced, "-D", " ", 0);
    found->options = read_all(found, spaced->str).current;
    found->whole = read_all(found, text).current;
    read_macros(found, text);
    read_functions(found, text);
    return found;
}

void definitions_free(Definitions *definitions) {
    g_hash_table_unref(definitions->macros);
    g_hash_table_unref(definitions->functions);
    g_ptr_array_unref(definitions->generated);
    g_ptr_array_unref(definitions->all);
    g_string_chunk_free(definitions->vocabulary);
    g_free(definitions);
}
