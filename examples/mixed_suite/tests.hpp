#pragma once

#include <CL/cl.h>
#include <clgl/random.h>

// The suite's OpenCL objects, which share with its GL context.
extern cl_context context;
extern cl_command_queue queue;

// A test runs with the GL context current, and returns 0 if it passes.
int read_texture(MTdata random);

// These are in rust/src/lib.rs.
extern "C" int rust_read_texture(MTdata random);
extern "C" int rust_read_cube_face(MTdata random);
