//! Making a context that shares, and finding the devices for one.

use clgl_helpers::Context;
use clgl_helpers::headless::WindowSystem;
use clgl_helpers::opencl::Memory;
use clgl_helpers::sharing::Access;
use opencl_sys::*;

use crate::catalog::{Catalog, Repeat, round_trips};
use crate::outcome::{Outcome, equal, require};
use crate::raw_cl::{Creator, RawCl, refused};
use crate::rules;
use crate::spec::Spec;
use crate::subject::{Subject, made};
use crate::trial::{Contexts, Trial, without_gl};
use crate::view::Route;

pub fn list(catalog: &mut Catalog) {
    let spec = Spec::buffer(64);
    catalog.add("context/functions", rules::FUNCTIONS, Repeat::Nowhere, spec, functions);
    catalog.add("context/devices", rules::DEVICES, Repeat::Nowhere, spec, devices);
    for (word, creator) in [("for_a_device", Creator::Device), ("from_type", Creator::Type)] {
        catalog.add(
            format_args!("context/{word}"),
            rules::CONTEXT,
            Repeat::Nowhere,
            spec,
            move |trial, spec| created(trial, spec, creator),
        );
    }
    for &system in WindowSystem::ALL {
        let name = format!("context/window_system/{system:?}").to_lowercase();
        catalog.add(name, rules::CONTEXT, Repeat::Nowhere, spec, move |trial, spec| {
            on_window_system(trial, spec, system)
        });
    }
    errors(catalog);
}

fn functions(trial: &Trial<'_>, _: Spec) -> Outcome {
    let (device, platform) = (trial.device(), trial.device().platform()?);
    // The others are entry points of the loader itself.
    let extensions = [
        ("cl_khr_gl_sharing", c"clGetGLContextInfoKHR"),
        ("cl_khr_gl_event", c"clCreateEventFromGLsyncKHR"),
    ];
    for (extension, function) in extensions {
        require(
            !device.has_extension(extension)? || platform.extension_function(function)?.is_some(),
            format_args!("{extension} is listed, but {function:?} has no address"),
        )?;
    }
    require(
        !device.has_extension("cl_khr_gl_msaa_sharing")?
            || device.has_extension("cl_khr_gl_depth_images")?,
        "cl_khr_gl_msaa_sharing is listed without cl_khr_gl_depth_images",
    )
}

fn devices(trial: &Trial<'_>, _: Spec) -> Outcome {
    let raw = RawCl::new(trial)?;
    require(
        raw.lists_device()?,
        "CL_DEVICES_FOR_GL_CONTEXT_KHR lacks the device, although it shares with that context",
    )?;
    let all = raw.devices(&raw.properties, CL_DEVICES_FOR_GL_CONTEXT_KHR, None)?;
    let current = raw.devices(&raw.properties, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, None)?;
    require(
        current.len() <= 1 && current.iter().all(|device| all.contains(device)),
        "CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR is not one of CL_DEVICES_FOR_GL_CONTEXT_KHR",
    )
}

/// The properties come in another order than a session's, on a thread where GL is not current.
fn created(trial: &Trial<'_>, spec: Spec, creator: Creator) -> Outcome {
    let (subject, raw) = (Subject::new(trial, spec, Access::Read)?, RawCl::new(trial)?);
    let mut properties = raw.properties.clone();
    properties.reverse();
    trial.finish_gl()?;
    let context = without_gl(|| raw.create_context(creator, &properties))?.into_context();
    let given = [properties.as_flattened(), &[0]].concat();
    equal("CL_CONTEXT_PROPERTIES", context.values(CL_CONTEXT_PROPERTIES)?, given)?;
    let memory = Memory::from_gl(&context, CL_MEM_READ_ONLY, subject.object)?;
    equal("the size in OpenCL", memory.size()?, spec.size())
}

