/* Joins what several runtimes have found in one case, so that each fault stands once, its cause first. */
#pragma once

#include "model/check.h"

/* Copies the faults that `check` lacks, by kind and buffer, and the detectors that did not run. */
void merge_findings(Check *check, const Check *other);

/* Adds what a CPU device has found to a check on another device. */
void merge_from_cpu(Check *check, const Check *on_cpu);

/* Adds what the simulator has found to the real device's check. */
void merge_simulated(Check *check, const Check *simulated);
