//! GLX.
//!
//! A second context has to be on the host's own `Display`. We use that only to make and to destroy
//! the context, while the host's calling thread waits.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use opencl_sys::{CL_GLX_DISPLAY_KHR, cl_context_properties};

use super::registry::*;
use super::{
    Backend, Context, FinishShare, Handles, Origin, Place, Profile, WindowSystem,
    sharing_attributes,
};
use crate::sys::os::{Address, GLX, X11};
use crate::{Error, Result, functions};

/// A display, config, context or drawable.
type Object = usize;
type ErrorHandler = Option<unsafe extern "C" fn(Object, *mut c_void) -> c_int>;
/// The first member of an `XExtCodes` is the extension's number.
type CloseHook = Option<unsafe extern "C" fn(Object, *mut c_int) -> c_int>;

const CHANNEL_SIZES: [c_int; 4] = [GLX_RED_SIZE, GLX_GREEN_SIZE, GLX_BLUE_SIZE, GLX_ALPHA_SIZE];
const LOSE_CONTEXT_ON_RESET: [c_int; 2] =
    [GLX_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB, GLX_LOSE_CONTEXT_ON_RESET_ARB];

functions! {
    from |name| GLX.symbol(name);
    fn glXChooseFBConfig(Object, c_int, *const c_int, *mut c_int) -> *mut Object;
    fn glXCreateNewContext(Object, Object, c_int, Object, c_int) -> Object;
    fn glXCreatePbuffer(Object, Object, *const c_int) -> Object;
    fn glXDestroyContext(Object, Object);
    fn glXDestroyPbuffer(Object, Object);
    fn glXGetCurrentContext() -> Object;
    fn glXGetCurrentDisplay() -> Object;
    fn glXGetCurrentDrawable() -> Object;
    fn glXGetCurrentReadDrawable() -> Object;
    fn glXGetFBConfigAttrib(Object, Object, c_int, *mut c_int) -> c_int;
    fn glXGetProcAddressARB(*const c_char) -> *mut c_void;
    fn glXIsDirect(Object, Object) -> c_int;
    fn glXMakeContextCurrent(Object, Object, Object, Object) -> c_int;
    fn glXQueryContext(Object, Object, c_int, *mut c_int) -> c_int;
}

functions! {
    from |name| Glx.function(name).ok_or_else(|| Error::unavailable("GLX lacks the extension"));
    fn glXCreateContextAttribsARB(Object, Object, Object, c_int, *const c_int) -> Object;
}

functions! {
    from |name| X11.symbol(name);
    fn XAddExtension(Object) -> *mut c_int;
    fn XCloseDisplay(Object) -> c_int;
    fn XDefaultScreen(Object) -> c_int;
    fn XESetCloseDisplay(Object, c_int, CloseHook) -> CloseHook;
    fn XFree(*mut c_void) -> c_int;
    fn XOpenDisplay(*const c_char) -> Object;
    fn XSetErrorHandler(ErrorHandler) -> ErrorHandler;
    fn XSync(Object, c_int) -> c_int;
}

/// Runs `body`, whose result is zero on a failure. An X error is one too: Xlib's own handler would
/// end the process, so ours stands in meanwhile.
fn checked(call: &str, display: Object, body: impl FnOnce() -> Result<usize>) -> Result<usize> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    static FAILED: AtomicBool = AtomicBool::new(false);
    unsafe extern "C" fn note(_: Object, _: *mut c_void) -> c_int {
        FAILED.store(true, Relaxed);
        0
    }
    let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    let (sync, set_handler) = (XSync()?, XSetErrorHandler()?);
    // SAFETY: the display of `Handles` is open. The first sync leaves the host's errors to the host.
    let result = unsafe {
        sync(display, 0);
        let theirs = set_handler(Some(note));
        let result = body();
        sync(display, 0);
        set_handler(theirs);
        result
    };
    match (FAILED.swap(false, Relaxed), result?) {
        (false, result @ 1..) => Ok(result),
        _ => Err(Error::unavailable(format!("{call} failed"))),
    }
}

