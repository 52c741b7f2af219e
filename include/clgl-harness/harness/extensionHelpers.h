// Getting an extension's function, or failing the test.
#ifndef CLGL_HARNESS_EXTENSION_HELPERS_H
#define CLGL_HARNESS_EXTENSION_HELPERS_H

#include "testHarness.h"

// Assigns to a variable that has the function's name.
#define GET_FUNCTION_EXTENSION_ADDRESS(device, name)                                     \
    name = reinterpret_cast<name##_fn>(                                                  \
        clGetExtensionFunctionAddressForPlatform(getPlatformFromDevice(device), #name)); \
    test_assert_error(name != nullptr, "The platform has no " #name)
// Declares that variable too.
#define GET_PFN(device, name) name##_fn GET_FUNCTION_EXTENSION_ADDRESS(device, name)

#endif
