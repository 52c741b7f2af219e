//! A GL context that needs no display.

use std::ffi::c_void;
use std::fmt;
use std::panic::Location;
use std::rc::Rc;

use khronos_egl as names;

use crate::format::name;
use crate::sys::egl::{self, Platform, Request};
use crate::sys::gl::Gl;
use crate::{Error, Result, log, settings};

/// Which GL a context offers. A driver may give a later version that is compatible.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// OpenGL ES 2.0.
    Gles2,
    /// OpenGL ES 3.0.
    Gles3,
    /// Desktop OpenGL with the fixed-function calls.
    Compatibility,
    /// Desktop OpenGL 3.2, core profile.
    Core,
}

impl Profile {
    /// Every profile.
    pub const ALL: [Self; 4] = [Self::Gles2, Self::Gles3, Self::Compatibility, Self::Core];

    fn request(self) -> Request {
        use names::*;
        #[rustfmt::skip]
        let (api, renderable, attributes): (_, _, &[_]) = match self {
            Self::Gles2 => (OPENGL_ES_API, OPENGL_ES2_BIT, &[CONTEXT_CLIENT_VERSION, 2, NONE]),
            Self::Gles3 => (OPENGL_ES_API, OPENGL_ES3_BIT, &[CONTEXT_CLIENT_VERSION, 3, NONE]),
            Self::Compatibility => (OPENGL_API, OPENGL_BIT, &[NONE]),
            Self::Core => (OPENGL_API, OPENGL_BIT, &[
                CONTEXT_MAJOR_VERSION, 3, CONTEXT_MINOR_VERSION, 2,
                CONTEXT_OPENGL_PROFILE_MASK, CONTEXT_OPENGL_CORE_PROFILE_BIT, NONE,
            ]),
        };
        Request { api, renderable, attributes }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Gles2 => "OpenGL ES 2",
            Self::Gles3 => "OpenGL ES 3",
            Self::Compatibility => "OpenGL compatibility",
            Self::Core => "OpenGL core",
        })
    }
}

/// A GL context of this thread. Clones are the same context, which lasts as long as they and its
/// textures do. Each operation makes it current first.
///
/// ```
/// use clgl_helpers::{Context, Profile};
///
/// let context = Context::new(Profile::Gles3)?;
/// assert!(context.version().starts_with("OpenGL ES 3"));
/// # Ok::<(), clgl_helpers::Error>(())
/// ```
#[derive(Clone)]
pub struct Context {
    /// `None` if the host program made it without EGL.
    egl: Option<Rc<egl::Context>>,
    gl: Gl,
}

impl Context {
    /// A new context with a 256x256 RGBA8 default framebuffer, current on this thread.
    #[track_caller]
    pub fn new(profile: Profile) -> Result<Self> {
        Self::with_size(profile, 256, 256)
    }

    /// The same with another size. It is made on the display if there is one, else on a device,
    /// else on Mesa's surfaceless platform. The error says what each of them answered.
    #[track_caller]
    pub fn with_size(profile: Profile, width: u16, height: u16) -> Result<Self> {
        let caller = Location::caller();
        let mut tried = String::new();
        for (place, platform) in platforms().map_err(|error| error.at(caller))? {
            match egl::Context::new(platform, &profile.request(), [width.into(), height.into()]) {
                Ok(context) => return Ok(Self { egl: Some(Rc::new(context)), gl: Gl::current()? }),
                Err(error) => tried += &format!("\n  {place}: {}", error.message()),
            }
        }
        Err(Error::unavailable(format!("no {profile} context is to be had. Tried:{tried}")))
    }

    /// The context that the host program has made current, which must outlast this. Only one of
    /// EGL's can be made current again: the host must keep any other current while this is used.
    #[track_caller]
    pub fn current() -> Result<Self> {
        Ok(Self { gl: Gl::current()?, egl: egl::Context::current().map(Rc::new) })
    }

    /// Makes it current on this thread, for GL calls of your own.
    pub fn make_current(&self) -> Result<()> {
        self.egl.as_deref().map_or(Ok(()), egl::Context::make_current)
    }

    /// `GL_VERSION`.
    pub fn version(&self) -> &'static str {
        &self.gl.driver().version_text
    }

    /// `GL_RENDERER`.
    pub fn renderer(&self) -> &'static str {
        &self.gl.driver().renderer
    }

    /// Its `EGLDisplay` and `EGLContext`; `None` if the host made it some other way.
    pub fn egl_handles(&self) -> Option<(*mut c_void, *mut c_void)> {
        self.egl.as_deref().map(egl::Context::handles)
    }

    /// Makes it current, and runs `operation` in it. An error is located at the caller.
    #[doc(hidden)]
    #[track_caller]
    pub fn run<T>(&self, name: &str, operation: impl FnOnce(Gl) -> Result<T>) -> Result<T> {
        let caller = Location::caller();
        self.make_current()
            .and_then(|()| enter(name))
            .and_then(operation)
            .map_err(|error| error.at(caller))
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}", self.version(), self.renderer())
    }
}

/// The current context, for the use of `function`. Errors that its caller left pending are logged as such.
#[doc(hidden)]
pub fn enter(function: &str) -> Result<Gl> {
    let gl = Gl::current()?;
    for code in gl.take_errors() {
        log!("Warning: {function}: the caller left {} pending from an earlier GL call", name(code));
    }
    Ok(gl)
}

/// The places to try, in order, each with its name.
fn platforms() -> Result<Vec<(String, Platform)>> {
    let devices = egl::devices()?.into_iter().enumerate();
    let mut platforms: Vec<_> =
        devices.map(|(i, device)| (format!("EGL device {i}"), Platform::Device(device))).collect();
    if egl::has_client_extension("EGL_MESA_platform_surfaceless")? {
        platforms.push(("the surfaceless platform".to_owned(), Platform::Surfaceless));
    }
    // Without one of these, Mesa's default is an X server that is not there.
    let named = ["EGL_PLATFORM", "WAYLAND_DISPLAY", "DISPLAY"]
        .into_iter()
        .find_map(|variable| Some(format!("{variable}={}", settings::text(variable)?)));
    match named {
        Some(setting) => {
            platforms.insert(0, (format!("the default display ({setting})"), Platform::Default))
        }
        None => platforms.push(("the default display".to_owned(), Platform::Default)),
    }
    Ok(platforms)
}
