//! Events from the fences of GL and of EGL, and order without a finish.

use std::ffi::c_void;

use clgl_helpers::compare::Tolerance;
use clgl_helpers::opencl::{self, Event};
use clgl_helpers::sharing::Access;
use clgl_helpers::{Context, EglFence, ErrorKind, Fence, Format, TextureDesc};
use opencl_sys::cl_egl::{CL_COMMAND_EGL_FENCE_SYNC_OBJECT_KHR, CL_INVALID_EGL_OBJECT_KHR};
use opencl_sys::*;

use crate::catalog::{Catalog, Repeat};
use crate::raw_cl::refused;
use crate::raw_gl::RawGl;
use crate::rules::{self, Rule};
use crate::spec::Spec;
use crate::stop::{Checked, during, equal, not_in_gl, not_in_opencl, require};
use crate::subject::{Subject, made};
use crate::trial::{Trial, Way, without_gl};
use crate::view::{Route, View};

/// A race is lost only some of the time.
const FRAMES: usize = 8;

pub fn list(catalog: &mut Catalog) {
    type Body = fn(&Subject<'_>, &View<'_>) -> Checked;
    // Large enough that a GPU is still busy with it when the call returns.
    let large = TextureDesc::new_2d(512, 384, Format::RGBA8).into();
    let is_egl = catalog.way == Way::EglEvent;
    let (rule, errors, small) = match is_egl {
        true => (rules::EGL_FENCE, rules::EGL_FENCE_ERRORS, catalog.texture(8, 8)),
        false => (rules::FENCE, rules::FENCE_ERRORS, Spec::buffer(64)),
    };
    let mut checks: Vec<(&str, Rule, Spec, Body)> = vec![
        ("fence/event_info", rule, small, event_info),
        ("fence/another_thread_waits", rule, large, |subject, view| {
            another_thread(subject, view, false)
        }),
        ("fence/deleted_early", rule, large, |subject, view| another_thread(subject, view, true)),
        ("error/fence/no_sync", errors, small, no_sync),
        ("error/fence/status_is_set", errors, small, status_is_set),
        ("error/fence/no_gl_context", errors, small, no_gl_context),
        ("error/fence/other_commands", errors, small, other_commands),
    ];
    let own: &[(&str, Rule, Spec, Body)] = match is_egl {
        true => &[("functions", rules::EGL_FUNCTIONS, small, |subject, _| {
            subject.trial.has_functions("cl_khr_egl_event", &[c"clCreateEventFromEGLSyncKHR"])
        })],
        false => &[
            ("error/fence/other_share_group", errors, small, other_share_group),
            ("implicit/acquire", rules::IMPLICIT_ACQUIRE, large, implicit_acquire),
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
        ],
    };
    checks.extend(own);
    for (name, rule, spec, body) in checks {
        catalog.add(name, rule, Repeat::Nowhere, spec, move |trial, spec| {
            if !is_egl && rule != rules::IMPLICIT_ACQUIRE {
                trial.need("cl_khr_gl_event")?;
                trial.need_gl(32, 30, "fences")?;
            }
            let subject =
                Subject::new(trial, spec, if is_egl { Access::Read } else { Access::ReadWrite })?;
            body(&subject, &View::new(&subject)?)
        });
    }
}

/// A fence of the API whose objects the trial shares.
enum AnyFence {
    Gl(Fence),
    Egl(EglFence),
}

impl AnyFence {
    fn new(trial: &Trial<'_>) -> Checked<Self> {
        Ok(match trial.is_egl() {
            true => Self::Egl(made(EglFence::new(trial.gl()))?),
            false => Self::Gl(Fence::new(trial.gl())?),
        })
    }

    /// EGL's display, and the sync.
    fn raw(&self) -> (Option<*mut c_void>, *mut c_void) {
        match self {
            Self::Gl(fence) => (None, fence.raw()),
            Self::Egl(fence) => (Some(fence.raw().0), fence.raw().1),
        }
    }
}

