//! EGL. It checks every handle that it is given, so no call here can follow a stale one.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::null;

use opencl_sys::{CL_EGL_DISPLAY_KHR, cl_context_properties};

use super::{
    Backend, Context, FinishShare, Handles, Origin, Profile, WindowSystem, sharing_attributes,
};
use crate::sys::os::{Address, EGL};
use crate::{Error, Result, functions, settings};

/// A display, device, config, context or surface.
type Object = usize;

const NONE: i32 = 0x3038;
/// Alpha, blue, green and red.
const CHANNEL_SIZES: std::ops::RangeInclusive<i32> = 0x3021..=0x3024;
const DEPTH_SIZE: i32 = 0x3025;
const SURFACE_TYPE: i32 = 0x3033;
const PBUFFER_BIT: i32 = 0x1;
const RENDERABLE_TYPE: i32 = 0x3040;
const EXTENSIONS: i32 = 0x3055;
const HEIGHT: i32 = 0x3056;
const WIDTH: i32 = 0x3057;
const DRAW: i32 = 0x3059;
const READ: i32 = 0x305A;
const CLIENT_TYPE: i32 = 0x3097;
const OPENGL_ES_API: i32 = 0x30A0;
const OPENGL_API: i32 = 0x30A2;
const PLATFORM_DEVICE: i32 = 0x313F;
const PLATFORM_SURFACELESS: i32 = 0x31DD;
const LOSE_CONTEXT_ON_RESET: i32 = 0x31BF;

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

functions! {
    from |name| Egl.function(name).ok_or_else(|| Error::unavailable("EGL lacks the extension"));
    fn eglGetPlatformDisplayEXT(i32, Object, *const i32) -> Object;
    fn eglQueryDevicesEXT(i32, *mut Object, *mut i32) -> u32;
}

/// The result of `call`, for which zero means failure.
#[track_caller]
fn checked<T: Default + PartialEq>(call: &str, result: T) -> Result<T> {
    if result != T::default() {
        return Ok(result);
    }
    // SAFETY: it takes no arguments.
    let code = unsafe { eglGetError()?() };
    Err(Error::unavailable(format!("{call} failed with EGL error {code:#x}")))
}

/// A profile's client API, its bit in a config's `EGL_RENDERABLE_TYPE`, and its attributes.
fn request(profile: Profile) -> (i32, i32, &'static [i32]) {
    const MAJOR: i32 = 0x3098;
    const MINOR: i32 = 0x30FB;
    const PROFILE_MASK: i32 = 0x30FD;
    match profile {
        Profile::Gles2 => (OPENGL_ES_API, 0x4, &[MAJOR, 2]),
        Profile::Gles3 => (OPENGL_ES_API, 0x40, &[MAJOR, 3]),
        Profile::Compatibility => (OPENGL_API, 0x8, &[]),
        Profile::Core => (OPENGL_API, 0x8, &[MAJOR, 3, MINOR, 2, PROFILE_MASK, 1]),
    }
}

/// A platform with its native display; `None` for EGL's own choice.
type Place = Option<(i32, Object)>;

/// The places to try, in order, each with its name.
fn places() -> Result<Vec<(String, Place)>> {
    EGL.load()?;
    let (mut devices, mut count) = ([0; 64], 0);
    // SAFETY: EGL is told how much room there is, and returns null or a string that lasts.
    let has_surfaceless = unsafe {
        if let Ok(query) = eglQueryDevicesEXT() {
            query(devices.len() as i32, devices.as_mut_ptr(), &mut count);
        }
        let list = eglQueryString()?(0, EXTENSIONS);
        !list.is_null()
            && CStr::from_ptr(list).to_string_lossy().contains("EGL_MESA_platform_surfaceless")
    };
    let named = |(i, device)| (format!("EGL device {i}"), Some((PLATFORM_DEVICE, device)));
    let mut places: Vec<_> = (0..count).zip(devices).map(named).collect();
    if has_surfaceless {
        places.push(("the surfaceless platform".to_owned(), Some((PLATFORM_SURFACELESS, 0))));
    }
    // Without one of these, Mesa's default is an X server that is not there.
    let setting = ["EGL_PLATFORM", "WAYLAND_DISPLAY", "DISPLAY"]
        .into_iter()
        .find_map(|variable| Some(format!("{variable}={}", settings::text(variable)?)));
    match setting {
        Some(setting) => places.insert(0, (format!("the default display ({setting})"), None)),
        None => places.push(("the default display".to_owned(), None)),
    }
    Ok(places)
}

