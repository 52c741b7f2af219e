//! Making a context that shares, and finding the devices for one.

use clgl_helpers::compare::Tolerance;
use clgl_helpers::opencl::{Memory, Queue};
use clgl_helpers::sharing::Access;
use clgl_helpers::{Context, WindowSystem};
use opencl_sys::*;

use crate::catalog::{Catalog, Repeat, round_trips};
use crate::raw_cl::refused;
use crate::rules;
use crate::spec::Spec;
use crate::stop::{Checked, equal, not_in_gl, not_in_opencl, not_promised, require};
use crate::subject::Subject;
use crate::trial::{Contexts, Trial, Way, places, without_gl};
use crate::view::Route;

pub fn list(catalog: &mut Catalog) {
    let spec = Spec::buffer(64);
    catalog.add("context/functions", rules::FUNCTIONS, Repeat::Nowhere, spec, functions);
    catalog.add("context/devices", rules::DEVICES, Repeat::Nowhere, spec, devices);
    catalog.add("context/several_devices", rules::CONTEXT, Repeat::Nowhere, spec, several_devices);
    for (word, names_device) in [("for_a_device", true), ("from_type", false)] {
        let body = move |trial: &Trial<'_>, spec| created(trial, spec, names_device);
        catalog.add(format_args!("context/{word}"), rules::CONTEXT, Repeat::Nowhere, spec, body);
    }
    for &system in WindowSystem::ALL {
        let name = format!("context/window_system/{system:?}").to_lowercase();
        catalog.add(name, rules::CONTEXT, Repeat::Nowhere, spec, move |trial, spec| {
            on_window_system(trial, spec, system)
        });
    }
    errors(catalog);
}

fn functions(trial: &Trial<'_>, _: Spec) -> Checked {
    let device = trial.device();
    // The others are entry points of the loader itself.
    trial.has_functions("cl_khr_gl_sharing", &[c"clGetGLContextInfoKHR"])?;
    if device.has_extension("cl_khr_gl_event")? {
        trial.has_functions("cl_khr_gl_event", &[c"clCreateEventFromGLsyncKHR"])?;
    }
    require(
        !device.has_extension("cl_khr_gl_msaa_sharing")?
            || device.has_extension("cl_khr_gl_depth_images")?,
        "cl_khr_gl_msaa_sharing is listed without cl_khr_gl_depth_images",
    )
}

fn devices(trial: &Trial<'_>, _: Spec) -> Checked {
    let raw = trial.raw()?;
    let all = raw.sharing_devices()?;
    let current = raw.devices(&raw.properties, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, None)?;
    not_promised(require(!all.is_empty(), "CL_DEVICES_FOR_GL_CONTEXT_KHR is empty"))?;
    require(
        all.contains(&trial.device()),
        "CL_DEVICES_FOR_GL_CONTEXT_KHR lacks the device, although it shares with that context",
    )?;
    require(
        current.len() <= 1 && current.iter().all(|device| all.contains(device)),
        "CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR is not one of CL_DEVICES_FOR_GL_CONTEXT_KHR",
    )
}

/// One device acquires, the next reads and writes, and the first releases.
fn several_devices(trial: &Trial<'_>, spec: Spec) -> Checked {
    let (subject, raw) = (Subject::new(trial, spec, Access::ReadWrite)?, trial.raw()?);
    let devices = raw.sharing_devices()?;
    if devices.len() < 2 {
        return not_in_opencl("a second device for the GL context");
    }
    trial.finish_gl()?;
    let context = raw.create_context(&devices, &raw.properties)?.into_context();
    let memory = Memory::from_gl(&context, CL_MEM_READ_WRITE, subject.object)?;
    for (&first, &next) in devices.iter().zip(devices.iter().cycle().skip(1)) {
        let (first, next) = (Queue::new(&context, first)?, Queue::new(&context, next)?);
        subject.upload()?;
        trial.finish_gl()?;
        let (mut seen, written) = (subject.fresh()?, subject.fresh()?);
        first.acquire_after(&[&memory], &[])?.wait()?;
        next.read(&memory, seen.bytes_mut())?;
        next.write(&memory, written.bytes())?;
        next.finish()?;
        first.release_after(&[&memory], &[])?.wait()?;
        subject.compare("another device reads", &seen, Tolerance::EXACT)?;
        subject.expect(written);
        subject.verify()?;
    }
    Ok(())
}

/// The properties come in another order than a session's, on a thread where GL is not current.
fn created(trial: &Trial<'_>, spec: Spec, names_device: bool) -> Checked {
    let (subject, raw) = (Subject::new(trial, spec, Access::Read)?, trial.raw()?);
    let (mut properties, devices) = (raw.properties.clone(), names_device.then(|| trial.device()));
    properties.reverse();
    trial.finish_gl()?;
    let context =
        without_gl(|| raw.create_context(devices.as_slice(), &properties))?.into_context();
    let given = [properties.as_flattened(), &[0]].concat();
    equal("CL_CONTEXT_PROPERTIES", context.values(CL_CONTEXT_PROPERTIES)?, given)?;
    let memory = Memory::from_gl(&context, CL_MEM_READ_ONLY, subject.object)?;
    equal("the size in OpenCL", memory.size()?, spec.size())
}

