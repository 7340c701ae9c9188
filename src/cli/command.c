#include "cli/command.h"

enum {
    PRINTS = GROUP_FORMAT | GROUP_OUTPUT,
    TIMES = GROUP_SUITE | GROUP_SHARD | GROUP_DEVICE | GROUP_TIMING | GROUP_COLD | GROUP_DEEP | GROUP_METRIC |
            GROUP_STORE | GROUP_STATUS,
    WALKS = (TIMES & ~(GROUP_SHARD | GROUP_STATUS)) | GROUP_VERDICT | PRINTS,
};

const Command COMMANDS[] = {
    {"devices", command_devices, "", 0, 0, PRINTS, "List platforms and devices, with their limits",
     "clgauge devices"},
    {"init", command_init, "[PATH...]", 0, G_MAXUINT, GROUP_INIT | GROUP_DEVICE,
     "Write first suites for the kernels in files and folders, or else a starter",
     "clgauge init kernels/blur.cl --workflow"},
    {"list", command_list, "", 0, 0, GROUP_SUITE | GROUP_SHARD | GROUP_COLD | GROUP_OUTPUT,
     "Print the names of rows and checks", "clgauge list --filter Float32"},
    {"check", command_check, "[-- PROGRAM ARG...]", 0, 0,
     GROUP_PROGRAM | GROUP_SUITE | GROUP_SHARD | GROUP_DEVICE | GROUP_DEEP | GROUP_STATUS | GROUP_STORE |
         PRINTS,
     "Check that every case is right, and time nothing", "clgauge check --deep --filter nonzero"},
    {"run", command_run, "[-- PROGRAM ARG...]", 0, 0, GROUP_PROGRAM | TIMES | PRINTS,
     "Check and time the benchmarks, store the run and print its table",
     "clgauge run --suite bench/saxpy.lua --device cpu"},
    {"compare", command_compare, "[BASE [HEAD]] [-- PROGRAM ARG...]", 0, 2,
     GROUP_PROGRAM | TIMES | GROUP_VERDICT | GROUP_SIDES | PRINTS,
     "Check two sides, time them in pairs, store and print the ratios",
     "clgauge compare main --filter saxpy --threshold 1"},
    {"report", command_report, "[ID [ID]]", 0, 2, GROUP_STORE | GROUP_METRIC | PRINTS,
     "Print a stored run again, or two side by side", "clgauge report --format markdown"},
    {"plot", command_plot, "[ID]", 0, 1, GROUP_STORE | GROUP_METRIC | GROUP_OUTPUT,
     "Draw a stored run with gnuplot", "clgauge plot --output plots"},
    {"comment", command_comment, "[ID]", 0, 1, GROUP_STORE | GROUP_METRIC | GROUP_COMMENT,
     "Post or update the pull-request comment", "clgauge comment --dry-run"},
    {"track", command_track, "[RANGE]", 0, 1, WALKS | GROUP_SHARD | GROUP_STATUS | GROUP_HISTORY,
     "Measure each commit of a git range, paired with the one before", "clgauge track v1.0..main"},
    {"history", command_history, "", 0, 0,
     GROUP_FILTER | GROUP_DEVICE_SPEC | GROUP_STORE | GROUP_METRIC | GROUP_HISTORY | PRINTS,
     "Print what track stored: trends, steps and creeps",
     "clgauge history --filter time_to_load --plots plots"},
    {"bisect", command_bisect, "GOOD BAD", 2, 2, WALKS,
     "Name the commit that made a row slower or a case fail",
     "clgauge bisect v1.0 main --filter saxpy/default/Float32/1048576"},
    {"import", command_import, "FILE...", 1, G_MAXUINT, GROUP_STORE,
     "Merge other clgauge databases into this one", "clgauge import shards/*/clgauge.db"},
    {"prune", command_prune, "", 0, 0, GROUP_STORE | GROUP_PRUNE,
     "Drop old raw samples, and keep every table and series", "clgauge prune --keep 5"},
    {0},
};
