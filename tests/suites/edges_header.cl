int element_of_four(int index) {
    int four[4] = {0};
    return four[index] & 0;
}
