//! The logic behind the headers in `include/clgl-harness`, which declare and describe what is
//! exported here. What needs no C++ has its public name; the rest starts with `clgl_harness_`.

mod command_line;
mod convert;
mod device;
mod formats;
mod globals;
mod guarded;
mod images;
mod names;
mod programs;
mod properties;
mod random;
mod status;
mod suite;
mod system;
mod work_groups;
