/* Visit orders and samples as they travel between clgauge and a worker. Each JSON value is a new reference.
 */
#pragma once

#include "schedule/timer.h"
#include "schedule/visit.h"

json_t *wire_from_order(const VisitOrder *order);
VisitOrder wire_to_order(const json_t *json);

/* Both ends are the same build on the same machine, so numbers travel as their bytes, in Base64. */
json_t *wire_from_bytes(const void *data, size_t size);
/* Appends them to an array of the same kind of element. */
void wire_to_array(const json_t *json, GArray *array);

json_t *wire_from_timer(Timer timer);
/* Keeps the worse of the two in each respect. */
void wire_to_timer(const json_t *json, Timer *timer);

json_t *wire_from_round(const Round *round);
void wire_to_round(const json_t *json, Round *round);
