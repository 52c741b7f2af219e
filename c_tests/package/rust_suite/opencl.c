int clGetPlatformIDs(unsigned capacity, void **platforms, unsigned *count) {
    (void)capacity;
    (void)platforms;
    *count = 42;
    return 0;
}
