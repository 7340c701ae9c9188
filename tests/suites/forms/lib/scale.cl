#include "place.h"

int place(void) {
    return PLACE;
}

int scaled(int factor) {
    return factor * place() + BIAS;
}
