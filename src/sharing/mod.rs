//! Sharing GL objects with OpenCL.
