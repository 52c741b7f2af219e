//! The same objects frame after frame, written by each kind of GL command.

use clgl_helpers::opencl::Region;
use clgl_helpers::sharing::Access;
use clgl_helpers::{Format, TextureDesc};
use opencl_sys::*;

use crate::catalog::{Catalog, Repeat, frame};
use crate::raw_gl::RawGl;
use crate::spec::{RENDERBUFFER, Spec, format_word};
use crate::stop::{Checked, Side, during, equal, not_promised, require};
use crate::subject::Subject;
use crate::trial::{Trial, Way};
use crate::view::{Route, View};
use crate::{data, rules};

const FRAMES: usize = 6;

pub fn list(catalog: &mut Catalog) {
    let renderbuffer = (RENDERBUFFER.make)(Format::RGBA8);
    let objects = [
        ("texture", catalog.texture(33, 17)),
        ("renderbuffer", renderbuffer),
        ("buffer", Spec::buffer(1001)),
    ];
    for (word, spec) in objects {
        let mut add = |name: &str, rule, repeat, body: fn(&Trial<'_>, Spec) -> Checked| {
            catalog.add(format_args!("frames/{word}/{name}"), rule, repeat, spec, body);
        };
        add("a_hundred", rules::HAND_OVER, Repeat::OnEitherSide, a_hundred);
        add("nothing_written", rules::HAND_OVER, Repeat::OnEitherSide, nothing_written);
        add("host_writes_read_only", rules::HAND_OVER, Repeat::OnEitherSide, host_writes_read_only);
        add("shared_twice", rules::SHARED_TWICE, Repeat::OnEitherSide, shared_twice);
        add("gl_state_stays", rules::BINDINGS, Repeat::Nowhere, gl_state_stays);
    }
    let [texture, renderbuffer, buffer] = objects.map(|(_, spec)| spec);
    let mut mixed = vec![texture, buffer, renderbuffer, texture, buffer];
    let is_egl = catalog.way != Way::Gl;
    mixed.retain(|spec| !is_egl || spec.can_be_egl_image());
    catalog.add(
        "frames/several_objects_at_once",
        rules::HAND_OVER,
        Repeat::InOpencl,
        texture,
        move |trial, _| several(trial, &mixed),
    );
    for (word, spec) in
        [("texture", catalog.texture(1024, 1024)), ("buffer", Spec::buffer(16 << 20))]
    {
        let name = format!("frames/{word}/updated_before_the_first_acquire");
        catalog.add(name, rules::HAND_OVER, Repeat::InOpencl, spec, updated_first).is_quick = false;
    }
    const QUICK: [Format; 5] =
        [Format::RGBA8, Format::RGBA16F, Format::RGBA32UI, Format::R32F, Format::R8I];
    // Drawing may change sRGB and signed normalised values.
    let is_exact = |format: &Format| {
        format.cl.is_some_and(|(order, ty)| {
            [CL_R, CL_RG, CL_RGBA].contains(&order)
                && ![CL_SNORM_INT8, CL_SNORM_INT16].contains(&ty)
        })
    };
    for format in Format::ALL.iter().copied().filter(is_exact) {
        let spec = TextureDesc::new_2d(67, 35, format).into();
        let word = format_word(format);
        catalog
            .add(
                format_args!("frames/drawn/{word}"),
                rules::HAND_OVER,
                Repeat::OnEitherSide,
                spec,
                drawn,
            )
            .is_quick = QUICK.contains(&format);
        catalog
            .add(
                format_args!("frames/cleared/{word}"),
                rules::HAND_OVER,
                Repeat::OnEitherSide,
                spec,
                cleared,
            )
            .is_quick = QUICK.contains(&format);
    }
    let image = TextureDesc::new_2d(7, 5, Format::RGBA8).immutable().into();
    for (word, spec) in [("texture", image), ("buffer", Spec::buffer(140))] {
        catalog.add(
            format_args!("frames/stored_by_a_shader/{word}"),
            rules::HAND_OVER,
            Repeat::OnEitherSide,
            spec,
            stored,
        );
    }
}

/// Some frames have new data from GL and some have none, since a driver may track what has changed.
fn a_hundred(trial: &Trial<'_>, spec: Spec) -> Checked {
    let subject = Subject::new(trial, spec, Access::ReadWrite)?;
    let view = View::in_use(&subject)?;
    (1..=100).try_for_each(|number| {
        if number % 3 != 0 {
            subject.upload()?;
        }
        during(format_args!("frame {number}"), frame(&subject, &view, Route::Host))
    })
}

/// GL writes as soon as the object is shared. OpenCL then reads its end at once,
/// where a copy that GL has not finished comes last.
fn updated_first(trial: &Trial<'_>, spec: Spec) -> Checked {
    let subject = Subject::new(trial, spec, Access::Read)?;
    let (next, [width, height, _]) = (subject.fresh()?, spec.size());
    let end = Region { origin: [width - 256, height - 1, 0], size: [256, 1, 1] };
    let mut seen = vec![0; spec.format().layout.image_bytes(end.size)?];
    let view = View::new(&subject)?;
    subject.write(&next)?;
    view.acquired(|| Ok(trial.queue().read_region(view.memory(), end, &mut seen)?))?;
    let expected = view.reordered(next);
    require(expected.bytes().ends_with(&seen), "an update before the first acquire is late or lost")
}

fn nothing_written(trial: &Trial<'_>, spec: Spec) -> Checked {
    [Access::Write, Access::ReadWrite].into_iter().try_for_each(|access| {
        let subject = Subject::new(trial, spec, access)?;
        let view = View::in_use(&subject)?;
        subject.upload()?;
        view.acquired(|| Ok(()))?;
        subject.verify()
    })
}