fn configs(display: Object, wanted: &[i32]) -> Result<Vec<Object>> {
    let (wanted, mut configs, mut count) = ([wanted, &[NONE]].concat(), [0; 256], 0);
    // SAFETY: the list is terminated, and EGL is told how much room there is.
    checked("eglChooseConfig", unsafe {
        eglChooseConfig()?(display, wanted.as_ptr(), configs.as_mut_ptr(), 256, &mut count)
    })?;
    Ok(configs.into_iter().take(count as usize).collect())
}

fn add_pbuffer(context: &mut Context, config: Object, [width, height]: [i32; 2]) -> Result<()> {
    let size = [WIDTH, width, HEIGHT, height, NONE];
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
    let origin = if share == 0 { Origin::Created } else { Origin::Shared };
    let (mut context, create) =
        (Context::empty(WindowSystem::Egl, display, origin), eglCreateContext()?);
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
fn create_at(place: Place, profile: Profile, size: [i32; 2]) -> Result<Context> {
    // SAFETY: a native display is null or one of EGL's devices, and both versions are writable.
    let display = unsafe {
        let display = match place {
            Some((platform, native)) => eglGetPlatformDisplayEXT()?(platform, native, null()),
            None => eglGetDisplay()?(0),
        };
        checked("eglInitialize", eglInitialize()?(display, &mut 0, &mut 0)).map(|_| display)?
    };
    let (api, renderable, attributes) = request(profile);
    let mut wanted = vec![SURFACE_TYPE, PBUFFER_BIT, RENDERABLE_TYPE, renderable, DEPTH_SIZE, 16];
    wanted.extend(CHANNEL_SIZES.flat_map(|channel| [channel, 8]));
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
    let mut context = create_context((display, config, api), 0, &[[attributes, &[NONE]].concat()])?;
    add_pbuffer(&mut context, config, size).map(|()| context)
}

fn client_api(Handles { display, context, .. }: Handles) -> Result<i32> {
    let mut api = 0;
    // SAFETY: the answer is one integer.
    let known = unsafe { eglQueryContext()?(display, context, CLIENT_TYPE, &mut api) };
    checked("that is no valid EGL display and context: eglQueryContext", known).map(|_| api)
}

fn share(handles: Handles) -> Result<Context> {
    let (display, api) = (handles.display, client_api(handles)?);
    let (profiles, reset_strategy) = match api {
        OPENGL_ES_API => ([Profile::Gles3, Profile::Gles2], 0x3138),
        _ => ([Profile::Compatibility, Profile::Core], 0x31BD),
    };
    // One with pbuffers if there is any, for drivers that need a surface.
    let renderable = request(profiles[1]).1;
    let config = [PBUFFER_BIT, 0].into_iter().find_map(|surface| {
        configs(display, &[RENDERABLE_TYPE, renderable, SURFACE_TYPE, surface])
            .ok()?
            .first()
            .copied()
    });
    let config = config
        .ok_or_else(|| Error::unavailable("the display has no config for a second context"))?;
    let versions = profiles.map(|profile| request(profile).2);
    let lists = sharing_attributes(&versions, [reset_strategy, LOSE_CONTEXT_ON_RESET], NONE);
    let mut context = create_context((display, config, api), handles.context, &lists)?;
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
            (found.draw, found.read) = (surface(DRAW), surface(READ));
            Some(found)
        }
    }

    fn create(&self, profile: Profile, size: [i32; 2], tried: &mut Vec<String>) -> Option<Context> {
        let places = places().map_err(|error| tried.push(format!("EGL: {}", error.message())));
        places.ok()?.into_iter().find_map(|(name, place)| {
            let made = create_at(place, profile, size);
            made.map_err(|error| tried.push(format!("{name}: {}", error.message()))).ok()
        })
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
