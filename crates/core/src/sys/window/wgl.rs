//! WGL. A display is a device context, and each context of ours has a hidden window for its surface.

use std::ffi::{CStr, c_char, c_void};
use std::io;
use std::ptr::{null, null_mut};

use opencl_sys::{CL_WGL_HDC_KHR, cl_context_properties};
use windows_sys::Win32::Graphics::Gdi::GetDC;
use windows_sys::Win32::Graphics::OpenGL::{
    ChoosePixelFormat, DescribePixelFormat, GetPixelFormat, PFD_DOUBLEBUFFER, PFD_DRAW_TO_WINDOW,
    PFD_SUPPORT_OPENGL, PIXELFORMATDESCRIPTOR, SetPixelFormat,
};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CS_OWNDC, CreateWindowExW, DefWindowProcW, DestroyWindow, RegisterClassW, WNDCLASSW,
    WS_CLIPCHILDREN, WS_CLIPSIBLINGS, WS_POPUP,
};
use windows_sys::w;

use super::registry::*;
use super::{
    Backend, Context, FinishShare, Handles, Origin, Place, Profile, WindowSystem,
    sharing_attributes,
};
use crate::sys::os::{Address, GL};
use crate::{Error, Result, functions};

/// A window, device context or GL context.
type Object = usize;
type CreateWithAttributes = unsafe extern "system" fn(Object, Object, *const i32) -> Object;

const LOSE_CONTEXT_ON_RESET: [i32; 2] =
    [WGL_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB, WGL_LOSE_CONTEXT_ON_RESET_ARB];
const DESCRIPTOR_SIZE: u16 = size_of::<PIXELFORMATDESCRIPTOR>() as u16;

functions! {
    from |name| GL.symbol(name);
    fn glGetString(u32) -> *const c_char;
    fn wglCreateContext(Object) -> Object;
    fn wglDeleteContext(Object) -> i32;
    fn wglGetCurrentContext() -> Object;
    fn wglGetCurrentDC() -> Object;
    fn wglGetProcAddress(*const c_char) -> *mut c_void;
    fn wglMakeCurrent(Object, Object) -> i32;
    fn wglShareLists(Object, Object) -> i32;
}

/// The result of `call`, for which zero means failure.
#[track_caller]
fn checked<T: Default + PartialEq>(call: &str, result: T) -> Result<T> {
    if result != T::default() {
        return Ok(result);
    }
    Err(Error::unavailable(format!("{call} failed: {}", io::Error::last_os_error())))
}

fn current_context() -> Option<Object> {
    // SAFETY: it takes no arguments.
    Some(unsafe { wglGetCurrentContext().ok()?() }).filter(|&context| context != 0)
}

fn current_is_gles() -> bool {
    // SAFETY: GL returns null, or a string that lasts while the context is current.
    glGetString().is_ok_and(|get| unsafe {
        let version = get(gl::VERSION);
        !version.is_null() && CStr::from_ptr(version).to_bytes().starts_with(b"OpenGL ES")
    })
}

fn bind(display: Object, context: Object) -> Result<()> {
    // SAFETY: WGL checks both handles.
    checked("wglMakeCurrent", unsafe { wglMakeCurrent()?(display, context) }).map(drop)
}

/// A context with no surface yet, which any thread may take over.
struct Unbound(Object);

impl Unbound {
    /// The kind that needs no extension.
    fn plain(display: Object) -> Result<Self> {
        // SAFETY: WGL checks the handle.
        checked("wglCreateContext", unsafe { wglCreateContext()?(display) }).map(Self)
    }