fn host_writes_read_only(trial: &Trial<'_>, spec: Spec) -> Checked {
    let subject = Subject::new(trial, spec, Access::Read)?;
    let view = View::new(&subject)?;
    view.acquired(|| view.write(Route::Host))?;
    subject.verify()
}

/// Both memory objects are the one GL object, so the release of the idle one undoes nothing.
fn shared_twice(trial: &Trial<'_>, spec: Spec) -> Checked {
    let subject = Subject::new(trial, spec, Access::ReadWrite)?;
    let views = [View::new(&subject)?, View::new(&subject)?];
    views.iter().try_for_each(|view| frame(&subject, view, Route::Host))?;
    views[0].acquired(|| views[1].acquired(|| views[1].write(Route::Host)))?;
    during("with both acquired", subject.verify())
}

fn several(trial: &Trial<'_>, specs: &[Spec]) -> Checked {
    let subjects = specs.iter().map(|&spec| Subject::new(trial, spec, Access::ReadWrite));
    let subjects = subjects.collect::<Checked<Vec<_>>>()?;
    let views = subjects.iter().map(View::in_use).collect::<Checked<Vec<_>>>()?;
    let mut memories: Vec<_> = views.iter().map(View::memory).collect();
    for _ in 0..2 {
        subjects.iter().try_for_each(Subject::upload)?;
        trial.finish_gl()?;
        trial.hand_over().acquire(trial.queue(), &memories, &[])?;
        for (index, view) in views.iter().enumerate() {
            during(format_args!("object {index}"), view.verify(Route::Host))?;
            view.write(Route::Host)?;
        }
        memories.reverse();
        trial.hand_over().release(trial.queue(), &memories, &[])?.wait()?;
        for (index, subject) in subjects.iter().enumerate() {
            during(format_args!("object {index}"), subject.verify())?;
        }
    }
    Ok(())
}

/// Other objects are bound meanwhile, with state that would spoil a copy made in this context.
fn gl_state_stays(trial: &Trial<'_>, spec: Spec) -> Checked {
    let (subject, bound) =
        (Subject::new(trial, spec, Access::ReadWrite)?, Subject::new(trial, spec, Access::Read)?);
    let raw = RawGl(trial.gl());
    let _restore = raw.set_awkward_state(bound.object)?;
    let before = raw.state()?;
    let view = View::new(&subject)?;
    frame(&subject, &view, Route::Host)?;

    // These calls of the library would collect the error, so the queue is used directly.
    trial.finish_gl()?;
    raw.raise_invalid_value()?;
    trial.queue().acquire(&[view.memory()])?;
    trial.queue().release(&[view.memory()])?;
    trial.queue().finish()?;
    let (errors, after) = (raw.errors()?, raw.state()?);
    during("the bound object", bound.verify())?;
    not_promised(equal("the list of GL's pending errors", errors, vec![gl::INVALID_VALUE]))?;
    after.into_iter().zip(before).try_for_each(|((name, after), (_, before))| {
        not_promised(equal(&clgl_helpers::format::name(name), after, before))
    })
}

/// Frames in which `write` gives the object its data. Only OpenCL reads it, since a read in GL
/// could bring to memory what a GPU has so far kept in a cache or in compressed form.
fn written_by(view: &View<'_>, mut write: impl FnMut() -> Checked) -> Checked {
    (1..=FRAMES).try_for_each(|number| {
        write()?;
        during(format_args!("frame {number}"), view.acquired(|| view.verify(Route::Host)))
    })
}

fn drawn(trial: &Trial<'_>, spec: Spec) -> Checked {
    if trial.alone() == Some(Side::Opencl) {
        return a_hundred(trial, spec);
    }
    let subject = Subject::new(trial, spec, Access::ReadWrite)?;
    let level = subject.texture().expect("the spec is of a texture").level(0);
    let view = View::new(&subject)?;
    written_by(&view, || subject.draw())?;
    (0..FRAMES).try_for_each(|_| {
        view.acquired(|| view.write(Route::Host))?;
        subject.compare("a shader samples", &level.sample()?, subject.tolerance())
    })
}

/// The framebuffer stays bound, so nothing but the clear tells a driver that the texture changed.
fn cleared(trial: &Trial<'_>, spec: Spec) -> Checked {
    if trial.alone() == Some(Side::Opencl) {
        return a_hundred(trial, spec);
    }
    trial.need_gl(30, 30, "glClearBuffer")?;
    let (subject, raw) = (Subject::new(trial, spec, Access::Read)?, RawGl(trial.gl()));
    let _framebuffer = raw.bind_framebuffer(subject.object)?;
    written_by(&View::new(&subject)?, || {
        let pixels = data::uniform(subject.fresh()?);
        let color = data::to_kernel(&pixels, spec.format())[0];
        raw.clear(data::built_in_suffix(spec.format().layout), color)
            .map(|()| subject.expect(pixels))
    })
}

/// The object stays bound to its image unit or storage block.
fn stored(trial: &Trial<'_>, spec: Spec) -> Checked {
    if trial.alone() == Some(Side::Opencl) {
        return a_hundred(trial, spec);
    }
    trial.need_gl(43, 31, "compute shaders")?;
    let (subject, raw) = (Subject::new(trial, spec, Access::Read)?, RawGl(trial.gl()));
    let _program = raw.bind_storing_program(subject.object)?;
    written_by(&View::new(&subject)?, || {
        let (mut pixels, first) = (subject.expected(), trial.seed());
        for (word, index) in pixels.bytes_mut().chunks_mut(4).zip(0..) {
            word.copy_from_slice(&first.wrapping_add(index).to_le_bytes());
        }
        raw.store(first).map(|()| subject.expect(pixels))
    })
}
