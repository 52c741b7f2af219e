//! The OpenCL entry points that the layer takes over, by topic.
//!
//! Each is as unsafe as the specification says, and demands of its pointers what that does.

#![allow(non_snake_case)]

#[macro_use]
pub mod reply;

mod acquire;
mod commands;
mod contexts;
mod devices;
mod events;
mod extensions;
mod images;
mod kernels;
mod objects;
mod programs;

pub use events::is_reached_through;

pub fn install(table: &mut opencl_sys::cl_icd::cl_icd_dispatch) {
    acquire::install(table);
    commands::install(table);
    contexts::install(table);
    devices::install(table);
    events::install(table);
    extensions::install(table);
    images::install(table);
    kernels::install(table);
    objects::install(table);
    programs::install(table);
}
