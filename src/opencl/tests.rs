use opencl_sys::*;

use super::*;
use crate::{ErrorKind, Result};

fn open() -> (Context, Queue) {
    let device = Choice::default().device().unwrap();
    let context = Context::new(device).unwrap();
    let queue = Queue::new(&context, device).unwrap();
    (context, queue)
}

#[track_caller]
fn refused<T: std::fmt::Debug>(result: Result<T>, cause: &str) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidArgument, "{error}");
    assert!(error.message().contains(cause), "{error}");
}

const RGBA8: (u32, u32) = (CL_RGBA, CL_UNORM_INT8);

#[test]
fn an_image_with_a_side_of_0_or_a_side_too_many_is_refused() {
    let (context, _) = open();
    let image = |kind, size, data: &[u8]| {
        Memory::image(&context, CL_MEM_READ_WRITE, kind, ImageShape { format: RGBA8, size }, data)
    };
    for size in [[4096, 4096, 0], [4096, 0, 1], [0, 1, 1]] {
        refused(image(CL_MEM_OBJECT_IMAGE2D, size, &[]), "above 0");
        refused(image(CL_MEM_OBJECT_IMAGE1D, size, &[]), "above 0");
    }
    refused(image(CL_MEM_OBJECT_IMAGE2D, [1, 1, 2], &[0; 8]), "the rest 1");
    refused(image(CL_MEM_OBJECT_BUFFER, [1, 1, 1], &[0; 4]), "no type of image");
    let buffer = Memory::buffer(&context, CL_MEM_READ_WRITE, &[0; 8]).unwrap();
    refused(buffer.as_image(&context, RGBA8, 3), "too small");
    refused(buffer.as_image(&open().0, RGBA8, 2), "no buffer of that context");
}

#[test]
fn a_region_that_is_empty_or_outside_is_refused() -> Result<()> {
    let (context, queue) = open();
    let shape = ImageShape { format: RGBA8, size: [2, 2, 1] };
    let image = Memory::image(&context, 0, CL_MEM_OBJECT_IMAGE2D, shape, &[0; 16])?;
    for (origin, size) in [([0; 3], [2, 2, 0]), ([1, 0, 0], [2, 1, 1]), ([usize::MAX; 3], [1; 3])] {
        let mut room = vec![0; 4 * size.iter().product::<usize>()];
        refused(queue.read_region(&image, Region { origin, size }, &mut room), "empty, or outside");
        refused(queue.write_region(&image, Region { origin, size }, &room), "empty, or outside");
    }
    Ok(())
}

#[test]
fn a_typedef_takes_what_it_stands_for() -> Result<()> {
    let source = "
        typedef ulong count; typedef struct { int a, b; } pair;
        typedef global ulong *results;
        kernel void k(sampler_t how, count n, pair p, read_only image2d_t from, results to) {
            *to = n + p.a + p.b + (ulong)(255 * read_imagef(from, how, (int2)(5, 0)).x + 0.5f);
        }";
    let (context, queue) = open();
    let kernel = Kernel::build(&context, source, "k")?;
    let sampler = Sampler::new(&context, false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST)?;
    let shape = ImageShape { format: RGBA8, size: [1; 3] };
    let image = Memory::image(&context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, shape, &[8; 4])?;
    let (out, mut sum) = (Memory::buffer(&context, 0, &[0; 8])?, [0; 8]);
    let number = 1_u64.to_ne_bytes();
    let right = [
        Value::Sampler(&sampler),
        Value::Bytes(&number),
        Value::Bytes(bytemuck::bytes_of(&[2, 4])),
        Value::Memory(&image),
        Value::Memory(&out),
    ];
    let with = |index: usize, value| {
        let mut arguments = right;
        arguments[index] = value;
        queue.run(&kernel, &[1], &arguments, &[])
    };
    refused(with(0, right[1]), "takes a sampler, not a number");
    refused(with(1, right[0]), "takes a number, not a sampler");
    refused(with(3, right[4]), "takes an image, not a buffer");
    refused(with(4, right[3]), "takes a buffer, not an image");
    with(0, right[0])?.wait()?;
    queue.read(&out, &mut sum)?;
    assert_eq!(u64::from_ne_bytes(sum), 15);
    Ok(())
}

