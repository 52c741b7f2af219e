/* A driver that makes its symbols global when the OpenCL loader opens it, as PoCL 7 does. */
#include "driver_scaffold.h"

#include <stdio.h>

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name) {
    (void)platform, (void)name;
    return NULL;
}

void install(cl_icd_dispatch *ours) {
    Dl_info self;
    if (!dladdr(ours, &self) || !dlopen(self.dli_fname, RTLD_NOW | RTLD_GLOBAL)) return;
    FILE *log = fopen("global_driver.log", "a");
    if (log) fputs("a driver is global\n", log), fclose(log);
}
