//! The tests that have moved to Rust.

#![forbid(unsafe_code)]

use clgl_export::{Suite, log, skip};
use clgl_helpers::compare::{check_read, check_written};
use clgl_helpers::sharing::{Access, Session};
use clgl_helpers::{Face, Format, Pixels, Random, Result, Texture, TextureDesc, cl, gl};

clgl_export::cts_tests!(test_rust_read_texture, test_rust_write_cube_face);

const SOURCE: &str = "
kernel void read(read_only image2d_t from, sampler_t how, global float4 *to) {
    int x = get_global_id(0), y = get_global_id(1);
    to[y * get_image_width(from) + x] = read_imagef(from, how, (int2)(x, y));
}
kernel void write(global const float4 *from, write_only image2d_t to) {
    int x = get_global_id(0), y = get_global_id(1);
    write_imagef(to, (int2)(x, y), from[y * get_image_width(to) + x]);
}";

fn need_images(suite: &Suite) -> Result<()> {
    match suite.device().value(cl::CL_DEVICE_IMAGE_SUPPORT)? {
        cl::CL_FALSE => skip("the device has no images"),
        _ => Ok(()),
    }
}

/// The port of `test_read_texture` in `tests.cpp`.
fn test_rust_read_texture(suite: &Suite) -> Result<()> {
    need_images(suite)?;
    let (session, mut random) = (suite.session()?, suite.random());
    for internal in [gl::RGBA8, gl::RGBA16UI, gl::RGBA] {
        let (width, height) = (random.in_range(16..=64), random.in_range(16..=64));
        let desc = TextureDesc::new_2d(width, height, Format::new(internal, Format::RGBA8.layout));
        let Some((texture, expected)) = suite.texture(desc, &mut random)? else { continue };
        log!("- Read {width} x {height}");
        suite.step(read(&session, &texture, &expected));
    }
    Ok(())
}

fn read(session: &Session, texture: &Texture, expected: &Pixels) -> Result<()> {
    let [width, height, _] = expected.size();
    let image = session.share(texture, Access::Read)?;
    let sampler = session.sampler(cl::CL_ADDRESS_NONE, cl::CL_FILTER_NEAREST)?;
    let seen = session.output::<f32>(4 * width * height)?;
    let acquired = session.acquire(&[&image])?;
    acquired.run(&session.kernel(SOURCE, "read")?, &[width, height], &[&image, &sampler, &seen])?;
    acquired.release()?;
    check_read(expected, &seen.read::<f32>()?)
}

/// A new test.
fn test_rust_write_cube_face(suite: &Suite) -> Result<()> {
    need_images(suite)?;
    let session = suite.session()?;
    let face = Texture::new(suite.gl()?, TextureDesc::cube(Face::NegativeY, 16, Format::RGBA8))?;
    let image = session.share(&face, Access::Write)?;
    image.check_info()?;
    let values: Vec<f32> = suite.random().data(4 * 16 * 16);
    let (kernel, buffer) = (session.kernel(SOURCE, "write")?, session.buffer(&values)?);
    let acquired = session.acquire(&[&image])?;
    acquired.run(&kernel, &[16, 16], &[&buffer, &image])?;
    acquired.release()?;
    check_written(&values, &face.read()?)
}