/// An RGBA8 config with pbuffers. It has a back buffer, since Mesa's software drivers send a changed
/// front buffer to the X server, whose `BadMatch` ends the process.
fn config(display: Object, screen: c_int) -> Result<Object> {
    let mut wanted =
        vec![GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, GLX_DOUBLEBUFFER, 1, GLX_DEPTH_SIZE, 16];
    wanted.extend(CHANNEL_SIZES.into_iter().flat_map(|channel| [channel, 8]).chain([0]));
    let (get, mut count) = (glXGetFBConfigAttrib()?, 0);
    // SAFETY: the list is terminated, the result is null or has `count` configs, and each answer
    // is one integer.
    checked("finding an RGBA8 config with pbuffers", display, || unsafe {
        let configs = glXChooseFBConfig()?(display, screen, wanted.as_ptr(), &mut count);
        let has_8_bits = |config, channel| {
            let mut bits = 0;
            get(display, config, channel, &mut bits) == 0 && bits == 8
        };
        let found = (0..if configs.is_null() { 0 } else { count as usize })
            .map(|index| *configs.add(index))
            .find(|&config| CHANNEL_SIZES.into_iter().all(|channel| has_8_bits(config, channel)));
        XFree()?(configs.cast());
        Ok(found.unwrap_or(0))
    })
}

/// Gives `ours` a context from the first of the terminated attribute `lists` that GLX accepts, and a pbuffer.
fn complete(
    mut ours: Context,
    screen: c_int,
    share: Object,
    lists: &[Vec<c_int>],
    [width, height]: [i32; 2],
) -> Result<Context> {
    let display = ours.handles.display;
    let config = config(display, screen)?;
    let create = |list: &Vec<c_int>| {
        // SAFETY: `share` is null or was checked, and the list is terminated.
        checked("glXCreateContextAttribsARB", display, || unsafe {
            let direct = if share == 0 { 1 } else { glXIsDirect()?(display, share) };
            Ok(match list[..] {
                [0] => glXCreateNewContext()?(display, config, GLX_RGBA_TYPE, share, direct),
                _ => glXCreateContextAttribsARB()?(display, config, share, direct, list.as_ptr()),
            })
        })
    };
    ours.handles.context = (lists.iter().find_map(|list| create(list).ok()))
        .ok_or_else(|| Error::unavailable("GLX cannot make such a context"))?;
    let size = [GLX_PBUFFER_WIDTH, width, GLX_PBUFFER_HEIGHT, height, 0];
    // SAFETY: the list is terminated.
    ours.draw = checked("glXCreatePbuffer", display, || unsafe {
        Ok(glXCreatePbuffer()?(display, config, size.as_ptr()))
    })?;
    ours.read = ours.draw;
    ours.make_current().map(|()| ours)
}

fn create(profile: Profile, size: [i32; 2]) -> Result<Context> {
    X11.load()?;
    // SAFETY: null stands for `DISPLAY`.
    let display = match unsafe { XOpenDisplay()?(std::ptr::null()) } {
        0 => return Err(Error::unavailable("DISPLAY names no X server")),
        display => display,
    };
    let ours = Context::empty(WindowSystem::Glx, display, Origin::Created);
    GLX.load()?;
    // SAFETY: the display is open.
    let screen = unsafe { XDefaultScreen()?(display) };
    complete(ours, screen, 0, &[[profile.arb_attributes(), &[0]].concat()], size)
}

fn screen(Handles { display, context, .. }: Handles) -> Result<c_int> {
    let mut screen = 0;
    // SAFETY: the GL dispatcher looks a context up before it uses it.
    checked("that is no valid GLX context: glXQueryContext", display, || unsafe {
        Ok((glXQueryContext()?(display, context, GLX_SCREEN, &mut screen) == 0).into())
    })?;
    Ok(screen)
}

fn bind(display: Object, draw: Object, read: Object, context: Object) -> Result<()> {
    // SAFETY: the display of `Handles` is open, and GLX checks the rest.
    let bind = || Ok(unsafe { glXMakeContextCurrent()?(display, draw, read, context) } as usize);
    checked("glXMakeContextCurrent", display, bind).map(drop)
}

