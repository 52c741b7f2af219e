//! EGL, loaded at run time: its displays, and a context with a pbuffer on one of them.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::OnceLock;

use khronos_egl as egl;

use super::library;
use crate::{Error, Result};

type Egl = egl::DynamicInstance<egl::EGL1_4>;

fn instance() -> Result<&'static Egl> {
    static EGL: OnceLock<Result<Egl>> = OnceLock::new();
    let load = || {
        let library = library::load("libEGL.so.1")?.into();
        // SAFETY: the system's EGL library has the functions of the specification.
        unsafe { Egl::load_required_from(library) }
            .map_err(|cause| Error::unavailable(format!("libEGL.so.1 is not EGL 1.4: {cause}")))
    };
    EGL.get_or_init(load).as_ref().map_err(Error::clone)
}

/// Turns the failure of `call` into our error.
#[track_caller]
fn checked<T>(call: &str, outcome: Result<T, egl::Error>) -> Result<T> {
    match outcome {
        Ok(value) => Ok(value),
        Err(error) => {
            Err(Error::unavailable(format!("{call} failed with {error:?} ({:#x})", error.native())))
        }
    }
}

/// Whether EGL has an extension that needs no display.
pub fn has_client_extension(name: &str) -> Result<bool> {
    let list = instance()?.query_string(None, egl::EXTENSIONS).unwrap_or_default();
    Ok(list.to_string_lossy().split_whitespace().any(|listed| listed == name))
}

/// A GPU, or a software renderer, as `EGL_EXT_device_enumeration` lists them.
#[derive(Clone, Copy)]
pub struct Device(*mut c_void);

/// All devices, in EGL's order.
pub fn devices() -> Result<Vec<Device>> {
    let Some(query) = instance()?.get_proc_address("eglQueryDevicesEXT") else {
        return Ok(Vec::new());
    };
    let (mut devices, mut count) = ([null_mut(); 64], 0);
    // SAFETY: this is the extension's signature, and EGL is told how much room there is.
    unsafe {
        let query: unsafe extern "system" fn(i32, *mut *mut c_void, *mut i32) -> u32 =
            std::mem::transmute(query);
        query(devices.len() as i32, devices.as_mut_ptr(), &mut count);
    }
    Ok(devices.into_iter().take(count as usize).map(Device).collect())
}

/// Where a context can come from.
#[derive(Clone, Copy)]
pub enum Platform {
    /// EGL's own choice: the window system, or what `EGL_PLATFORM` names.
    Default,
    /// One device, with no window system.
    Device(Device),
    /// Mesa with no window system.
    Surfaceless,
}

impl Platform {
    /// Displays are never terminated: they are shared with whatever else in the process uses EGL.
    fn open(self, egl: &Egl) -> Result<egl::Display> {
        let by_platform = |platform: u32, native: *mut c_void| {
            let get = egl.get_proc_address("eglGetPlatformDisplayEXT")?;
            // SAFETY: this is the extension's signature; `native` is null or one of EGL's devices.
            unsafe {
                let get: unsafe extern "system" fn(u32, *mut c_void, *const i32) -> *mut c_void =
                    std::mem::transmute(get);
                let display = get(platform, native, std::ptr::null());
                (!display.is_null()).then(|| egl::Display::from_ptr(display))
            }
        };
        let display = match self {
            // SAFETY: the default display is no pointer.
            Self::Default => unsafe { egl.get_display(egl::DEFAULT_DISPLAY) },
            Self::Device(Device(device)) => by_platform(PLATFORM_DEVICE, device),
            Self::Surfaceless => by_platform(PLATFORM_SURFACELESS, null_mut()),
        };
        let display = display.ok_or_else(|| Error::unavailable("EGL has no such display"))?;
        checked("eglInitialize", egl.initialize(display)).map(|_| display)
    }
}

const PLATFORM_DEVICE: u32 = 0x313F;
const PLATFORM_SURFACELESS: u32 = 0x31DD;

