//! The window system: making, sharing and finding a GL context. Each system has a file that
//! implements `Backend`, and no code above this folder asks which one is in use.

mod egl;
mod egl_objects;
mod glx;
pub mod registry;
#[cfg(windows)]
mod wgl;

use std::ffi::CStr;
use std::fmt;
use std::rc::Rc;

use opencl_sys::cl_context_properties;

use super::os::{self, Address};
use crate::{Error, Result};
use registry::*;

pub use egl::extension as egl_function;
pub use egl_objects::EglObject;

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

    /// What `GLX_ARB_create_context` takes for it. WGL's extension has the same numbers.
    fn arb_attributes(self) -> &'static [i32] {
        const MAJOR: i32 = GLX_CONTEXT_MAJOR_VERSION_ARB;
        const MINOR: i32 = GLX_CONTEXT_MINOR_VERSION_ARB;
        const MASK: i32 = GLX_CONTEXT_PROFILE_MASK_ARB;
        match self {
            Self::Gles2 => &[MAJOR, 2, MASK, GLX_CONTEXT_ES_PROFILE_BIT_EXT],
            Self::Gles3 => &[MAJOR, 3, MASK, GLX_CONTEXT_ES_PROFILE_BIT_EXT],
            Self::Compatibility => &[],
            Self::Core => &[MAJOR, 3, MINOR, 2, MASK, GLX_CONTEXT_CORE_PROFILE_BIT_ARB],
        }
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

/// The API through which a GL context is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WindowSystem {
    /// EGL, which needs no display.
    Egl,
    /// GLX, on the X server that `DISPLAY` names.
    Glx,
    /// WGL, on a hidden window.
    #[cfg(windows)]
    Wgl,
}

impl WindowSystem {
    /// Those that this operating system may have, in the order in which they are tried.
    #[cfg(not(windows))]
    pub const ALL: &[Self] = &[Self::Egl, Self::Glx];
    /// Those that this operating system may have, in the order in which they are tried for GLES.
    /// For desktop GL, WGL comes first.
    #[cfg(windows)]
    pub const ALL: &[Self] = &[Self::Egl, Self::Wgl];

    fn backend(self) -> &'static dyn Backend {
        match self {
            Self::Egl => &egl::Egl,
            Self::Glx => &glx::Glx,
            #[cfg(windows)]
            Self::Wgl => &wgl::Wgl,
        }
    }

    /// The property of an OpenCL context that names its display, such as `CL_EGL_DISPLAY_KHR`.
    pub fn display_property(self) -> cl_context_properties {
        self.backend().display_property()
    }
}

/// Somewhere to make a GL context: a window system and, for EGL, one of its displays or devices.
/// It prints as its name, such as "EGL device 1".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    system: WindowSystem,
    name: String,
    /// EGL's platform with its native display; `None` for the system's own choice.
    platform: Option<(i32, usize)>,
}

impl Place {
    /// Those that may have `profile`, in the order in which they are tried.
    pub fn all(profile: Profile) -> Vec<Self> {
        Self::of(WindowSystem::ALL, profile).flatten().flatten().collect()
    }

    /// The places of each system, which is loaded only once its turn comes.
    fn of(systems: &[WindowSystem], profile: Profile) -> impl Iterator<Item = Result<Vec<Self>>> {
        let mut systems = systems.to_vec();
        systems.sort_by_key(|system| !system.backend().comes_first(profile));
        systems.into_iter().map(|system| system.backend().places())
    }

    /// Its window system.
    pub fn system(&self) -> WindowSystem {
        self.system
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// A context and its display, as the properties of an OpenCL context name them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handles {
    system: WindowSystem,
    display: usize,
    context: usize,
}

impl Handles {
    /// Someone else's handles, checked as far as the window system can.
    ///
    /// # Safety
    /// `display` is a display of `system`, and stays open while the result is used.
    pub unsafe fn new(system: WindowSystem, display: usize, context: usize) -> Result<Self> {
        let handles = Self { system, display, context };
        system.backend().check(handles).map(|()| handles)
    }

    /// The system, the display and the context.
    pub fn parts(self) -> (WindowSystem, usize, usize) {
        (self.system, self.display, self.context)
    }

    /// Makes a new context in the same share group, current on this thread.
    pub fn share(self) -> Result<Context> {
        self.prepare_share()?()
    }

    /// The part of [`share`](Self::share) for the host's own thread. The result does the rest, on
    /// the thread where the new context is to be current.
    pub fn prepare_share(self) -> Result<FinishShare> {
        self.system.backend().prepare_share(self)
    }

    /// Runs `hook` just before the host closes the display, where that would end the handles.
    pub fn before_close(self, hook: impl FnOnce() + Send + 'static) {
        self.system.backend().before_close(self.display, Box::new(hook));
    }
}

/// See [`Handles::prepare_share`].
pub type FinishShare = Box<dyn FnOnce() -> Result<Context> + Send>;

/// What a window system does. A context that one of these makes is current afterwards.
trait Backend {
    fn display_property(&self) -> cl_context_properties;
    /// A GL function of the current context.
    fn function(&self, name: &CStr) -> Option<Address>;
    /// The current context, if the addresses from `function` are its own and not the process's.
    fn function_owner(&self) -> Option<usize> {
        None
    }
    /// Whether it is tried before the others for `profile`.
    fn comes_first(&self, _profile: Profile) -> bool {
        false
    }
    /// The current context, without loading anything.
    fn current(&self) -> Option<Context>;
    fn places(&self) -> Result<Vec<Place>>;
    /// A context with an RGBA8 default framebuffer.
    fn create(&self, place: &Place, profile: Profile, size: [i32; 2]) -> Result<Context>;
    fn check(&self, handles: Handles) -> Result<()>;
    fn prepare_share(&self, handles: Handles) -> Result<FinishShare>;
    fn is_current(&self, context: &Context) -> bool;
    fn make_current(&self, context: &Context) -> Result<()>;
    /// Leaves this thread without a context.
    fn release(&self, current: &Context) -> Result<()>;
    fn destroy(&self, context: &Context) -> Result<()>;
    fn before_close(&self, _display: usize, _hook: Box<dyn FnOnce() + Send>) {}
}

/// How much of a context is ours to destroy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Origin {
    /// Nothing: the host made it.
    Host,
    /// The context and its surface, on the host's display.
    Shared,
    /// Those, and the display.
    Created,
}

