//! Takes a random texture through GL, an OpenCL kernel and back, with no GPU, display or layer.
//!
//! `cargo run --example round_trip`

#![forbid(unsafe_code)]

use clgl_helpers::compare::{Tolerance, check};
use clgl_helpers::sharing::{Access, Session};
use clgl_helpers::{
    Context, ErrorKind, Format, Generator, Profile, Renderbuffer, RenderbufferDesc, Result,
    Texture, TextureDesc,
};

const SIZE: [usize; 2] = [64, 48];

const SOURCE: &str = "
    kernel void invert(read_only image2d_t from, write_only image2d_t to) {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        write_imagef(to, at, 1.0f - read_imagef(from, at));
    }";

fn main() -> Result<()> {
    let [width, height] = SIZE;
    let gl = Context::new(Profile::Gles3)?;
    let desc = TextureDesc::new_2d(width, height, Format::RGBA8);
    let (texture, mut pixels) = Texture::random(&gl, desc, &mut Generator::new(1))?;
    check(&pixels, &texture.read()?, Tolerance::EXACT)?;
    println!("GL round trip passed on {}", gl.renderer());

    let cl = match Session::new(&gl) {
        Err(error) if error.kind() == ErrorKind::Unavailable => {
            println!("OpenCL round trip not run: {}", error.message());
            return Ok(());
        }
        session => session?,
    };
    let invert = cl.kernel(SOURCE, "invert")?;
    let result = Renderbuffer::new(&gl, RenderbufferDesc::new(width, height, Format::RGBA8))?;
    let (from, to) = (cl.share(&texture, Access::Read)?, cl.share(&result, Access::Write)?);
    {
        let acquired = cl.acquire(&[&from, &to])?;
        acquired.run(&invert, &SIZE, &[&from, &to])?;
    } // Dropping the guard gives both objects back to GL.

    pixels.values_mut::<u8>()?.iter_mut().for_each(|value| *value = 255 - *value);
    check(&pixels, &result.read()?, Tolerance::steps(1))?;
    let sharing = if cl.is_emulated() { "emulated" } else { "native" };
    println!("OpenCL round trip passed on {}, with {sharing} sharing", cl.device().name()?);
    Ok(())
}