#[test]
fn nothing_is_passed_for_a_typedef_of_a_sampler() -> Result<()> {
    let (context, queue) = open();
    let source = "typedef sampler_t lookup; kernel void k(lookup how) {}";
    let kernel = Kernel::build(&context, source, "k")?;
    let sampler = Sampler::new(&context, false, CL_ADDRESS_NONE, CL_FILTER_NEAREST)?;
    for value in [Value::Bytes(&1_usize.to_ne_bytes()), Value::Sampler(&sampler)] {
        refused(queue.run(&kernel, &[1], &[value], &[]), "lookup");
    }
    Ok(())
}

#[test]
fn a_work_group_shares_its_local_memory_up_to_the_devices_limit() -> Result<()> {
    let source = "kernel void swap(global uchar *data, local uchar *pair) {
        pair[get_local_id(0)] = data[get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        data[get_global_id(0)] = pair[1 - get_local_id(0)];
    }";
    let (context, queue) = open();
    let kernel = Kernel::build(&context, source, "swap")?;
    let (buffer, mut data) = (Memory::buffer(&context, 0, &[1, 2, 3, 4])?, [0; 4]);
    let run = |group: &[usize], bytes| {
        queue.run_in_groups(
            &kernel,
            &[4],
            group,
            &[Value::Memory(&buffer), Value::Local(bytes)],
            &[],
        )
    };
    assert_eq!(run(&[2], usize::MAX).unwrap_err().kind(), ErrorKind::OverLimit);
    refused(run(&[2, 1], 2), "no work-group");
    run(&[2], 2)?.wait()?;
    queue.read(&buffer, &mut data)?;
    assert_eq!(data, [2, 1, 4, 3]);
    Ok(())
}

#[test]
fn pitches_that_cannot_be_true_are_not_followed() {
    let steps = |kind, size, pitches| read_write::mapped_steps(kind, size, 16, pitches);
    assert_eq!(steps(CL_MEM_OBJECT_IMAGE3D, [4, 3, 2], [32, 96]), Some([32, 96]));
    assert_eq!(steps(CL_MEM_OBJECT_IMAGE1D_ARRAY, [4, 3, 1], [16, 64]), Some([64, 0]));
    for pitches in [[0, 96], [15, 96], [32, 95], [usize::MAX, 96], [32, 1 << 30]] {
        assert_eq!(steps(CL_MEM_OBJECT_IMAGE3D, [4, 3, 2], pitches), None, "{pitches:?}");
    }
    assert_eq!(steps(CL_MEM_OBJECT_IMAGE1D, [4, 1, 1], [0, 0]), None);
}

#[test]
fn what_is_made_from_a_context_keeps_its_gl_context_on_any_thread() -> Result<()> {
    use clgl_core::sys::window;
    use std::rc::Rc;

    let gl = window::Context::new(crate::WindowSystem::ALL, crate::Profile::Gles3, [1, 1])?;
    let (gl, (plain, queue)) = (Rc::new(gl), open());
    let context = Context(plain.0.keeping(&gl));
    let watched = Rc::downgrade(&gl);
    let queue = Queue::new(&context, queue.device())?;
    let (memory, event) = (Memory::buffer(&context, 0, &[0; 8])?, queue.marker(&[])?);
    let part = memory.sub_buffer(0, 4)?.clone();
    drop((gl, context, queue, memory));
    assert!(watched.upgrade().is_some());
    drop(event);
    assert!(watched.upgrade().is_some());
    std::thread::spawn(|| drop(part)).join().unwrap();
    drop(crate::Context::new(crate::Profile::Gles3)?);
    assert!(watched.upgrade().is_none());
    Ok(())
}
