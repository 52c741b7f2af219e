/* A host's own generator. In C++ it has C++ linkage, as the CTS's has. */
#ifndef TEST_GENERATOR_H
#define TEST_GENERATOR_H

#include <clgl/types.h>
#include <stdint.h>

MTdata init_genrand(uint32_t seed);
void free_mtdata(MTdata d);
uint32_t genrand_int32(MTdata d);

/* How often genrand_int32 has run. */
extern unsigned long generator_calls;

#endif
