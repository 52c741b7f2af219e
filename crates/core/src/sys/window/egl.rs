//! EGL. It checks every handle that it is given, so no call here can follow a stale one.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::null;

use opencl_sys::{CL_EGL_DISPLAY_KHR, cl_context_properties};

use super::registry::*;
use super::{
    Backend, Context, FinishShare, Handles, Origin, Place, Profile, WindowSystem,
    sharing_attributes,
};
use crate::sys::os::{Address, EGL};
use crate::{Error, Result, functions, settings};

/// A display, device, config, context or surface.
type Object = usize;

const CHANNEL_SIZES: [i32; 4] = [EGL_RED_SIZE, EGL_GREEN_SIZE, EGL_BLUE_SIZE, EGL_ALPHA_SIZE];

functions! {
    from |name| EGL.symbol(name);
    fn eglBindAPI(i32) -> u32;
    fn eglChooseConfig(Object, *const i32, *mut Object, i32, *mut i32) -> u32;
    fn eglCreateContext(Object, Object, Object, *const i32) -> Object;
    fn eglCreatePbufferSurface(Object, Object, *const i32) -> Object;
    fn eglDestroyContext(Object, Object) -> u32;
    fn eglDestroySurface(Object, Object) -> u32;
    fn eglGetConfigAttrib(Object, Object, i32, *mut i32) -> u32;
    fn eglGetCurrentContext() -> Object;
    fn eglGetCurrentDisplay() -> Object;
    fn eglGetCurrentSurface(i32) -> Object;
    fn eglGetDisplay(Object) -> Object;
    fn eglGetError() -> i32;
    fn eglGetProcAddress(*const c_char) -> *mut c_void;
    fn eglInitialize(Object, *mut i32, *mut i32) -> u32;
    fn eglMakeCurrent(Object, Object, Object, Object) -> u32;
    fn eglQueryAPI() -> i32;
    fn eglQueryContext(Object, Object, i32, *mut i32) -> u32;
    fn eglQueryString(Object, i32) -> *const c_char;
    fn eglReleaseThread() -> u32;
}

/// The address of a function of an extension.
pub fn extension(name: &CStr) -> Result<Address> {
    let absent = || Error::unavailable(format!("this EGL has no {}", name.to_string_lossy()));
    Egl.function(name).ok_or_else(absent)
}

functions! {
    from extension;
    fn eglGetPlatformDisplayEXT(i32, Object, *const i32) -> Object;
    fn eglQueryDevicesEXT(i32, *mut Object, *mut i32) -> u32;
}

/// The result of `call`, for which zero means failure.
#[track_caller]
pub(super) fn checked<T: Default + PartialEq>(call: &str, result: T) -> Result<T> {
    if result != T::default() {
        return Ok(result);
    }
    // SAFETY: it takes no arguments.
    let code = unsafe { eglGetError()?() };
    Err(Error::unavailable(format!("{call} failed with EGL error {code:#x}")))
}

/// A profile's client API, its bit in a config's `EGL_RENDERABLE_TYPE`, and its attributes.
fn request(profile: Profile) -> (i32, i32, &'static [i32]) {
    const MAJOR: i32 = EGL_CONTEXT_MAJOR_VERSION;
    const CORE: [i32; 6] = [
        MAJOR,
        3,
        EGL_CONTEXT_MINOR_VERSION,
        2,
        EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
    ];
    match profile {
        Profile::Gles2 => (EGL_OPENGL_ES_API, EGL_OPENGL_ES2_BIT, &[MAJOR, 2]),
        Profile::Gles3 => (EGL_OPENGL_ES_API, EGL_OPENGL_ES3_BIT, &[MAJOR, 3]),
        Profile::Compatibility => (EGL_OPENGL_API, EGL_OPENGL_BIT, &[]),
        Profile::Core => (EGL_OPENGL_API, EGL_OPENGL_BIT, &CORE),
    }
}

