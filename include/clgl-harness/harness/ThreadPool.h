// A counter that threads share. The conformance suite's thread pool is not here.
#ifndef CLGL_HARNESS_THREAD_POOL_H
#define CLGL_HARNESS_THREAD_POOL_H

#include "compat.h"

// Returns the value before.
extern "C" cl_int ThreadPool_AtomicAdd(volatile cl_int *counter, cl_int step);

#endif
