//! `cl_khr_gl_event`: events from GL fences, and order without a finish.

use clgl_helpers::compare::Tolerance;
use clgl_helpers::opencl::{self, Event};
use clgl_helpers::sharing::Access;
use clgl_helpers::{Fence, Format, TextureDesc};
use opencl_sys::*;

use crate::catalog::{Catalog, Repeat};
use crate::outcome::{Outcome, during, equal, not_in_gl, require};
use crate::raw_cl::{RawCl, refused};
use crate::raw_gl::RawGl;
use crate::rules;
use crate::spec::Spec;
use crate::subject::Subject;
use crate::trial::without_gl;
use crate::view::{Route, View};

/// A race is lost only some of the time.
const FRAMES: usize = 8;

pub fn list(catalog: &mut Catalog) {
    // Large enough that a GPU is still busy with it when the call returns.
    let (large, small) = (TextureDesc::new_2d(512, 384, Format::RGBA8).into(), Spec::buffer(64));
    type Body = fn(&Subject<'_>, &View<'_>) -> Outcome;
    let checks: [(&str, _, Spec, Body); 12] = [
        ("implicit/acquire", rules::IMPLICIT, large, implicit_acquire),
        ("implicit/release", rules::IMPLICIT, large, |subject, view| {
            implicit_release(subject, view, false)
        }),
        ("implicit/release_with_events", rules::IMPLICIT, large, |subject, view| {
            implicit_release(subject, view, true)
        }),
        (
            "implicit/release_of_a_buffer",
            rules::IMPLICIT,
            Spec::buffer(1 << 20),
            |subject, view| implicit_release(subject, view, false),
        ),
        ("fence/event_info", rules::FENCE, small, event_info),
        ("fence/another_thread_waits", rules::FENCE, large, |subject, view| {
            another_thread(subject, view, false)
        }),
        ("fence/deleted_early", rules::FENCE, large, |subject, view| {
            another_thread(subject, view, true)
        }),
        ("error/fence/no_sync", rules::FENCE_ERRORS, small, no_sync),
        ("error/fence/other_share_group", rules::FENCE_ERRORS, small, other_share_group),
        ("error/fence/status_is_set", rules::FENCE_ERRORS, small, status_is_set),
        ("error/fence/no_gl_context", rules::FENCE_ERRORS, small, no_gl_context),
        ("error/fence/other_commands", rules::FENCE_ERRORS, small, other_commands),
    ];
    for (name, rule, spec, body) in checks {
        catalog.add(name, rule, Repeat::Nowhere, spec, move |trial, spec| {
            trial.need("cl_khr_gl_event")?;
            trial.need_gl(32, 30, "fences")?;
            let subject = Subject::new(trial, spec, Access::ReadWrite)?;
            body(&subject, &View::new(&subject)?)
        });
    }
}

fn implicit_acquire(subject: &Subject<'_>, view: &View<'_>) -> Outcome {
    let queue = subject.trial.queue();
    (1..=FRAMES).try_for_each(|number| {
        subject.draw()?;
        queue.acquire(&[view.memory()])?;
        let seen = view.verify(Route::Host);
        queue.release(&[view.memory()])?;
        queue.finish()?;
        during(format_args!("frame {number}"), seen)
    })
}

fn implicit_release(subject: &Subject<'_>, view: &View<'_>, with_events: bool) -> Outcome {
    let (queue, memory) = (subject.trial.queue(), view.memory());
    (1..=FRAMES).try_for_each(|number| {
        queue.acquire(&[memory])?;
        view.write(Route::Kernel)?;
        let _event = match with_events {
            true => Some(queue.release_after(&[memory], &[&queue.marker(&[])?])?),
            false => queue.release(&[memory]).map(|()| None)?,
        };
        let seen = subject.verify();
        queue.finish()?;
        during(format_args!("frame {number}"), seen)
    })
}

fn fence_event(subject: &Subject<'_>) -> Outcome<(Fence, Event)> {
    let fence = Fence::new(subject.trial.gl())?;
    let event = subject.trial.session().event(&fence)?;
    Ok((fence, event))
}