    /// From the first of the terminated attribute `lists` that the driver of `display` accepts.
    fn new(display: Object, share: Object, lists: &[Vec<i32>]) -> Result<Self> {
        // The extension is found, and called, with some context current.
        let stand_in = if current_context().is_none() { Some(Self::plain(display)?) } else { None };
        if let Some(stand_in) = &stand_in {
            bind(display, stand_in.0)?;
        }
        match Wgl.function(c"wglCreateContextAttribsARB") {
            // SAFETY: this is the extension's signature, the lists are terminated, and WGL checks handles.
            Some(address) => unsafe {
                let create = std::mem::transmute::<Address, CreateWithAttributes>(address);
                let mut made = lists.iter().map(|list| create(display, share, list.as_ptr()));
                checked("wglCreateContextAttribsARB", made.find(|&it| it != 0).unwrap_or(0))
                    .map(Self)
            },
            None if lists[0] == [0] => {
                let made = Self::plain(display)?;
                if share != 0 {
                    // SAFETY: WGL checks both handles.
                    checked("wglShareLists", unsafe { wglShareLists()?(share, made.0) })?;
                }
                Ok(made)
            }
            None => Err(Error::unavailable("the driver lacks WGL_ARB_create_context")),
        }
    }

    /// Makes it the context of `ours`, and current.
    fn complete(mut self, mut ours: Context) -> Result<Context> {
        ours.handles.context = std::mem::take(&mut self.0);
        ours.make_current().map(|()| ours)
    }
}

impl Drop for Unbound {
    fn drop(&mut self) {
        if let (1.., Ok(delete)) = (self.0, wglDeleteContext()) {
            // SAFETY: it is ours. WGL releases it first if it is current.
            unsafe { delete(self.0) };
        }
    }
}

/// A window that is never shown, in the pixel format that `choose` picks for its device context.
fn window(
    origin: Origin,
    [width, height]: [i32; 2],
    choose: impl FnOnce(Object) -> Result<i32>,
) -> Result<Context> {
    let name = w!("clgl-helpers");
    let mut ours = Context::empty(WindowSystem::Wgl, 0, origin);
    // SAFETY: the name is static, and the class needs no code of ours, so it may outlast this
    // library. Registering it again fails, harmlessly. The descriptor has the size that is stated.
    unsafe {
        let program = GetModuleHandleW(null());
        RegisterClassW(&WNDCLASSW {
            style: CS_OWNDC,
            lpfnWndProc: Some(DefWindowProcW),
            hInstance: program,
            lpszClassName: name,
            ..Default::default()
        });
        let (style, none) = (WS_POPUP | WS_CLIPCHILDREN | WS_CLIPSIBLINGS, null_mut());
        let (width, height) = (width.max(1), height.max(1));
        let made =
            CreateWindowExW(0, name, name, style, 0, 0, width, height, none, none, program, none);
        ours.draw = checked("CreateWindowExW", made as Object)?;
        let device = GetDC(made);
        (ours.read, ours.handles.display) = (ours.draw, checked("GetDC", device as Object)?);
        let (format, mut described) = (choose(device as Object)?, PIXELFORMATDESCRIPTOR::default());
        DescribePixelFormat(device, format, DESCRIPTOR_SIZE.into(), &mut described);
        checked("SetPixelFormat", SetPixelFormat(device, format, &described))?;
    }
    Ok(ours)
}

fn create(profile: Profile, size: [i32; 2]) -> Result<Context> {
    GL.load()?;
    // With a back buffer, since a hidden window owns no pixel of its front one.
    let wanted = PIXELFORMATDESCRIPTOR {
        nSize: DESCRIPTOR_SIZE,
        nVersion: 1,
        dwFlags: PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER,
        cColorBits: 24,
        cAlphaBits: 8,
        cDepthBits: 16,
        ..Default::default()
    };
    // SAFETY: the device context is the new window's.
    let choose =
        |device| checked("ChoosePixelFormat", unsafe { ChoosePixelFormat(device as _, &wanted) });
    let ours = window(Origin::Created, size, choose)?;
    Unbound::new(ours.handles.display, 0, &[[profile.arb_attributes(), &[0]].concat()])?
        .complete(ours)
}

