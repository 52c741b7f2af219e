//! A GL context that needs no display.

use std::cell::RefCell;
use std::ffi::{CStr, c_void};
use std::fmt;
use std::panic::Location;
use std::ptr::NonNull;
use std::rc::{Rc, Weak};

use clgl_core::sys::gl::Gl;
use clgl_core::sys::window;

use crate::{Error, Result, opencl};

pub use clgl_core::sys::window::{Place, Profile, WindowSystem};

thread_local! {
    /// The contexts that were made here, so that `Context::current` can keep one of them alive.
    static MADE: RefCell<Vec<Weak<window::Context>>> = const { RefCell::new(Vec::new()) };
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
    /// `None` if the host program made it through a window system that we do not know.
    native: Option<Rc<window::Context>>,
    gl: Gl,
}

impl Context {
    /// A new context with a 256x256 RGBA8 default framebuffer, current on this thread.
    #[track_caller]
    pub fn new(profile: Profile) -> Result<Self> {
        Self::with_size(profile, 256, 256)
    }

    /// A new context with a default framebuffer of that size, on the first of [`WindowSystem::ALL`] that has it. EGL tries the
    /// display if there is one, then each device, then Mesa's surfaceless platform. The error says
    /// what each of them answered.
    #[track_caller]
    pub fn with_size(profile: Profile, width: u16, height: u16) -> Result<Self> {
        Self::on(WindowSystem::ALL, profile, [width.into(), height.into()])
    }

    /// A new context on one window system, current on this thread.
    #[track_caller]
    pub fn with_window_system(system: WindowSystem, profile: Profile) -> Result<Self> {
        Self::on(&[system], profile, [256, 256])
    }

    /// A new context at one of [`Place::all`], such as on the second of two GPUs.
    #[track_caller]
    pub fn at(place: &Place, profile: Profile) -> Result<Self> {
        let caller = Location::caller();
        Self::owning(
            window::Context::at(place, profile, [256, 256]).map_err(|error| error.at(caller))?,
        )
    }

    #[track_caller]
    fn on(systems: &[WindowSystem], profile: Profile, size: [i32; 2]) -> Result<Self> {
        Self::owning(window::Context::new(systems, profile, size)?)
    }

    /// Another context in its share group, with no default framebuffer, current on this thread.
    #[track_caller]
    pub fn in_share_group(&self) -> Result<Self> {
        Self::owning(self.native()?.sibling()?)
    }

    #[track_caller]
    pub(crate) fn native(&self) -> Result<&Rc<window::Context>> {
        let unknown = Error::unavailable("the GL context is of no window system that we know");
        self.native.as_ref().ok_or(unknown)
    }

    #[track_caller]
    fn owning(native: window::Context) -> Result<Self> {
        let native = Rc::new(native);
        opencl::end_leases();
        MADE.with_borrow_mut(|made| {
            made.retain(|context| context.strong_count() > 0);
            made.push(Rc::downgrade(&native));
        });
        Ok(Self { native: Some(native), gl: Gl::current()? })
    }

    /// The context that is current on this thread, if this crate made it. For one that the host
    /// program made, see [`borrow_current`](Self::borrow_current).
    #[track_caller]
    pub fn current() -> Result<Self> {
        let gl = Gl::current()?;
        match window::Context::current().and_then(|current| Self::made_here(&current)) {
            Some(native) => Ok(Self { gl, native: Some(native) }),
            None => Err(Error::invalid(
                "the current GL context is the host program's: use Context::borrow_current",
            )),
        }
    }

    /// The context that is current on this thread, whoever made it.
    ///
    /// # Safety
    /// If the host program made it, the host keeps it and its display alive while the result, or
    /// any GL or OpenCL object that is made from it, lasts.
    #[track_caller]
    pub unsafe fn borrow_current() -> Result<Self> {
        let native = window::Context::current()
            .map(|current| Self::made_here(&current).unwrap_or_else(|| Rc::new(current)));
        Ok(Self { gl: Gl::current()?, native })
    }

    fn made_here(current: &window::Context) -> Option<Rc<window::Context>> {
        let is_it = |ours: &Rc<window::Context>| ours.handles() == current.handles();
        MADE.with_borrow(|made| made.iter().filter_map(Weak::upgrade).find(is_it))
    }

    /// Makes it current on this thread, for GL calls of your own.
    pub fn make_current(&self) -> Result<()> {
        self.native.as_deref().map_or(Ok(()), window::Context::make_current)
    }

    /// `GL_VERSION`.
    pub fn version(&self) -> &'static str {
        &self.gl.driver().version_text
    }

    /// `GL_RENDERER`.
    pub fn renderer(&self) -> &'static str {
        &self.gl.driver().renderer
    }

    /// Its window system, with its display and its context there; `None` if the host made it
    /// through another.
    pub fn handles(&self) -> Option<(WindowSystem, *mut c_void, *mut c_void)> {
        let (system, display, context) = self.native.as_ref()?.handles().parts();
        Some((system, display as *mut c_void, context as *mut c_void))
    }

    /// Its `EGLDisplay` and `EGLContext`; `None` if it was made some other way.
    pub fn egl_handles(&self) -> Option<(*mut c_void, *mut c_void)> {
        let (system, display, context) = self.handles()?;
        (system == WindowSystem::Egl).then_some((display, context))
    }

    /// An OpenCL context on `device` that shares with this one, and keeps it alive.
    #[track_caller]
    pub fn share_with(&self, device: opencl::Device) -> Result<opencl::Context> {
        opencl::Context::sharing(device, self.native()?)
    }

    /// Whether it is at least desktop GL `desktop`, or GLES `gles`; 31 means 3.1.
    pub fn is_at_least(&self, desktop: u32, gles: u32) -> bool {
        self.gl.since(desktop, gles)
    }

    /// Whether it is GLES.
    pub fn is_gles(&self) -> bool {
        self.gl.is_gles()
    }

    /// Waits for its commands.
    #[track_caller]
    pub fn finish(&self) -> Result<()> {
        self.run("Context::finish", Gl::finish)
    }

    /// Makes it current, and gives the address of one of its functions, for GL calls of your own.
    #[track_caller]
    pub fn function(&self, name: &CStr) -> Result<NonNull<c_void>> {
        self.make_current().and_then(|()| window::gl_function(name))
    }

    /// Makes it current, and runs `operation` in it. An error is located at the caller.
    #[track_caller]
    pub(crate) fn run<T>(&self, name: &str, operation: impl FnOnce(Gl) -> Result<T>) -> Result<T> {
        let caller = Location::caller();
        self.make_current()
            .and_then(|()| Gl::enter(name))
            .and_then(operation)
            .map_err(|error| error.at(caller))
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}", self.version(), self.renderer())
    }
}
