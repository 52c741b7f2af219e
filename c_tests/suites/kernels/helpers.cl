#ifndef FACTOR
#define FACTOR 2
#endif

kernel void scale(global int *values) { values[get_global_id(0)] *= FACTOR; }
kernel void negate(global int *values) { values[get_global_id(0)] *= -1; }
