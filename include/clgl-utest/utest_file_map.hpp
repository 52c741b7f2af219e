// A whole file in memory. A NUL follows its last byte, and a .cl file loses its byte order mark.
#ifndef CLGL_UTEST_FILE_MAP_HPP
#define CLGL_UTEST_FILE_MAP_HPP

#include "utest_opencl.h"

#include <cstdlib>

struct cl_file_map {
    void *start;
    void *stop; // One past the last byte.
    size_t size;
    int fd; // Always 0: the file is not kept open.
    cl_bool mapped;
    char *name;
};
using cl_file_map_t = cl_file_map;

// What cl_file_map_open returns.
enum { CL_FILE_MAP_SUCCESS, CL_FILE_MAP_FILE_NOT_FOUND, CL_FILE_MAP_FAILED_TO_MMAP };

extern "C" {
// A map on the heap.
cl_file_map_t *cl_file_map_new();
void cl_file_map_delete(cl_file_map_t *map);
// A map in the caller's own storage.
int cl_file_map_init(cl_file_map_t *map);
void cl_file_map_destroy(cl_file_map_t *map);

int cl_file_map_open(cl_file_map_t *map, const char *path);
}

inline cl_bool cl_file_map_is_mapped(const cl_file_map_t *map) { return map->mapped; }
inline size_t cl_file_map_size(const cl_file_map_t *map) { return map->size; }
inline const char *cl_file_map_begin(const cl_file_map_t *map) {
    return static_cast<char *>(map->start);
}
inline const char *cl_file_map_end(const cl_file_map_t *map) {
    return static_cast<char *>(map->stop);
}

#endif
