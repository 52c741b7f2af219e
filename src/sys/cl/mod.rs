//! OpenCL, loaded at run time.
