#pragma once

#include <harness/errorHelpers.h>
#include <harness/testHarness.h>
#include <harness/typeWrappers.h>

int test_read_texture(cl_device_id, cl_context, cl_command_queue, int);

// In rust/src/lib.rs.
extern "C" int test_rust_read_texture(cl_device_id, cl_context, cl_command_queue, int);
extern "C" int test_rust_write_cube_face(cl_device_id, cl_context, cl_command_queue, int);
