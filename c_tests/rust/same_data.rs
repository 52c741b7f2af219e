//! The Rust half of `same_data.c`.

use clgl_helpers::{
    Context, Face, Format, Generator, HostGenerator, Profile, Random, Renderbuffer,
    RenderbufferDesc, Result, Texture, TextureDesc,
};

clgl_export::tests!(rust_from_seed, rust_from_host, rust_fails, rust_panics);

fn rust_from_seed(gl: &Context, _: &mut HostGenerator) -> Result<()> {
    save(gl, &mut Generator::new(42), "from_seed.bin")?;
    // The next test must still find the host's context.
    Context::new(Profile::Gles3).map(drop)
}

fn rust_from_host(gl: &Context, random: &mut HostGenerator) -> Result<()> {
    save(gl, random, "from_host.bin")
}

fn save(gl: &Context, random: &mut impl Random, file: &str) -> Result<()> {
    let mut bytes = Vec::new();
    for format in [Format::RGBA8, Format::RGBA16I, Format::RGBA16F, Format::RGBA32F] {
        for desc in [
            TextureDesc::new_1d(9, format),
            TextureDesc::new_2d(9, 7, format),
            TextureDesc::cube(Face::NegativeY, 9, format),
            TextureDesc::new_3d(9, 7, 3, format),
            TextureDesc::array_2d(9, 7, 3, format),
        ] {
            bytes.extend(Texture::random(gl, desc, random)?.1.bytes());
        }
        let desc = RenderbufferDesc::new(9, 7, format);
        bytes.extend(Renderbuffer::random(gl, desc, random)?.1.bytes());
    }
    std::fs::write(file, bytes).expect("the test's folder is writable");
    Ok(())
}

fn rust_fails(gl: &Context, _: &mut HostGenerator) -> Result<()> {
    Texture::new(gl, TextureDesc::new_2d(1 << 30, 1, Format::RGBA8)).map(drop)
}

fn rust_panics(_: &Context, _: &mut HostGenerator) -> Result<()> {
    panic!("a failed assertion")
}
