// Aligned memory.
#ifndef CLGL_HARNESS_ALLOC_H
#define CLGL_HARNESS_ALLOC_H

#include <stdlib.h>

inline void *align_malloc(size_t size, size_t alignment) {
    void *memory = nullptr;
    return posix_memalign(&memory, alignment > sizeof memory ? alignment : sizeof memory, size)
               ? nullptr
               : memory;
}

inline void align_free(void *memory) { free(memory); }

#endif
