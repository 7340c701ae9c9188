/* libFuzzer's way into the parser that the variable PARSER names. */
#include <stdint.h>
#include <string.h>

#include "support/parsers.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Parser *parser = PARSERS;
    while (parser->name && g_strcmp0(parser->name, g_getenv("PARSER")) != 0)
        parser++;
    g_assert_nonnull(parser->name);
    g_autofree char *text = g_malloc0(size + 1);
    parser->parse(memcpy(text, data, size), size);
    return 0;
}
