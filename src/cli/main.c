#include <stdio.h>

int main(void) {
    return puts("clgauge " CLGAUGE_VERSION) < 0;
}