fn implicit_acquire(subject: &Subject<'_>, view: &View<'_>) -> Checked {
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

fn implicit_release(subject: &Subject<'_>, view: &View<'_>, with_events: bool) -> Checked {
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

fn fence_event(subject: &Subject<'_>) -> Checked<(AnyFence, Event)> {
    let (fence, context) = (AnyFence::new(subject.trial)?, subject.trial.context());
    let event = match &fence {
        AnyFence::Gl(fence) => fence.event(context),
        AnyFence::Egl(fence) => fence.event(context),
    };
    let wants_gl = |error: &clgl_helpers::Error| {
        matches!(error.kind(), ErrorKind::Cl { code: CL_INVALID_CONTEXT, .. })
    };
    if event.as_ref().is_err_and(wants_gl)
        && !context.values::<isize>(CL_CONTEXT_PROPERTIES)?.contains(&CL_GL_CONTEXT_KHR)
    {
        return not_in_opencl("EGL fences in a context without GL");
    }
    Ok((fence, event?))
}

fn event_info(subject: &Subject<'_>, view: &View<'_>) -> Checked {
    let ((fence, event), queue) = (fence_event(subject)?, subject.trial.queue());
    let kind = match fence {
        AnyFence::Gl(_) => CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR,
        AnyFence::Egl(_) => CL_COMMAND_EGL_FENCE_SYNC_OBJECT_KHR,
    };
    equal("CL_EVENT_COMMAND_TYPE", event.value(CL_EVENT_COMMAND_TYPE)?, kind)?;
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
    if let AnyFence::Gl(fence) = &fence {
        event.wait()?;
        require(fence.is_signalled()?, "the event is complete, but its fence is not")?;
    } else {
        // Only these may consume the event of an EGL fence.
        queue.acquire_after(&[view.memory()], &[&event])?;
        queue.release_after(&[view.memory()], &[&event])?.wait()?;
    }
    equal("after the wait, the event's status", event.status()?, CL_COMPLETE)
}

fn another_thread(subject: &Subject<'_>, view: &View<'_>, deletes_fence: bool) -> Checked {
    let (queue, memory) = (subject.trial.queue(), view.memory());
    (1..=FRAMES).try_for_each(|number| {
        let mut seen = subject.expected();
        let copy = subject.trial.plain_buffer(seen.bytes())?;
        subject.draw()?;
        let (fence, event) = fence_event(subject)?;
        let _kept = (!deletes_fence).then_some(fence);
        without_gl(|| {
            queue.acquire_after(&[memory], &[&event])?;
            queue.copy(memory, &copy, &[])?;
            queue.release_after(&[memory], &[])?.wait()?;
            queue.read(&copy, seen.bytes_mut())
        })?;
        let outcome = subject.compare("OpenCL reads", &view.reordered(seen), Tolerance::EXACT);
        during(format_args!("frame {number}"), outcome)
    })
}

fn no_sync(subject: &Subject<'_>, _: &View<'_>) -> Checked {
    let (raw, trial) = (subject.trial.raw()?, subject.trial);
    let codes = [if trial.is_egl() { CL_INVALID_EGL_OBJECT_KHR } else { CL_INVALID_GL_OBJECT }];
    let (fence, _event) = fence_event(subject)?;
    let (display, deleted) = AnyFence::new(trial)?.raw();
    trial.finish_gl()?;
    during("a null sync", refused(raw.event(display, std::ptr::null_mut()), &codes))?;
    during("a deleted sync", refused(raw.event(display, deleted), &codes))?;
    let no_display = |_| refused(raw.event(Some(std::ptr::null_mut()), fence.raw().1), &codes);
    during("a null display", display.map_or(Ok(()), no_display))
}

fn other_share_group(subject: &Subject<'_>, _: &View<'_>) -> Checked {
    let other = Context::at(subject.trial.place(), subject.trial.profile.into())?;
    let fence = Fence::new(&other)?;
    other.finish()?;
    if RawGl(subject.trial.gl()).is_sync(fence.raw())? {
        return not_in_gl("a sync that only another share group knows");
    }
    refused(subject.trial.raw()?.event(None, fence.raw()), &[CL_INVALID_GL_OBJECT])
}

fn status_is_set(subject: &Subject<'_>, _: &View<'_>) -> Checked {
    let (_fence, event) = fence_event(subject)?;
    refused(subject.trial.raw()?.complete(&event), &[CL_INVALID_EVENT])
}

/// A device without `cl_khr_gl_sharing` can take EGL's fences only in a context without GL, so that passes.
fn no_gl_context(subject: &Subject<'_>, _: &View<'_>) -> Checked {
    let (trial, fence) = (subject.trial, AnyFence::new(subject.trial)?);
    let plain = (!trial.is_egl()).then(|| opencl::Context::new(trial.device())).transpose()?;
    let (display, sync) = fence.raw();
    [None, plain.as_ref()].into_iter().try_for_each(|context| {
        refused(trial.raw()?.in_context(context).event(display, sync), &[CL_INVALID_CONTEXT])
    })
}

fn other_commands(subject: &Subject<'_>, view: &View<'_>) -> Checked {
    const REFUSED: &[cl_int] = &[CL_INVALID_EVENT];
    let ((_fence, event), trial) = (fence_event(subject)?, subject.trial);
    let (queue, copy) = (trial.new_queue(0)?, trial.plain_buffer(subject.expected().bytes())?);
    view.acquired(|| {
        during("a marker", refused(queue.marker(&[&event]), REFUSED))?;
        during("a copy", refused(queue.copy(view.memory(), &copy, &[&event]), REFUSED))?;
        match trial.is_egl() {
            true => Ok(()),
            false => during(
                "a release",
                refused(queue.release_after(&[view.memory()], &[&event]), REFUSED),
            ),
        }
    })
}