fn event_info(subject: &Subject<'_>, _: &View<'_>) -> Outcome {
    let (fence, event) = fence_event(subject)?;
    equal(
        "CL_EVENT_COMMAND_TYPE",
        event.value(CL_EVENT_COMMAND_TYPE)?,
        CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR,
    )?;
    equal("CL_EVENT_COMMAND_QUEUE", event.value(CL_EVENT_COMMAND_QUEUE)?, 0_usize)?;
    equal(
        "CL_EVENT_CONTEXT",
        event.value(CL_EVENT_CONTEXT)?,
        subject.trial.context().raw().addr(),
    )?;
    let status = event.status()?;
    require(
        [CL_SUBMITTED, CL_COMPLETE].contains(&status),
        format_args!("the event's status is {status}"),
    )?;
    event.wait()?;
    equal("after the wait, the event's status", event.status()?, CL_COMPLETE)?;
    require(fence.is_signalled()?, "the event is complete, but its fence is not")
}

fn another_thread(subject: &Subject<'_>, view: &View<'_>, deletes_fence: bool) -> Outcome {
    let (queue, memory) = (subject.trial.queue(), view.memory());
    (1..=FRAMES).try_for_each(|number| {
        subject.draw()?;
        let (fence, event) = fence_event(subject)?;
        let _kept = (!deletes_fence).then_some(fence);
        let mut seen = subject.expected();
        without_gl(|| {
            queue.acquire_after(&[memory], &[&event])?;
            queue.read(memory, seen.bytes_mut())?;
            queue.release_after(&[memory], &[])?.wait()
        })?;
        let outcome = subject.compare("OpenCL reads", &view.reordered(seen), Tolerance::EXACT);
        during(format_args!("frame {number}"), outcome)
    })
}

fn no_sync(subject: &Subject<'_>, _: &View<'_>) -> Outcome {
    let (raw, gl) = (RawCl::new(subject.trial)?, subject.trial.gl());
    let deleted = Fence::new(gl)?.raw();
    gl.finish()?;
    during("a null sync", refused(raw.event(std::ptr::null_mut()), &[CL_INVALID_GL_OBJECT]))?;
    during("a deleted sync", refused(raw.event(deleted), &[CL_INVALID_GL_OBJECT]))
}

fn other_share_group(subject: &Subject<'_>, _: &View<'_>) -> Outcome {
    let other = subject.trial.gl_maker()()?;
    let fence = Fence::new(&other)?;
    other.finish()?;
    if RawGl::new(subject.trial.gl())?.is_sync(fence.raw()) {
        return not_in_gl("a sync that only another share group knows");
    }
    refused(RawCl::new(subject.trial)?.event(fence.raw()), &[CL_INVALID_GL_OBJECT])
}

fn status_is_set(subject: &Subject<'_>, _: &View<'_>) -> Outcome {
    let (_fence, event) = fence_event(subject)?;
    refused(RawCl::new(subject.trial)?.complete(&event), &[CL_INVALID_EVENT])
}

fn no_gl_context(subject: &Subject<'_>, _: &View<'_>) -> Outcome {
    let (fence, plain) =
        (Fence::new(subject.trial.gl())?, opencl::Context::new(subject.trial.device())?);
    [None, Some(&plain)].into_iter().try_for_each(|context| {
        refused(
            RawCl::new(subject.trial)?.in_context(context).event(fence.raw()),
            &[CL_INVALID_CONTEXT],
        )
    })
}

fn other_commands(subject: &Subject<'_>, view: &View<'_>) -> Outcome {
    let ((_fence, event), queue) = (fence_event(subject)?, subject.trial.new_queue(0)?);
    view.acquired(|| {
        during("a marker", refused(queue.marker(&[&event]), &[CL_INVALID_EVENT]))?;
        during("a fill", refused(queue.fill(view.memory(), &[0], &[&event]), &[CL_INVALID_EVENT]))?;
        during(
            "a release",
            refused(queue.release_after(&[view.memory()], &[&event]), &[CL_INVALID_EVENT]),
        )
    })
}
