/* Under Wine every process is elevated, so the OpenCL loader ignores OPENCL_LAYERS. This layer is
 * named once in the tests' own registry, and loads those of the variable as the loader would for an
 * ordinary process. With TEST_ELEVATED set, it loads none. */
#include "../driver_scaffold.h"

#include <windows.h>

enum { ENTRIES = sizeof(cl_icd_dispatch) / sizeof(void *) };

/* Puts the layer at `path` over `table`. */
static void stack(const char *path, cl_icd_dispatch *table) {
    const pfn_clInitLayer initialise =
        (pfn_clInitLayer)(void (*)(void))GetProcAddress(LoadLibraryA(path), "clInitLayer");
    /* The layer may keep this pointer. */
    const cl_icd_dispatch *below = memcpy(malloc(sizeof *table), table, sizeof *table), *theirs;
    cl_uint count;
    if (!initialise || initialise(ENTRIES, below, &count, &theirs) != CL_SUCCESS) return;
    for (cl_uint i = 0; i < count && i < ENTRIES; i++)
        if (((void **)theirs)[i]) ((void **)table)[i] = ((void **)theirs)[i];
}

void install(cl_icd_dispatch *ours) {
    *ours = next;
    if (!getenv("OPENCL_LAYERS") || getenv("TEST_ELEVATED")) return;
    char *list = strdup(getenv("OPENCL_LAYERS"));
    /* CTest gives paths and lists in the form that Linux has. */
    const char *separator = list[0] == '/' ? ":" : ";";
    for (char *path = strtok(list, separator); path; path = strtok(NULL, separator))
        stack(path, ours);
    free(list);
}

/* The Khronos loader drops a layer that lacks this. */
cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch *below,
                                 cl_uint *our_entries, const cl_icd_dispatch **our_table,
                                 const cl_ulong *properties) {
    (void)properties;
    return clInitLayer(entries, below, our_entries, our_table);
}
