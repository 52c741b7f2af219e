use std::panic::Location;

use super::*;
use crate::compare::{Image, Tolerance, check};
use crate::{
    Buffer, Context, ErrorKind, Face, Format, Generator, Profile, Renderbuffer, RenderbufferDesc,
    Result, Texture, TextureDesc,
};

const SOURCE: &str = "
    kernel void copy(read_only image2d_t from, write_only image2d_t to, global float4 *seen, float4 bias) {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        seen[at.y * get_global_size(0) + at.x] = read_imagef(from, at) + bias;
        write_imagef(to, at, read_imagef(from, at));
    }";

fn open() -> (Context, Session) {
    let gl = Context::new(Profile::Gles3).unwrap();
    let cl = Session::new(&gl).unwrap();
    (gl, cl)
}

#[track_caller]
fn refused<T: std::fmt::Debug>(result: Result<T>, cause: &str) {
    let error = result.unwrap_err();
    assert!(error.message().contains(cause), "{error}");
    assert_eq!(
        (error.location().file(), error.location().line()),
        (file!(), Location::caller().line())
    );
}

#[test]
fn a_kernel_takes_a_cube_face_to_a_renderbuffer_and_checks_its_arguments() -> Result<()> {
    let (gl, cl) = open();
    let desc = TextureDesc::cube(Face::NegativeZ, 5, Format::RGBA32F);
    let (texture, pixels) = Texture::random(&gl, desc, &mut Generator::new(1))?;
    let target = Renderbuffer::new(&gl, RenderbufferDesc::new(5, 5, Format::RGBA32F))?;
    let (from, to) = (cl.share(&texture, Access::Read)?, cl.share(&target, Access::Write)?);
    let (copy, seen) = (cl.kernel(SOURCE, "copy")?, cl.buffer(&[0_f32; 100])?);

    let held = cl.acquire(&[&from, &to])?;
    let (size, bias) = ([5, 5], [1_f32; 4]);
    let all: [&dyn Argument; 4] = [&from, &to, &seen, &bias];
    refused(held.run(&copy, &size, &all[..3]), "takes 4 arguments, not 3");
    refused(held.run(&copy, &size, &[&from, &to, &8_u64, &bias]), "a buffer, not a number");
    refused(held.run(&copy, &size, &[&from, &seen, &seen, &bias]), "argument 1 of kernel copy");
    refused(held.run(&copy, &size, &[&from, &to, &seen, &1_f32]), "CL_INVALID_ARG_SIZE");
    refused(held.run(&copy, &[5, 0], &all), "above 0");
    held.run(&copy, &size, &all)?;
    held.release()?;
    refused(cl.acquire(&[&from])?.run(&copy, &size, &all), "not among the acquired");

    let biased: Vec<_> = pixels.values::<f32>()?.iter().map(|value| value + 1.0).collect();
    assert_eq!(seen.read::<f32>()?, biased);
    check(&pixels, &target.read()?, Tolerance::EXACT)
}

#[test]
fn gl_sees_a_write_once_the_guard_drops_and_opencl_at_the_next_acquire() -> Result<()> {
    let (gl, cl) = open();
    let buffer = Buffer::new(&gl, &[1, 2])?;
    let shared = cl.share(&buffer, Access::ReadWrite)?;
    let panicked = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        let acquired = cl.acquire(&[&shared]).unwrap();
        acquired.write(&shared, &[3, 4]).unwrap();
        std::panic::resume_unwind(Box::new("a failed assertion"));
    }));
    assert!(panicked.is_err());
    assert_eq!(buffer.read::<i32>()?, [3, 4]);
    buffer.write(&[5])?;
    assert_eq!(cl.acquire(&[&shared])?.read::<i32>(&shared)?, [5, 4]);
    Ok(())
}

#[test]
fn opencl_reads_a_volume_in_its_layout() -> Result<()> {
    let (gl, cl) = open();
    let desc = TextureDesc::new_3d(3, 4, 5, Format::RGBA16I);
    let (texture, pixels) = Texture::random(&gl, desc, &mut Generator::new(2))?;
    let shared = cl.share(&texture, Access::Read)?;
    let seen = cl.acquire(&[&shared])?.read::<i16>(&shared)?;
    check(&pixels, Image::new(shared.layout()?, desc.size, &seen)?, Tolerance::EXACT)
}

#[test]
fn misuse_is_an_error_at_the_callers_line() -> Result<()> {
    let ((gl, cl), (_, other)) = (open(), open());
    let buffer = Buffer::new(&gl, &[1_u8, 2, 3])?;
    let (shared, fixed) = (cl.share(&buffer, Access::Write)?, cl.share(&buffer, Access::Read)?);
    refused(other.share(&buffer, Access::Read), "another GL context");
    refused(other.acquire(&[&shared]), "another session");
    refused(cl.acquire(&[&shared, &shared]), "acquired twice");
    refused(shared.layout(), "no image");
    let acquired = cl.acquire(&[&shared])?;
    refused(cl.acquire(&[&shared]), "acquired twice");
    refused(acquired.write(&shared, &[1_u8]), "buffer holds 3 bytes, not 1");
    refused(acquired.read::<u16>(&shared), "no whole number of u16");
    refused(acquired.write(&fixed, &[0_u8; 3]), "reading only");
    assert!(cl.share(&Object::Buffer(999), Access::Read).is_err());
    Ok(())
}

#[test]
fn a_failed_build_names_the_call_and_shows_the_log() {
    let (_gl, cl) = open();
    let error = cl.kernel("kernel void k() { misspelt; }", "k").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Cl { call: "clBuildProgram", code: -11 });
    assert!(error.message().contains("CL_BUILD_PROGRAM_FAILURE"), "{error}");
    assert!(error.message().contains("misspelt"), "{error}");
    refused(cl.kernel("\u{feff}kernel void k() {\r\n}", "absent"), "kernel absent: clCreateKernel");
}
