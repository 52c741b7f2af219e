//! The layer's scan of a SPIR-V module.
#![no_main]

#[path = "../../../crates/layer/src/spirv.rs"]
mod spirv;

libfuzzer_sys::fuzz_target!(|module: &[u8]| {
    std::hint::black_box(spirv::image_types(module));
});