/// A context in the share group of `handles`, and the pixel format that it has.
fn second_context(Handles { display, context, .. }: Handles) -> Result<(Unbound, i32)> {
    // SAFETY: GDI checks the handle.
    let format = unsafe { GetPixelFormat(display as _) };
    checked("that is no device context with a pixel format: GetPixelFormat", format)?;
    let mut profiles = [Profile::Compatibility, Profile::Core, Profile::Gles3, Profile::Gles2];
    // A driver may let desktop GL share with GLES, whose rules differ.
    if current_context() == Some(context) && current_is_gles() {
        profiles.rotate_left(2);
    }
    let lists =
        sharing_attributes(&profiles.map(Profile::arb_attributes), LOSE_CONTEXT_ON_RESET, 0);
    Ok((Unbound::new(display, context, &lists)?, format))
}

pub struct Wgl;

impl Backend for Wgl {
    fn display_property(&self) -> cl_context_properties {
        CL_WGL_HDC_KHR
    }

    /// The driver has what came after GL 1.1, and some answer a small number for the rest.
    fn function(&self, name: &CStr) -> Option<Address> {
        current_context()?;
        GL.own_symbol(name).or_else(|| {
            // SAFETY: `name` is a C string.
            let address = unsafe { wglGetProcAddress().ok()?(name.as_ptr()) };
            Address::new(address).filter(|_| !matches!(address as isize, -1..=3))
        })
    }

    /// An EGL may have a context of WGL current beneath its own.
    fn function_owner(&self) -> Option<usize> {
        current_context().filter(|_| super::egl::Egl.current().is_none())
    }

    /// The host calls desktop GL through `opengl32.dll`, which knows nothing of an EGL's contexts.
    fn comes_first(&self, profile: Profile) -> bool {
        matches!(profile, Profile::Compatibility | Profile::Core)
    }

    fn current(&self) -> Option<Context> {
        let context = current_context()?;
        // SAFETY: it takes no arguments.
        let display = unsafe { wglGetCurrentDC().ok()?() };
        let mut found = Context::empty(WindowSystem::Wgl, display, Origin::Host);
        found.handles.context = context;
        Some(found)
    }

    fn places(&self) -> Result<Vec<Place>> {
        Ok(vec![Place { system: WindowSystem::Wgl, name: "WGL".into(), platform: None }])
    }

    fn create(&self, _: &Place, profile: Profile, size: [i32; 2]) -> Result<Context> {
        create(profile, size)
    }

    /// WGL has no query for a context, so another one has to share with it.
    fn check(&self, handles: Handles) -> Result<()> {
        second_context(handles).map(drop)
    }

    /// Drivers refuse to share with a context that is current on another thread, so ours is made on
    /// the host's. Its window is made where it is used, since a window ends with its thread.
    fn prepare_share(&self, handles: Handles) -> Result<FinishShare> {
        let (context, format) = second_context(handles)?;
        Ok(Box::new(move || {
            // A pbuffer's format may suit no window. Then the host's device context serves.
            let hosts = |_| Context::empty(WindowSystem::Wgl, handles.display, Origin::Shared);
            context.complete(window(Origin::Shared, [1, 1], |_| Ok(format)).unwrap_or_else(hosts))
        }))
    }

    fn is_current(&self, context: &Context) -> bool {
        current_context() == Some(context.handles.context)
    }

    fn make_current(&self, context: &Context) -> Result<()> {
        bind(context.handles.display, context.handles.context)
    }

    fn release(&self, _current: &Context) -> Result<()> {
        bind(0, 0)
    }

    fn destroy(&self, ours: &Context) -> Result<()> {
        drop(Unbound(ours.handles.context));
        if ours.draw != 0 {
            // SAFETY: the window is ours, and of this thread. Its device context goes with it.
            checked("DestroyWindow", unsafe { DestroyWindow(ours.draw as _) })?;
        }
        Ok(())
    }
}