fn on_window_system(trial: &Trial<'_>, spec: Spec, system: WindowSystem) -> Checked {
    let places = places(trial.profile, Some(system));
    let contexts = Contexts::shared(&places, trial.profile, trial.device(), Way::Gl)?;
    let trial = Trial::new(&contexts, trial.profile, trial.seed())?;
    round_trips(&trial, spec, Route::Host)?;
    round_trips(&trial, Spec::texture(trial.profile, 7, 5), Route::Host)
}

/// A context on the window system that the trial does not use.
fn elsewhere(trial: &Trial<'_>) -> Checked<Context> {
    let mut others = places(trial.profile, None);
    others.retain(|place| place.system() != trial.place().system());
    let found = others.iter().find_map(|place| Context::at(place, trial.profile.into()).ok());
    trial.gl().make_current()?;
    found.map_or(not_in_gl("a second window system"), Ok)
}

fn errors(catalog: &mut Catalog) {
    const BAD_GROUP: cl_int = CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    /// Readable memory, since a window system may look inside a handle before it refuses it.
    static NO_CONTEXT: [u64; 512] = [0; 512];
    /// Given the platform, the display and the context. It returns a context that the list then needs.
    type Spoil = fn(&mut Vec<[isize; 2]>, &Trial<'_>) -> Checked<Option<Context>>;
    // A driver that lacks a window system does not know its property, or finds its value invalid.
    const TWO_SYSTEMS: [&[cl_int]; 2] = [
        &[CL_INVALID_OPERATION, BAD_GROUP, CL_INVALID_PROPERTY],
        &[CL_INVALID_OPERATION, BAD_GROUP, CL_INVALID_PROPERTY, CL_INVALID_VALUE],
    ];
    // A name, a change, and the codes for creating and for asking. Where several conditions hold,
    // the code of each is right.
    let cases: [(&str, Spoil, [&[cl_int]; 2]); 7] = [
        (
            "no_gl_context",
            |list, _| {
                list[2][1] = NO_CONTEXT.as_ptr() as isize;
                Ok(None)
            },
            [&[BAD_GROUP, CL_INVALID_PROPERTY], &[BAD_GROUP]],
        ),
        (
            "two_window_systems",
            |list, _| {
                let other =
                    if list[1][0] == CL_WGL_HDC_KHR { CL_EGL_DISPLAY_KHR } else { CL_WGL_HDC_KHR };
                with(list, [other, list[1][1]])
            },
            TWO_SYSTEMS,
        ),
        (
            "two_valid_displays",
            |list, trial| {
                let other = elsewhere(trial)?;
                let (system, display, _) = other.handles().expect("the context is one of ours");
                list.push([system.display_property(), display as isize]);
                Ok(Some(other))
            },
            TWO_SYSTEMS,
        ),
        (
            "share_group_and_context",
            |list, _| {
                list.remove(1);
                with(list, [CL_CGL_SHAREGROUP_KHR, NO_CONTEXT.as_ptr() as isize])
            },
            TWO_SYSTEMS,
        ),
        (
            "user_sync",
            |list, _| with(list, [CL_CONTEXT_INTEROP_USER_SYNC, 1]),
            [&[CL_INVALID_PROPERTY], &[]],
        ),
        ("property_twice", |list, _| with(list, list[2]), [&[CL_INVALID_PROPERTY], &[]]),
        ("unknown_property", |list, _| with(list, [0x7777, 1]), [&[], &[CL_INVALID_VALUE]]),
    ];
    fn with(list: &mut Vec<[isize; 2]>, property: [isize; 2]) -> Checked<Option<Context>> {
        list.push(property);
        Ok(None)
    }
    let spec = Spec::buffer(64);
    for (word, spoil, [creating, asking]) in cases {
        let create = move |trial: &Trial<'_>, _| {
            let raw = trial.raw()?;
            let mut list = raw.properties.clone();
            let _other = spoil(&mut list, trial)?;
            let made = |devices| raw.create_context(devices, &list).map(|it| it.into_context());
            let device = [trial.device()];
            refused(made(&device), creating)?;
            // No device matches such properties.
            refused(made(&[]), &[creating, &[CL_DEVICE_NOT_FOUND]].concat())
        };
        let ask = move |trial: &Trial<'_>, _| {
            let raw = trial.raw()?;
            let mut list = raw.properties.clone();
            let _other = spoil(&mut list, trial)?;
            refused(raw.devices(&list, CL_DEVICES_FOR_GL_CONTEXT_KHR, None), asking)
        };
        if !creating.is_empty() {
            catalog.add(
                format_args!("error/context/{word}"),
                rules::CONTEXT_ERRORS,
                Repeat::Nowhere,
                spec,
                create,
            );
        }
        if !asking.is_empty() {
            catalog.add(
                format_args!("error/devices/{word}"),
                rules::DEVICES_ERRORS,
                Repeat::Nowhere,
                spec,
                ask,
            );
        }
    }
    for (word, query, room) in [
        ("unknown_query", CL_CONTEXT_DEVICES, 64),
        ("too_little_room", CL_DEVICES_FOR_GL_CONTEXT_KHR, 1),
    ] {
        let ask = move |trial: &Trial<'_>, _| {
            let raw = trial.raw()?;
            if room == 1 && raw.sharing_devices()?.is_empty() {
                return not_in_opencl("a list of devices that needs room");
            }
            refused(raw.devices(&raw.properties, query, Some(room)), &[CL_INVALID_VALUE])
        };
        catalog.add(
            format_args!("error/devices/{word}"),
            rules::DEVICES_ERRORS,
            Repeat::Nowhere,
            spec,
            ask,
        );
    }
}