/// The places to try, in order.
fn places() -> Result<Vec<Place>> {
    EGL.load()?;
    let (mut devices, mut count) = ([0; 64], 0);
    // SAFETY: EGL is told how much room there is, and returns null or a string that lasts.
    let has_surfaceless = unsafe {
        if let Ok(query) = eglQueryDevicesEXT() {
            query(devices.len() as i32, devices.as_mut_ptr(), &mut count);
        }
        let list = eglQueryString()?(0, EGL_EXTENSIONS);
        !list.is_null()
            && CStr::from_ptr(list).to_string_lossy().contains("EGL_MESA_platform_surfaceless")
    };
    let named = |(i, device)| (format!("EGL device {i}"), Some((EGL_PLATFORM_DEVICE_EXT, device)));
    let mut places: Vec<_> = (0..count).zip(devices).map(named).collect();
    if has_surfaceless {
        places.push((
            "the surfaceless platform".to_owned(),
            Some((EGL_PLATFORM_SURFACELESS_MESA, 0)),
        ));
    }
    // Without one of these, Mesa's default is an X server that is not there.
    let setting = ["EGL_PLATFORM", "WAYLAND_DISPLAY", "DISPLAY"]
        .into_iter()
        .find_map(|variable| Some(format!("{variable}={}", settings::text(variable)?)));
    match setting {
        Some(setting) => places.insert(0, (format!("the default display ({setting})"), None)),
        None => places.push(("the default display".to_owned(), None)),
    }
    let place = |(name, platform)| Place { system: WindowSystem::Egl, name, platform };
    Ok(places.into_iter().map(place).collect())
}

fn configs(display: Object, wanted: &[i32]) -> Result<Vec<Object>> {
    let (wanted, mut configs, mut count) = ([wanted, &[EGL_NONE]].concat(), [0; 256], 0);
    // SAFETY: the list is terminated, and EGL is told how much room there is.
    checked("eglChooseConfig", unsafe {
        eglChooseConfig()?(display, wanted.as_ptr(), configs.as_mut_ptr(), 256, &mut count)
    })?;
    Ok(configs.into_iter().take(count as usize).collect())
}

fn add_pbuffer(context: &mut Context, config: Object, [width, height]: [i32; 2]) -> Result<()> {
    let size = [EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE];
    // SAFETY: the list is terminated.
    let made =
        unsafe { eglCreatePbufferSurface()?(context.handles.display, config, size.as_ptr()) };
    (context.draw, context.read) = (checked("eglCreatePbufferSurface", made)?, made);
    context.make_current()
}

/// A context from the first of the terminated attribute `lists` that EGL accepts.
fn create_context(
    (display, config, api): (Object, Object, i32),
    share: Object,
    lists: &[Vec<i32>],
) -> Result<Context> {
    let (mut context, create) =
        (Context::empty(WindowSystem::Egl, display, Origin::Created), eglCreateContext()?);
    context.api = api;
    // SAFETY: the lists are terminated.
    let made = unsafe {
        checked("eglBindAPI", eglBindAPI()?(api))?;
        lists.iter().map(|list| create(display, config, share, list.as_ptr())).find(|&it| it != 0)
    };
    context.handles.context = checked("eglCreateContext", made.unwrap_or(0))?;
    Ok(context)
}

/// Displays are never terminated: they are shared with whatever else in the process uses EGL.
fn create_at(place: &Place, profile: Profile, size: [i32; 2]) -> Result<Context> {
    // SAFETY: a native display is null or one of EGL's devices, and both versions are writable.
    let display = unsafe {
        let display = match place.platform {
            Some((platform, native)) => eglGetPlatformDisplayEXT()?(platform, native, null()),
            None => eglGetDisplay()?(0),
        };
        checked("eglInitialize", eglInitialize()?(display, &mut 0, &mut 0)).map(|_| display)?
    };
    let (api, renderable, attributes) = request(profile);
    let mut wanted = vec![
        EGL_SURFACE_TYPE,
        EGL_PBUFFER_BIT,
        EGL_RENDERABLE_TYPE,
        renderable,
        EGL_DEPTH_SIZE,
        16,
    ];
    wanted.extend(CHANNEL_SIZES.into_iter().flat_map(|channel| [channel, 8]));
    // Those sizes are minimums, and deeper configs come first.
    let get = eglGetConfigAttrib()?;
    let has_8_bits = |config, channel| {
        let mut bits = 0;
        // SAFETY: the answer is one integer.
        unsafe { get(display, config, channel, &mut bits) != 0 && bits == 8 }
    };
    let config = (configs(display, &wanted)?.into_iter())
        .find(|&config| CHANNEL_SIZES.into_iter().all(|channel| has_8_bits(config, channel)))
        .ok_or_else(|| Error::unavailable("no RGBA8 pbuffer config for this API"))?;
    let mut context =
        create_context((display, config, api), 0, &[[attributes, &[EGL_NONE]].concat()])?;
    add_pbuffer(&mut context, config, size).map(|()| context)
}

fn client_api(Handles { display, context, .. }: Handles) -> Result<i32> {
    let mut api = 0;
    // SAFETY: the answer is one integer.
    let known = unsafe { eglQueryContext()?(display, context, EGL_CONTEXT_CLIENT_TYPE, &mut api) };
    checked("that is no valid EGL display and context: eglQueryContext", known).map(|_| api)
}

