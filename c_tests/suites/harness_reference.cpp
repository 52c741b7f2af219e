// The main that test_image_macro.cpp lacks.
#include "testBase.h"

int test_image_macro(cl_device_id, cl_context, cl_command_queue, int);

int main(int argc, const char *argv[]) {
    test_definition tests[] = {ADD_TEST(image_macro)};
    return runTestHarness(argc, argv, ARRAY_SIZE(tests), tests, false, 0);
}
