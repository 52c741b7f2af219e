//! Buffers of every size and kind of storage, and objects made over them.

use clgl_helpers::compare::Tolerance;
use clgl_helpers::opencl::Memory;
use clgl_helpers::sharing::Access;
use clgl_helpers::{BufferStorage, Result};
use opencl_sys::*;

use crate::catalog::{Catalog, Repeat};
use crate::spec::Spec;
use crate::stop::Checked;
use crate::subject::Subject;
use crate::trial::Trial;
use crate::view::{Route, View};
use crate::{rules, support};

pub fn list(catalog: &mut Catalog) {
    use BufferStorage::{Immutable, Mutable};
    const MAPPED: u32 = gl::MAP_READ_BIT | gl::MAP_WRITE_BIT;
    let storages = [
        ("static_draw", Mutable(gl::STATIC_DRAW)),
        ("dynamic_draw", Mutable(gl::DYNAMIC_DRAW)),
        ("stream_draw", Mutable(gl::STREAM_DRAW)),
        ("static_copy", Mutable(gl::STATIC_COPY)),
        ("stream_read", Mutable(gl::STREAM_READ)),
        ("immutable", Immutable(0)),
        ("immutable_dynamic", Immutable(gl::DYNAMIC_STORAGE_BIT)),
        ("immutable_mappable", Immutable(MAPPED)),
        ("immutable_client", Immutable(MAPPED | gl::CLIENT_STORAGE_BIT)),
        ("mapped_persistently", Immutable(MAPPED | gl::MAP_PERSISTENT_BIT)),
        ("mapped_coherently", Immutable(MAPPED | gl::MAP_PERSISTENT_BIT | gl::MAP_COHERENT_BIT)),
    ];
    for route in [Route::Kernel, Route::Host] {
        for (word, storage) in storages {
            let spec = Spec::Buffer { bytes: 1001, storage };
            let rule =
                if matches!(storage, Mutable(_)) { rules::BUFFER } else { rules::BUFFER_STORAGE };
            catalog.add_trips(format_args!("buffer/storage/{word}"), rule, spec, route);
        }
        for bytes in [1, 3, 4096, 65537, (2 << 20) + 5, (16 << 20) + 5] {
            let name = format!("size/buffer/{bytes}");
            catalog.add_trips(name, rules::BUFFER, Spec::buffer(bytes), route).is_quick =
                bytes < 1 << 20 || bytes < 4 << 20 && route == Route::Host;
        }
    }
    for route in [Route::Map, Route::CopyBuffer, Route::Fill, Route::Part] {
        catalog.add_trips("command/buffer", rules::HAND_OVER, Spec::buffer(1001), route);
    }
    catalog.add(
        "buffer/sub_buffer",
        rules::BUFFER,
        Repeat::InOpencl,
        Spec::buffer(8192),
        |trial, spec| {
            let start =
                trial.device().value::<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN)? as usize / 8;
            through(trial, spec, start..start + 100, |memory| memory.sub_buffer(start, 100))
        },
    );
    catalog.add(
        "buffer/as_image",
        rules::BUFFER_AS_IMAGE,
        Repeat::InOpencl,
        Spec::buffer(256),
        |trial, spec| {
            support::need_size(trial, Spec::texture(trial.profile, 64, 1))?;
            through(trial, spec, 0..256, |memory| {
                memory.as_image(trial.context(), (CL_RGBA, CL_UNORM_INT8), 64)
            })
        },
    );
}

/// Takes the bytes in `range` both ways through an object that `derive` makes over a shared buffer.
fn through(
    trial: &Trial<'_>,
    spec: Spec,
    range: std::ops::Range<usize>,
    derive: impl Fn(&Memory) -> Result<Memory>,
) -> Checked {
    let subject = Subject::new(trial, spec, Access::ReadWrite)?;
    let view = View::in_use(&subject)?;
    let derived = derive(view.memory())?;
    for _ in 0..2 {
        subject.upload()?;
        view.acquired(|| {
            let mut pixels = subject.expected();
            trial.queue().read(&derived, &mut pixels.bytes_mut()[range.clone()])?;
            subject.compare("OpenCL reads", &pixels, Tolerance::EXACT)?;
            let fresh = subject.fresh()?;
            trial.queue().write(&derived, &fresh.bytes()[range.clone()])?;
            pixels.bytes_mut()[range.clone()].copy_from_slice(&fresh.bytes()[range.clone()]);
            subject.expect(pixels);
            Ok(())
        })?;
        subject.verify()?;
    }
    Ok(())
}