fn share(handles: Handles) -> Result<Context> {
    beside(handles.display, client_api(handles)?, handles.context)
}

/// A current context of ours on the host's display, in the share group of `host` unless that is 0.
pub(super) fn beside(display: Object, api: i32, host: Object) -> Result<Context> {
    let (profiles, reset_strategy) = match api {
        EGL_OPENGL_ES_API => {
            ([Profile::Gles3, Profile::Gles2], EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT)
        }
        _ => (
            [Profile::Compatibility, Profile::Core],
            EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY,
        ),
    };
    // One with pbuffers if there is any, for drivers that need a surface.
    let renderable = request(profiles[1]).1;
    let config = [EGL_PBUFFER_BIT, 0].into_iter().find_map(|surface| {
        configs(display, &[EGL_RENDERABLE_TYPE, renderable, EGL_SURFACE_TYPE, surface])
            .ok()?
            .first()
            .copied()
    });
    let config = config
        .ok_or_else(|| Error::unavailable("the display has no config for a second context"))?;
    let versions = profiles.map(|profile| request(profile).2);
    let lists =
        sharing_attributes(&versions, [reset_strategy, EGL_LOSE_CONTEXT_ON_RESET], EGL_NONE);
    let mut context = create_context((display, config, api), host, &lists)?;
    context.origin = Origin::Shared;
    context.make_current().or_else(|_| add_pbuffer(&mut context, config, [1, 1]))?;
    Ok(context)
}

pub struct Egl;

impl Backend for Egl {
    fn display_property(&self) -> cl_context_properties {
        CL_EGL_DISPLAY_KHR
    }

    fn function(&self, name: &CStr) -> Option<Address> {
        // SAFETY: `name` is a C string.
        Address::new(unsafe { eglGetProcAddress().ok()?(name.as_ptr()) })
    }

    fn current(&self) -> Option<Context> {
        // SAFETY: none of these takes a pointer.
        unsafe {
            let context = Some(eglGetCurrentContext().ok()?()).filter(|&it| it != 0)?;
            let mut found =
                Context::empty(WindowSystem::Egl, eglGetCurrentDisplay().ok()?(), Origin::Host);
            let surface = eglGetCurrentSurface().ok()?;
            (found.handles.context, found.api) = (context, eglQueryAPI().ok()?());
            (found.draw, found.read) = (surface(EGL_DRAW), surface(EGL_READ));
            Some(found)
        }
    }

    fn places(&self) -> Result<Vec<Place>> {
        places().map_err(|error| error.about("EGL"))
    }

    fn create(&self, place: &Place, profile: Profile, size: [i32; 2]) -> Result<Context> {
        create_at(place, profile, size)
    }

    fn check(&self, handles: Handles) -> Result<()> {
        client_api(handles).map(drop)
    }

    fn prepare_share(&self, handles: Handles) -> Result<FinishShare> {
        Ok(Box::new(move || share(handles)))
    }

    fn is_current(&self, context: &Context) -> bool {
        // SAFETY: it takes no arguments.
        eglGetCurrentContext().is_ok_and(|get| unsafe { get() } == context.handles.context)
    }

    fn make_current(&self, &Context { handles, draw, read, api, .. }: &Context) -> Result<()> {
        // SAFETY: neither takes a pointer.
        let done = unsafe {
            checked("eglBindAPI", eglBindAPI()?(api))?;
            eglMakeCurrent()?(handles.display, draw, read, handles.context)
        };
        checked("eglMakeCurrent", done).map(drop)
    }

    fn release(&self, current: &Context) -> Result<()> {
        // SAFETY: it takes no pointer.
        let done = unsafe { eglMakeCurrent()?(current.handles.display, 0, 0, 0) };
        checked("eglMakeCurrent", done).map(drop)
    }

    fn destroy(&self, ours: &Context) -> Result<()> {
        let Handles { display, context, .. } = ours.handles;
        let was_current = context != 0 && self.is_current(ours);
        // SAFETY: none takes a pointer. Handles cannot have been reused while they are current,
        // even after `eglTerminate`, so they are destroyed first.
        unsafe {
            if context != 0 {
                eglDestroyContext()?(display, context);
            }
            if ours.draw != 0 {
                eglDestroySurface()?(display, ours.draw);
            }
            let released = if was_current { self.release(ours) } else { Ok(()) };
            // A shared context has a thread of its own, which ends with it.
            if ours.origin == Origin::Shared {
                eglReleaseThread()?();
            }
            released
        }
    }
}