/// What to ask EGL for.
pub struct Request {
    /// `EGL_OPENGL_API` or `EGL_OPENGL_ES_API`.
    pub api: u32,
    /// The config's `EGL_RENDERABLE_TYPE`.
    pub renderable: i32,
    /// The context's attributes, ending in `EGL_NONE`.
    pub attributes: &'static [i32],
}

/// A context: ours, with an RGBA8 pbuffer and destroyed on drop, or else the host's.
pub struct Context {
    egl: &'static Egl,
    api: u32,
    display: egl::Display,
    context: egl::Context,
    draw: Option<egl::Surface>,
    read: Option<egl::Surface>,
    owned: bool,
}

impl Context {
    /// Makes one, and makes it current.
    pub fn new(platform: Platform, request: &Request, [width, height]: [i32; 2]) -> Result<Self> {
        let egl = instance()?;
        let display = platform.open(egl)?;
        checked("eglBindAPI", egl.bind_api(request.api))?;
        let config = choose_config(egl, display, request.renderable)?;
        let context = checked(
            "eglCreateContext",
            egl.create_context(display, config, None, request.attributes),
        )?;
        let mut made =
            Self { egl, api: request.api, display, context, draw: None, read: None, owned: true };
        let size = [egl::WIDTH, width, egl::HEIGHT, height, egl::NONE];
        made.draw = Some(checked(
            "eglCreatePbufferSurface",
            egl.create_pbuffer_surface(display, config, &size),
        )?);
        made.read = made.draw;
        made.make_current().map(|()| made)
    }

    /// The one that is current, whoever made it.
    pub fn current() -> Option<Self> {
        let egl = instance().ok()?;
        Some(Self {
            egl,
            api: egl.query_api(),
            display: egl.get_current_display()?,
            context: egl.get_current_context()?,
            draw: egl.get_current_surface(egl::DRAW),
            read: egl.get_current_surface(egl::READ),
            owned: false,
        })
    }

    fn is_current(&self) -> bool {
        self.egl.get_current_context() == Some(self.context)
    }

    /// Makes it current on this thread.
    pub fn make_current(&self) -> Result<()> {
        if self.is_current() {
            return Ok(());
        }
        checked("eglBindAPI", self.egl.bind_api(self.api))?;
        checked(
            "eglMakeCurrent",
            self.egl.make_current(self.display, self.draw, self.read, Some(self.context)),
        )
    }

    /// Its `EGLDisplay` and `EGLContext`.
    pub fn handles(&self) -> (*mut c_void, *mut c_void) {
        (self.display.as_ptr(), self.context.as_ptr())
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        if !self.owned {
            return;
        }
        // These fail only if the host terminated the display, which destroyed all of it already.
        if self.is_current() {
            let _ = self.egl.make_current(self.display, None, None, None);
        }
        let _ = self.draw.map(|surface| self.egl.destroy_surface(self.display, surface));
        let _ = self.egl.destroy_context(self.display, self.context);
    }
}

fn choose_config(egl: &Egl, display: egl::Display, renderable: i32) -> Result<egl::Config> {
    const CHANNELS: [i32; 4] = [egl::RED_SIZE, egl::GREEN_SIZE, egl::BLUE_SIZE, egl::ALPHA_SIZE];
    let mut wanted = vec![
        egl::SURFACE_TYPE,
        egl::PBUFFER_BIT,
        egl::RENDERABLE_TYPE,
        renderable,
        egl::DEPTH_SIZE,
        16,
    ];
    wanted.extend(CHANNELS.into_iter().flat_map(|channel| [channel, 8]).chain([egl::NONE]));
    let mut configs = Vec::with_capacity(256);
    checked("eglChooseConfig", egl.choose_config(display, &wanted, &mut configs))?;
    // The sizes above are minimums, and deeper configs come first.
    let is_rgba8 = |&config: &egl::Config| {
        CHANNELS.iter().all(|&name| egl.get_config_attrib(display, config, name) == Ok(8))
    };
    configs
        .into_iter()
        .find(is_rgba8)
        .ok_or_else(|| Error::unavailable("no RGBA8 pbuffer config for this API"))
}
