//! Shared objects and contexts that come and go.

use clgl_helpers::compare::Tolerance;
use clgl_helpers::opencl::{Memory, Queue};
use clgl_helpers::sharing::Access;
use opencl_sys::*;

use crate::catalog::{Catalog, Repeat, frame};
use crate::gate::{self, Gate};
use crate::raw_cl::refused;
use crate::rules;
use crate::spec::Spec;
use crate::stop::{Checked, during};
use crate::subject::Subject;
use crate::trial::{Trial, without_gl};
use crate::view::{Route, View};

pub fn list(catalog: &mut Catalog) {
    type Body = fn(&Trial<'_>, Spec) -> Checked;
    let checks: [(&str, _, _, Body); 6] = [
        ("shared_again_and_again", rules::LIFETIME, Repeat::OnEitherSide, shared_again),
        ("new_object_with_an_old_name", rules::LIFETIME, Repeat::OnEitherSide, old_name),
        ("retained", rules::LIFETIME, Repeat::Nowhere, retained),
        ("released_while_commands_wait", rules::LIFETIME, Repeat::InOpencl, released_early),
        ("context_released_first", rules::LIFETIME, Repeat::Nowhere, context_first),
        ("deleted_in_gl", rules::DELETED, Repeat::Nowhere, deleted),
    ];
    for (word, spec) in [("texture", catalog.texture(33, 17)), ("buffer", Spec::buffer(1001))] {
        for (name, rule, repeat, body) in checks {
            catalog
                .add(format_args!("lifetime/{name}/{word}"), rule, repeat, spec, body)
                .is_undefined = rule == rules::DELETED;
        }
    }
}

/// The GL object outlives each memory object. A driver that leaks a handle for each runs out.
fn shared_again(trial: &Trial<'_>, spec: Spec) -> Checked {
    let subject = Subject::new(trial, spec, Access::ReadWrite)?;
    (1..=1100).try_for_each(|number| {
        let once = || {
            let view = View::new(&subject)?;
            if number % 100 == 1 { frame(&subject, &view, Route::Host) } else { Ok(()) }
        };
        during(format_args!("memory object {number}"), once())
    })?;
    subject.verify()
}

/// GL may give a deleted object's name to the next one, whose size differs every other time.
fn old_name(trial: &Trial<'_>, spec: Spec) -> Checked {
    let other =
        if spec.is_buffer() { Spec::buffer(77) } else { Spec::texture(trial.profile, 9, 40) };
    [spec, spec, other, other, spec].into_iter().try_for_each(|spec| {
        let subject = Subject::new(trial, spec, Access::ReadWrite)?;
        frame(&subject, &View::new(&subject)?, Route::Host)
    })
}

fn retained(trial: &Trial<'_>, spec: Spec) -> Checked {
    let (subject, raw) = (Subject::new(trial, spec, Access::ReadWrite)?, trial.raw()?);
    for _ in 0..10 {
        let view = View::new(&subject)?;
        drop(view.memory().clone());
        raw.object_info(Some(view.memory()), [true; 2])?;
        frame(&subject, &view, Route::Host)?;
        drop(view);
        // Most likely it gets the same handle.
        let plain = trial.plain_buffer(&[0; 4])?;
        during(
            "a new plain buffer",
            refused(raw.object_info(Some(&plain), [true; 2]), &[CL_INVALID_GL_OBJECT]),
        )?;
    }
    Ok(())
}

/// No object may be released while a user event holds commands, so it goes just after they start.
fn released_early(trial: &Trial<'_>, spec: Spec) -> Checked {
    let subject = Subject::new(trial, spec, Access::ReadWrite)?;
    let (view, queue, hand_over) = (View::new(&subject)?, trial.new_queue(0)?, trial.hand_over());
    let next = subject.fresh()?;
    let (source, memory) =
        (trial.plain_buffer(view.reordered(next.clone()).bytes())?, view.memory());
    let gate = Gate::new(trial.context())?;
    without_gl(|| {
        gate.allowing(gate::ACQUIRE, || hand_over.acquire(&queue, &[memory], &[gate.event()]))?;
        queue.copy(&source, memory, &[])?;
        gate.allowing(gate::RELEASE, || hand_over.release(&queue, &[memory], &[]))
    })?;
    gate.open()?;
    drop(view);
    queue.finish()?;
    subject.expect(next);
    subject.verify()
}

/// Its queue and its memory object keep a context alive.
fn context_first(trial: &Trial<'_>, spec: Spec) -> Checked {
    let subject = Subject::new(trial, spec, Access::Read)?;
    let (view, context) = (View::new(&subject)?, trial.gl().share_with(trial.device())?);
    let queue = Queue::new(&context, trial.device())?;
    let memory = Memory::from_gl(&context, CL_MEM_READ_ONLY, subject.object)?;
    drop(context);
    let mut seen = subject.fresh()?;
    queue.acquire(&[&memory])?;
    queue.read(&memory, seen.bytes_mut())?;
    queue.release_after(&[&memory], &[])?.wait()?;
    subject.compare("OpenCL reads", &view.reordered(seen), Tolerance::EXACT)
}

/// Any result will do, as long as the process lives and another object can still be shared.
fn deleted(trial: &Trial<'_>, spec: Spec) -> Checked {
    let subject = Subject::new(trial, spec, Access::ReadWrite)?;
    let (memory, mut pixels) = (View::new(&subject)?.memory().clone(), subject.expected());
    drop(subject);
    trial.finish_gl()?;
    let queue = trial.new_queue(0)?;
    let _ = queue.acquire(&[&memory]).and_then(|()| queue.read(&memory, pixels.bytes_mut()));
    let _ = queue.release(&[&memory]).and_then(|()| queue.finish());
    drop(memory);
    let subject = Subject::new(trial, spec, Access::ReadWrite)?;
    frame(&subject, &View::new(&subject)?, Route::Host)
}
