//! The tests that have moved to Rust.

#![forbid(unsafe_code)]

use clgl_helpers::compare::{Image, Tolerance, check};
use clgl_helpers::sharing::{Access, Session};
use clgl_helpers::{Context, Face, Format, HostGenerator, Result, Texture, TextureDesc};

clgl_export::tests!(rust_read_texture, rust_read_cube_face);

/// The port of `read_texture` in `tests.cpp`.
fn rust_read_texture(gl: &Context, random: &mut HostGenerator) -> Result<()> {
    read(gl, TextureDesc::new_2d(32, 16, Format::RGBA8), random)
}

/// A new test, which the port made a single line.
fn rust_read_cube_face(gl: &Context, random: &mut HostGenerator) -> Result<()> {
    read(gl, TextureDesc::cube(Face::NegativeY, 16, Format::RGBA8), random)
}

fn read(gl: &Context, desc: TextureDesc, random: &mut HostGenerator) -> Result<()> {
    let (texture, expected) = Texture::random(gl, desc, random)?;
    let cl = Session::new(gl)?;
    let image = cl.share(&texture, Access::Read)?;
    let actual = cl.acquire(&[&image])?.read::<u8>(&image)?;
    check(&expected, Image::new(image.layout()?, desc.size, &actual)?, Tolerance::EXACT)
}
