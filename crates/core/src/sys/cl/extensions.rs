//! The functions of the sharing extensions.

use std::ffi::CStr;

use opencl_sys::cl_egl::*;
use opencl_sys::*;

use super::api::Pointer;
use super::device::Platform;
use crate::Result;
use crate::sys::os::Address;

/// The functions of the sharing extensions, as one platform has them.
#[derive(Clone, Copy)]
pub struct Extensions(pub Platform);

macro_rules! extensions {
    ($($name:ident: $ty:ty;)*) => {
        impl Extensions {$(
            #[doc = concat!("`", stringify!($name), "`.")]
            #[allow(non_snake_case)]
            #[track_caller]
            pub fn $name(&self) -> Result<Pointer<$ty>> {
                let name = CStr::from_bytes_with_nul(concat!(stringify!($name), "\0").as_bytes());
                let address = self.0.function(name.unwrap_or_default())?;
                // SAFETY: `opencl-sys` gives the signature that this name has.
                Ok(unsafe { std::mem::transmute::<Address, Pointer<$ty>>(address) })
            }
        )*}
    };
}

extensions! {
    clCreateEventFromEGLSyncKHR: clCreateEventFromEGLSyncKHR_fn;
    clCreateEventFromGLsyncKHR: clCreateEventFromGLsyncKHR_fn;
    clCreateFromEGLImageKHR: clCreateFromEGLImageKHR_fn;
    clCreateFromGLBuffer: clCreateFromGLBuffer_fn;
    clCreateFromGLRenderbuffer: clCreateFromGLRenderbuffer_fn;
    clCreateFromGLTexture: clCreateFromGLTexture_fn;
    clEnqueueAcquireEGLObjectsKHR: clEnqueueAcquireEGLObjectsKHR_fn;
    clEnqueueAcquireGLObjects: clEnqueueAcquireGLObjects_fn;
    clEnqueueReleaseEGLObjectsKHR: clEnqueueReleaseEGLObjectsKHR_fn;
    clEnqueueReleaseGLObjects: clEnqueueReleaseGLObjects_fn;
    clGetGLContextInfoKHR: clGetGLContextInfoKHR_fn;
    clGetGLObjectInfo: clGetGLObjectInfo_fn;
    clGetGLTextureInfo: clGetGLTextureInfo_fn;
}