/// A context with its surfaces. Ours are destroyed on drop.
#[derive(Debug)]
pub struct Context {
    handles: Handles,
    draw: usize,
    read: usize,
    /// EGL's client API.
    api: i32,
    origin: Origin,
    /// The context of ours whose display this one uses. The `Rc` also keeps it on its thread.
    parent: Option<Rc<Self>>,
}

impl Context {
    /// One whose context and surfaces are still to be made.
    fn empty(system: WindowSystem, display: usize, origin: Origin) -> Self {
        let handles = Handles { system, display, context: 0 };
        Self { handles, draw: 0, read: 0, api: 0, origin, parent: None }
    }

    /// A new one on the first of `systems` that has it, and current. The error says what each answered.
    #[track_caller]
    pub fn new(systems: &[WindowSystem], profile: Profile, size: [i32; 2]) -> Result<Self> {
        let mut tried = Vec::new();
        for places in Place::of(systems, profile) {
            for place in places.map_err(|error| tried.push(error)).unwrap_or_default() {
                match Self::at(&place, profile, size) {
                    Ok(made) => return Ok(made),
                    Err(error) => tried.push(error),
                }
            }
        }
        let tried = tried.iter().map(Error::message).collect::<Vec<_>>().join("\n  ");
        Err(Error::unavailable(format!("no {profile} context is to be had. Tried:\n  {tried}")))
    }

    /// A new one at `place`, and current. A failure leaves the earlier one current.
    pub fn at(place: &Place, profile: Profile, size: [i32; 2]) -> Result<Self> {
        let before = Self::current();
        place.system.backend().create(place, profile, size).or_else(|error| {
            before.as_ref().map_or(Ok(()), Self::make_current)?;
            Err(error.about(place))
        })
    }

    /// A new GLES context on the host's `EGLDisplay`, in a share group of its own. It is current,
    /// and this thread is to be its alone.
    pub fn on_egl_display(display: usize) -> Result<Self> {
        egl::beside(display, EGL_OPENGL_ES_API, 0)
    }

    /// The one that is current on this thread, whoever made it. The result does not own it, so
    /// it is not to be kept past a return to the host.
    pub fn current() -> Option<Self> {
        WindowSystem::ALL.iter().find_map(|system| system.backend().current())
    }

    /// A new one in its share group, and current.
    pub fn sibling(self: &Rc<Self>) -> Result<Self> {
        let mut sibling = self.handles.share()?;
        sibling.parent = Some(Rc::clone(self));
        Ok(sibling)
    }

    /// Its handles, which last as long as it does.
    pub fn handles(&self) -> Handles {
        self.handles
    }

    /// The surface that it draws to; 0 if it has none.
    pub fn surface(&self) -> usize {
        self.draw
    }

    /// Makes it current on this thread.
    pub fn make_current(&self) -> Result<()> {
        let backend = self.handles.system.backend();
        if backend.is_current(self) {
            return Ok(());
        }
        // One system does not take a thread over from another.
        if let Some(other) = Self::current().filter(|it| it.handles.system != self.handles.system) {
            other.handles.system.backend().release(&other)?;
        }
        backend.make_current(self)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        if self.origin != Origin::Host {
            // This fails only if the host ended the display, which destroyed all of it already.
            let _ = self.handles.system.backend().destroy(self);
        }
    }
}

/// The address of a function of the GL that the host uses: its own symbol first, so that tracers
/// see our calls. Nothing is loaded for it, since a process without GL has no context.
#[track_caller]
pub fn gl_function(name: &CStr) -> Result<Address> {
    let from_system = || match Context::current() {
        Some(current) => current.handles.system.backend().function(name),
        None => WindowSystem::ALL.iter().find_map(|system| system.backend().function(name)),
    };
    match os::host_symbol(name).or_else(from_system) {
        Some(address) => Ok(address),
        None => Err(Error::unavailable(format!("this GL has no {}", name.to_string_lossy()))),
    }
}

/// What the addresses from [`gl_function`] belong to: the current context, or 0 for the process.
pub(crate) fn function_owner() -> usize {
    WindowSystem::ALL.iter().find_map(|system| system.backend().function_owner()).unwrap_or(0)
}

/// Attribute lists for a second context, best first. Contexts share only if they treat resets and
/// errors alike, and no window system tells how the first one does.
fn sharing_attributes(versions: &[&[i32]], lose_on_reset: [i32; 2], end: i32) -> Vec<Vec<i32>> {
    // GLX and WGL have the same number.
    const NO_ERROR: [i32; 2] = [EGL_CONTEXT_OPENGL_NO_ERROR_KHR, 1];
    let manners: [&[i32]; 3] = [&[], &lose_on_reset, &NO_ERROR];
    let lists = |manner| versions.iter().map(move |&version| [version, manner, &[end]].concat());
    manners.into_iter().flat_map(lists).collect()
}
