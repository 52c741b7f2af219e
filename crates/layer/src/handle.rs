//! A type for each kind of OpenCL object, and the driver's answers about one.

use std::ffi::{CStr, c_void};
use std::ptr::null_mut;

use bytemuck::{Pod, Zeroable};
use opencl_sys::cl_function_types::clGetDeviceInfo_t;
use opencl_sys::*;

use crate::driver::{self, Declared};
use crate::report::{Result, check};

/// The shape that all `clGet...Info` functions of one object share.
pub type InfoFunction = <clGetDeviceInfo_t as Declared>::System;

/// An OpenCL object. It comes from the driver, or from the application, which vouches for it as it
/// would without the layer: that is what makes every call on one sound.
pub trait Handle: Pod + Ord + From<*mut c_void> {
    /// The function that answers queries about this kind.
    fn info_function() -> InfoFunction;

    fn raw(self) -> *mut c_void {
        bytemuck::cast::<_, usize>(self) as *mut c_void
    }

    /// A query's value of fixed size.
    fn info<T: Pod>(self, name: cl_uint) -> Result<T> {
        self.info_from(Self::info_function(), name)
    }

    /// A value of fixed size from another function, such as `clGetImageInfo`.
    fn info_from<T: Pod>(self, function: InfoFunction, name: cl_uint) -> Result<T> {
        let mut value = T::zeroed();
        let out = (&raw mut value).cast();
        // SAFETY: `value` has the size that we pass.
        check(unsafe { function(self.raw(), name, size_of::<T>(), out, null_mut()) })?;
        Ok(value)
    }

    /// A query's list.
    fn list<T: Pod>(self, name: cl_uint) -> Result<Vec<T>> {
        let function = Self::info_function();
        // SAFETY: `sized` passes room of the size that it names.
        sized(|size, out, size_ret| unsafe { function(self.raw(), name, size, out, size_ret) })
    }

    /// A query's text.
    fn text(self, name: cl_uint) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.list(name)?).trim_end_matches('\0').to_owned())
    }
}

/// The answer of a query, given as a function of its last three arguments.
fn sized<T: Pod>(call: impl Fn(usize, *mut c_void, *mut usize) -> cl_int) -> Result<Vec<T>> {
    let mut size = 0;
    check(call(0, null_mut(), &mut size))?;
    let mut values = vec![T::zeroed(); size.div_ceil(size_of::<T>())];
    if size > 0 {
        check(call(size, values.as_mut_ptr().cast(), null_mut()))?;
    }
    Ok(values)
}

macro_rules! handles {
    ($($name:ident: $info:ident;)*) => {$(
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        #[repr(transparent)]
        pub struct $name(usize);

        // SAFETY: a transparent integer.
        unsafe impl Zeroable for $name {}
        // SAFETY: likewise.
        unsafe impl Pod for $name {}

        impl From<*mut c_void> for $name {
            fn from(raw: *mut c_void) -> Self {
                Self(raw as usize)
            }
        }

        impl From<$name> for *mut c_void {
            fn from(handle: $name) -> Self {
                handle.raw()
            }
        }

        impl Handle for $name {
            fn info_function() -> InfoFunction {
                next!($info)
            }
        }
    )*};
}

handles! {
    PlatformId: clGetPlatformInfo;
    DeviceId: clGetDeviceInfo;
    ContextId: clGetContextInfo;
    QueueId: clGetCommandQueueInfo;
    MemId: clGetMemObjectInfo;
    ProgramId: clGetProgramInfo;
    KernelId: clGetKernelInfo;
    EventId: clGetEventInfo;
}

impl PlatformId {
    pub fn all() -> Vec<Self> {
        // SAFETY: `enumerate` passes an array of the capacity that it names.
        driver::enumerate(|capacity, platforms: *mut Self, count| unsafe {
            next!(clGetPlatformIDs)(capacity, platforms.cast(), count)
        })
        .unwrap_or_default()
    }

    /// Its devices of one real type.
    pub fn devices(self, kind: cl_device_type) -> Vec<DeviceId> {
        // SAFETY: `enumerate` passes an array of the capacity that it names.
        driver::enumerate(|capacity, devices: *mut DeviceId, count| unsafe {
            next!(clGetDeviceIDs)(self.raw(), kind, capacity, devices.cast(), count)
        })
        .unwrap_or_default()
    }
}

impl DeviceId {
    pub fn real_type(self) -> cl_device_type {
        self.info(CL_DEVICE_TYPE).unwrap_or(0)
    }

    pub fn is_cpu(self) -> bool {
        self.real_type() & CL_DEVICE_TYPE_CPU != 0
    }
}

impl ContextId {
    pub fn devices(self) -> Result<Vec<DeviceId>> {
        self.list(CL_CONTEXT_DEVICES)
    }
}

impl QueueId {
    pub fn flush(self) -> Result {
        // SAFETY: see `Handle`.
        check(unsafe { next!(clFlush)(self.raw()) })
    }

    /// Whether the application has asked for execution out of order.
    pub fn is_unordered(self) -> bool {
        let properties = self.info::<cl_command_queue_properties>(CL_QUEUE_PROPERTIES);
        properties.is_ok_and(|it| it & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0)
    }
}

impl ProgramId {
    /// The options of its last build for `device`, with their terminator.
    pub fn build_options(self, device: DeviceId) -> Result<Vec<u8>> {
        let (function, name) = (next!(clGetProgramBuildInfo), CL_PROGRAM_BUILD_OPTIONS);
        // SAFETY: `sized` passes room of the size that it names.
        sized(|size, out, size_ret| unsafe {
            function(self.raw(), device.raw(), name, size, out, size_ret)
        })
    }

    /// The bytes in its global variables on `device`. Before OpenCL 2.0 there are none.
    pub fn global_bytes(self, device: DeviceId) -> usize {
        let (function, name) =
            (next!(clGetProgramBuildInfo), CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE);
        // SAFETY: `sized` passes room of the size that it names.
        let bytes = sized(|size, out, size_ret| unsafe {
            function(self.raw(), device.raw(), name, size, out, size_ret)
        });
        bytes.unwrap_or_default().pop().unwrap_or(0)
    }
}

impl KernelId {
    /// The type or the name of a parameter. A driver need tell only under `-cl-kernel-arg-info`.
    pub fn parameter(self, index: cl_uint, name: cl_kernel_arg_info) -> Option<String> {
        // SAFETY: `sized` passes room of the size that it names.
        let text = sized(|size, out, size_ret| unsafe {
            next!(clGetKernelArgInfo)(self.raw(), index, name, size, out, size_ret)
        });
        Some(CStr::from_bytes_until_nul(&text.ok()?).ok()?.to_string_lossy().into_owned())
    }
}

impl EventId {
    pub fn has_ended(self) -> bool {
        !self.info::<cl_int>(CL_EVENT_COMMAND_EXECUTION_STATUS).is_ok_and(|it| it > CL_COMPLETE)
    }
}
