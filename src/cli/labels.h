/* Names the columns of a comparison by what differs between its sides. */
#pragma once

#include "catalog/request.h"

/* Sets the labels of sides that differ in environment, build options or device. They are interned. */
void labels_name_sides(SideRequest sides[SIDE_COUNT]);
