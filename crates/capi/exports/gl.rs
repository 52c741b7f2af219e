//! `libclgl_gl`: the OpenCL CTS's desktop GL helpers.

#![allow(non_snake_case, non_camel_case_types, non_upper_case_globals)]

mod common;
mod desktop;
mod levels;
mod pointers;

const FLAVOUR: clgl_abi::Flavour = clgl_abi::Flavour::Desktop;
