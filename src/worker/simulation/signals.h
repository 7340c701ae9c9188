/* The signals of a worker while Oclgrind runs a launch in it. */
#pragma once

/* After that much processor time the beacon says so and the process ends; 0 sets no limit. Processor time
 * lets a busy machine get as far as a quiet one. */
void signals_begin_launch(double seconds);
void signals_end_launch(void);
