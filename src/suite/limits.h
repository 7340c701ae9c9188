/* The limits on suites, as docs/suites.md states them. */
#pragma once

enum {
    LIMIT_FILE_SECONDS = 10,  /* of processor time, for the top level of a file */
    LIMIT_CALL_SECONDS = 20,  /* for one call of a case, fill, expect or verify function */
    LIMIT_LOOP_SECONDS = 600, /* for the calls over all of a buffer's elements */
    LIMIT_LUA_MIB = 1024,
    LIMIT_FILE_MIB = 256,
    LIMIT_BUFFER_GIB = 16,
    LIMIT_CASES = 100000,
    LIMIT_CALLS_IN_CASE = 100000,
    LIMIT_BUFFERS_IN_CASE = 1000,
    LIMIT_ARGUMENTS = 1000,
    LIMIT_FIELDS = 1000,
    LIMIT_REPEATS = 1000000,
    LIMIT_NAME_BYTES = 1000,
};
