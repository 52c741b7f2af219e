kernel void broken(global int *values) { values[0] = no_such_variable; }
