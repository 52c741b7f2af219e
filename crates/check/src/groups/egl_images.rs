//! What only EGL images have. Their other checks are those of shared textures.

use std::ptr::null_mut;

use clgl_helpers::sharing::Access;
use clgl_helpers::{ErrorKind, Format, TextureDesc};
use opencl_sys::cl_egl::{CL_EGL_RESOURCE_NOT_ACQUIRED_KHR, CL_INVALID_EGL_OBJECT_KHR};
use opencl_sys::*;

use crate::catalog::{Catalog, Repeat, frame};
use crate::raw_cl::{EglHandles, refused};
use crate::rules;
use crate::spec::{RENDERBUFFER, Spec};
use crate::stop::{Checked, require};
use crate::subject::Subject;
use crate::trial::Trial;
use crate::view::{Route, View};

/// The only flags that a driver must accept.
const REQUIRED: cl_mem_flags = CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS;

pub fn list(catalog: &mut Catalog) {
    let texture = catalog.texture(7, 5);
    catalog.add("functions", rules::EGL_FUNCTIONS, Repeat::Nowhere, texture, functions);
    for slice in 0..3 {
        let spec = Spec::Slice { desc: TextureDesc::new_3d(7, 5, 3, Format::RGBA8), slice };
        for route in [Route::Kernel, Route::Host] {
            catalog.add_trips(format_args!("slice/{slice}"), rules::EGL_IMAGE, spec, route);
        }
    }
    for (word, spec) in [("texture", texture), ("renderbuffer", (RENDERBUFFER.make)(Format::RGBA8))]
    {
        for (name, destroys_image) in [("outlives_its_source", false), ("outlives_both", true)] {
            let body = move |trial: &Trial<'_>, spec| outlives(trial, spec, destroys_image);
            catalog.add(
                format_args!("lifetime/{name}/{word}"),
                rules::EGL_SIBLING,
                Repeat::Nowhere,
                spec,
                body,
            );
        }
    }
    errors(catalog, texture);
    catalog
        .add("not_acquired", rules::EGL_NOT_ACQUIRED, Repeat::Nowhere, texture, not_acquired)
        .is_undefined = true;
}

/// Like every other check, it is skipped unless an image can be made: a driver may refuse them all,
/// and has then passed nothing.
fn functions(trial: &Trial<'_>, spec: Spec) -> Checked {
    let names = [
        c"clCreateFromEGLImageKHR",
        c"clEnqueueAcquireEGLObjectsKHR",
        c"clEnqueueReleaseEGLObjectsKHR",
    ];
    trial.has_functions("cl_khr_egl_image", &names)?;
    View::new(&Subject::new(trial, spec, Access::Read)?).map(drop)
}

fn outlives(trial: &Trial<'_>, spec: Spec, destroys_image: bool) -> Checked {
    let (source, record) =
        (Subject::new(trial, spec, Access::Read)?, Subject::new(trial, spec, Access::Read)?);
    record.expect(source.expected());
    let mut view = View::of_egl_image(&record, source.egl_image()?)?;
    drop(source);
    if destroys_image {
        view.destroy_egl_image();
    }
    // It may take the memory that the source has left.
    let _next = Subject::new(trial, spec, Access::Read)?;
    view.acquired(|| view.verify(Route::Kernel))
}

/// The behaviour is undefined, but the specification has a code for a driver that notices.
fn not_acquired(trial: &Trial<'_>, spec: Spec) -> Checked {
    let subject = Subject::new(trial, spec, Access::Read)?;
    let (view, queue) = (View::new(&subject)?, trial.new_queue(0)?);
    let copy = trial.plain_buffer(subject.expected().bytes())?;
    let status = match queue.copy(view.memory(), &copy, &[]) {
        Ok(event) => event.wait().map_or_else(|_| event.status(), |()| Ok(CL_COMPLETE))?,
        Err(error) => match error.kind() {
            ErrorKind::Cl { code, .. } => code,
            _ => return Err(error.into()),
        },
    };
    refused(
        clgl_helpers::opencl::check("the command", status),
        &[CL_EGL_RESOURCE_NOT_ACQUIRED_KHR, CL_SUCCESS],
    )?;
    frame(&subject, &view, Route::Kernel)
}

/// The arguments of `clCreateFromEGLImageKHR`.
struct Call {
    has_context: bool,
    handles: EglHandles,
    is_destroyed: bool,
    flags: cl_mem_flags,
    properties: &'static [[isize; 2]],
}

fn errors(catalog: &mut Catalog, spec: Spec) {
    // Flags that the extension does not have are not supported for the image either.
    const BAD_FLAGS: &[cl_int] = &[CL_INVALID_VALUE, CL_INVALID_OPERATION];
    type Case = (&'static str, fn(&mut Call), &'static [cl_int]);
    let cases: [Case; 8] = [
        ("empty_properties", |_| (), &[CL_SUCCESS]),
        ("null_context", |call| call.has_context = false, &[CL_INVALID_CONTEXT]),
        (
            "null_display",
            |call| call.handles.0 = null_mut(),
            &[CL_INVALID_VALUE, CL_INVALID_EGL_OBJECT_KHR],
        ),
        ("null_image", |call| call.handles.1 = null_mut(), &[CL_INVALID_EGL_OBJECT_KHR]),
        ("destroyed_image", |call| call.is_destroyed = true, &[CL_INVALID_EGL_OBJECT_KHR]),
        ("unknown_property", |call| call.properties = &[[0x7777, 1]], &[CL_INVALID_VALUE]),
        ("two_access_flags", |call| call.flags |= CL_MEM_WRITE_ONLY, BAD_FLAGS),
        ("host_pointer_flag", |call| call.flags |= CL_MEM_ALLOC_HOST_PTR, BAD_FLAGS),
    ];
    for (name, spoil, codes) in cases {
        let body = move |trial: &Trial<'_>, spec| {
            View::new(&Subject::new(trial, spec, Access::Read)?)?;
            let subject = Subject::new(trial, spec, Access::Read)?;
            let image = subject.egl_image()?;
            let mut call = Call {
                has_context: true,
                handles: image.raw(),
                is_destroyed: false,
                flags: REQUIRED,
                properties: &[],
            };
            spoil(&mut call);
            let _kept = (!call.is_destroyed).then_some(image);
            let raw = trial.raw()?.in_context(call.has_context.then(|| trial.context()));
            let share = |has_room| {
                raw.shares_egl_image(call.handles, call.flags, call.properties, has_room)
            };
            refused(share(true), codes)?;
            require(
                share(false)? == (codes == [CL_SUCCESS]),
                "the result differs with a null errcode_ret",
            )
        };
        catalog.add(
            format_args!("error/image/{name}"),
            rules::EGL_IMAGE_ERRORS,
            Repeat::Nowhere,
            spec,
            body,
        );
    }
}
