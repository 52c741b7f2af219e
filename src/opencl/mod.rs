//! OpenCL: choosing a device, building programs, naming errors.