fn share(handles: Handles) -> Result<Context> {
    let versions = [Profile::Compatibility, Profile::Core].map(Profile::arb_attributes);
    let lists = sharing_attributes(&versions, LOSE_CONTEXT_ON_RESET, 0);
    let ours = Context::empty(WindowSystem::Glx, handles.display, Origin::Shared);
    complete(ours, screen(handles)?, handles.context, &lists, [1, 1])
}

pub struct Glx;

impl Backend for Glx {
    fn display_property(&self) -> cl_context_properties {
        CL_GLX_DISPLAY_KHR
    }

    fn function(&self, name: &CStr) -> Option<Address> {
        // SAFETY: `name` is a C string.
        Address::new(unsafe { glXGetProcAddressARB().ok()?(name.as_ptr()) })
    }

    fn current(&self) -> Option<Context> {
        // SAFETY: none of these takes arguments.
        unsafe {
            let context = Some(glXGetCurrentContext().ok()?()).filter(|&it| it != 0)?;
            let mut found =
                Context::empty(WindowSystem::Glx, glXGetCurrentDisplay().ok()?(), Origin::Host);
            found.handles.context = context;
            found.draw = glXGetCurrentDrawable().ok()?();
            found.read = glXGetCurrentReadDrawable().ok()?();
            Some(found)
        }
    }

    fn places(&self) -> Result<Vec<Place>> {
        Ok(vec![Place { system: WindowSystem::Glx, name: "GLX".into(), platform: None }])
    }

    fn create(&self, _: &Place, profile: Profile, size: [i32; 2]) -> Result<Context> {
        create(profile, size)
    }

    fn check(&self, handles: Handles) -> Result<()> {
        screen(handles).map(drop)
    }

    fn prepare_share(&self, handles: Handles) -> Result<FinishShare> {
        Ok(Box::new(move || share(handles)))
    }

    fn is_current(&self, context: &Context) -> bool {
        // SAFETY: it takes no arguments.
        glXGetCurrentContext().is_ok_and(|get| unsafe { get() } == context.handles.context)
    }

    fn make_current(&self, &Context { handles, draw, read, .. }: &Context) -> Result<()> {
        bind(handles.display, draw, read, handles.context)
    }

    fn release(&self, current: &Context) -> Result<()> {
        bind(current.handles.display, 0, 0, 0)
    }

    fn destroy(&self, ours: &Context) -> Result<()> {
        let Handles { display, context, .. } = ours.handles;
        if context != 0 && self.is_current(ours) {
            self.release(ours)?;
        }
        // SAFETY: the display is still open, and the rest is ours.
        unsafe {
            let destroyed = checked("glXDestroyContext", display, || {
                if ours.draw != 0 {
                    glXDestroyPbuffer()?(display, ours.draw);
                }
                if context != 0 {
                    glXDestroyContext()?(display, context);
                }
                Ok(1)
            });
            if ours.origin == Origin::Created {
                XCloseDisplay()?(display);
            }
            destroyed.map(drop)
        }
    }

    fn before_close(&self, display: Object, hook: Box<dyn FnOnce() + Send>) {
        type Hooks = BTreeMap<Object, Vec<Box<dyn FnOnce() + Send>>>;
        static HOOKS: Mutex<Hooks> = Mutex::new(BTreeMap::new());
        unsafe extern "C" fn closing(display: Object, _: *mut c_int) -> c_int {
            let hooks = HOOKS.lock().unwrap_or_else(PoisonError::into_inner).remove(&display);
            hooks.into_iter().flatten().for_each(|hook| hook());
            0
        }
        let (Ok(add), Ok(set)) = (XAddExtension(), XESetCloseDisplay()) else { return };
        let mut all = HOOKS.lock().unwrap_or_else(PoisonError::into_inner);
        let hooks = all.entry(display).or_insert_with(|| {
            // SAFETY: the display is open. Hooks run newest first, so ours precedes GLX's own.
            unsafe {
                add(display).as_ref().map(|&extension| set(display, extension, Some(closing)))
            };
            Vec::new()
        });
        hooks.push(hook);
    }
}