fn on_window_system(trial: &Trial<'_>, spec: Spec, system: WindowSystem) -> Outcome {
    let contexts = Contexts::shared(
        made(Context::with_window_system(system, trial.profile.into()))?,
        trial.device(),
    )?;
    let trial = Trial::new(&contexts, trial.profile, trial.seed())?;
    round_trips(&trial, spec, Route::Host)?;
    round_trips(&trial, Spec::texture(7, 5), Route::Host)
}

fn errors(catalog: &mut Catalog) {
    const BAD_GROUP: cl_int = CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    /// Readable memory, since a window system may look inside a handle before it refuses it.
    static NO_CONTEXT: [u64; 512] = [0; 512];
    type Spoil = fn(&mut Vec<[isize; 2]>);
    // A name, a change to the platform, display and context, and the codes for creating and for asking.
    // Where the new property has no valid value either, the code for that is right too.
    let cases: [(&str, Spoil, &[cl_int], &[cl_int]); 6] = [
        (
            "no_gl_context",
            |list| list[2][1] = NO_CONTEXT.as_ptr() as isize,
            &[BAD_GROUP],
            &[BAD_GROUP],
        ),
        (
            "two_window_systems",
            |list| {
                let other =
                    if list[1][0] == CL_WGL_HDC_KHR { CL_EGL_DISPLAY_KHR } else { CL_WGL_HDC_KHR };
                list.push([other, list[1][1]]);
            },
            &[CL_INVALID_OPERATION, BAD_GROUP],
            &[CL_INVALID_OPERATION, BAD_GROUP],
        ),
        (
            "share_group_and_context",
            |list| list[1] = [CL_CGL_SHAREGROUP_KHR, NO_CONTEXT.as_ptr() as isize],
            &[CL_INVALID_OPERATION, BAD_GROUP],
            &[CL_INVALID_OPERATION, BAD_GROUP],
        ),
        (
            "user_sync",
            |list| list.push([CL_CONTEXT_INTEROP_USER_SYNC, 1]),
            &[CL_INVALID_PROPERTY],
            &[],
        ),
        ("property_twice", |list| list.push(list[2]), &[CL_INVALID_PROPERTY], &[]),
        ("unknown_property", |list| list.push([0x7777, 1]), &[], &[CL_INVALID_VALUE]),
    ];
    let spec = Spec::buffer(64);
    for (word, spoil, creating, asking) in cases {
        let spoilt = move |raw: &RawCl| {
            let mut properties = raw.properties.clone();
            spoil(&mut properties);
            properties
        };
        if !creating.is_empty() {
            catalog.add(
                format_args!("error/context/{word}"),
                rules::CONTEXT_ERRORS,
                Repeat::Nowhere,
                spec,
                move |trial, _| {
                    let raw = RawCl::new(trial)?;
                    refused(
                        raw.create_context(Creator::Device, &spoilt(&raw))
                            .map(|made| made.into_context()),
                        creating,
                    )?;
                    refused(
                        raw.create_context(Creator::Type, &spoilt(&raw))
                            .map(|made| made.into_context()),
                        creating,
                    )
                },
            );
        }
        if !asking.is_empty() {
            catalog.add(
                format_args!("error/devices/{word}"),
                rules::DEVICES_ERRORS,
                Repeat::Nowhere,
                spec,
                move |trial, _| {
                    let raw = RawCl::new(trial)?;
                    refused(raw.devices(&spoilt(&raw), CL_DEVICES_FOR_GL_CONTEXT_KHR, None), asking)
                },
            );
        }
    }
    for (word, query, room) in [
        ("unknown_query", CL_CONTEXT_DEVICES, 64),
        ("too_little_room", CL_DEVICES_FOR_GL_CONTEXT_KHR, 1),
    ] {
        catalog.add(
            format_args!("error/devices/{word}"),
            rules::DEVICES_ERRORS,
            Repeat::Nowhere,
            spec,
            move |trial, _| {
                let raw = RawCl::new(trial)?;
                refused(raw.devices(&raw.properties, query, Some(room)), &[CL_INVALID_VALUE])
            },
        );
    }
}
