//! `libclgl_gles3`: the OpenCL CTS's GLES helpers, as they are built with `GLES3`.

#![allow(non_snake_case, non_camel_case_types, non_upper_case_globals)]

mod common;
mod gles;
mod levels;
mod pointers;

const FLAVOUR: clgl_abi::Flavour = clgl_abi::Flavour::Gles3;
