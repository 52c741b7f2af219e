//! The error code for each bad argument of an acquire and of a release.

use clgl_helpers::opencl::{self, Memory, Queue};
use clgl_helpers::sharing::Access;
use opencl_sys::cl_egl::CL_INVALID_EGL_OBJECT_KHR;
use opencl_sys::*;

use crate::catalog::{Catalog, Repeat};
use crate::raw_cl::{Arguments, refused};
use crate::rules;
use crate::spec::Spec;
use crate::stop::require;
use crate::subject::Subject;
use crate::trial::{Trial, Way};
use crate::view::View;

pub fn list(catalog: &mut Catalog) {
    /// Given good arguments, and a plain buffer, a complete event and a queue of another context to spoil them with.
    type Spoil = for<'a> fn(&mut Arguments<'a>, &'a (Memory, opencl::Event, Option<Queue>));
    let is_egl = catalog.way != Way::Gl;
    // The one case that gets that queue, since a context takes a GPU a fifth of a second.
    let elsewhere = if is_egl { "queue_of_another_context" } else { "queue_without_gl" };
    let (spec, not_shared, other_context): (Spec, &[cl_int], &[cl_int]) = match is_egl {
        true => (catalog.texture(8, 8), &[CL_INVALID_EGL_OBJECT_KHR], &[CL_INVALID_MEM_OBJECT]),
        false => (Spec::buffer(64), &[CL_INVALID_GL_OBJECT], &[CL_INVALID_CONTEXT]),
    };
    let cases: [(&str, Spoil, &[cl_int]); 11] = [
        ("no_objects", |call, _| call.objects = (0, vec![]), &[CL_SUCCESS]),
        ("list_without_a_count", |call, _| call.objects.0 = 0, &[CL_INVALID_VALUE]),
        ("count_without_a_list", |call, _| call.objects.1.clear(), &[CL_INVALID_VALUE]),
        ("null_object", |call, _| call.objects.1[0] = None, &[CL_INVALID_MEM_OBJECT]),
        ("plain_object", |call, other| call.objects.1[0] = Some(&other.0), not_shared),
        (
            "plain_object_after_a_shared_one",
            |call, other| call.objects = (2, vec![call.objects.1[0], Some(&other.0)]),
            not_shared,
        ),
        ("null_queue", |call, _| call.queue = None, &[CL_INVALID_COMMAND_QUEUE]),
        (elsewhere, |call, other| call.queue = other.2.as_ref(), other_context),
        (
            "wait_count_without_a_list",
            |call, _| call.waits = (1, vec![]),
            &[CL_INVALID_EVENT_WAIT_LIST],
        ),
        (
            "wait_list_without_a_count",
            |call, other| call.waits = (0, vec![Some(&other.1)]),
            &[CL_INVALID_EVENT_WAIT_LIST],
        ),
        ("null_event", |call, _| call.waits = (1, vec![None]), &[CL_INVALID_EVENT_WAIT_LIST]),
    ];
    for (word, is_release) in [("acquire", false), ("release", true)] {
        for (name, spoil, codes) in cases {
            let body = move |trial: &Trial<'_>, spec| {
                let subject = Subject::new(trial, spec, Access::Read)?;
                let (view, queue, device) =
                    (View::new(&subject)?, trial.new_queue(0)?, trial.device());
                let plain =
                    (name == elsewhere).then(|| opencl::Context::new(device)).transpose()?;
                let others = (
                    trial.plain_buffer(&[0; 4])?,
                    queue.marker(&[])?,
                    plain.as_ref().map(|plain| Queue::new(plain, device)).transpose()?,
                );
                let objects = (1, vec![Some(view.memory())]);
                let mut call = Arguments { queue: Some(&queue), objects, waits: (0, vec![]) };
                spoil(&mut call, &others);
                let attempt = || {
                    let (result, has_event) = trial.raw()?.hand_over(is_egl, is_release, &call)?;
                    queue.finish()?;
                    refused(result, codes)?;
                    require(!has_event || codes == [CL_SUCCESS], "the refused call made an event")
                };
                if is_release { view.acquired(attempt) } else { attempt() }
            };
            let name = format!("error/{word}/{name}");
            catalog.add(name, rules::HAND_OVER_ERRORS, Repeat::Nowhere, spec, body);
        }
    }
}
