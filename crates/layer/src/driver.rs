//! The OpenCL below the layer: the next layer or the driver.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError};

use bytemuck::Pod;
use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::*;

use crate::report::{Result, check};

static NEXT: AtomicPtr<cl_icd_dispatch> = AtomicPtr::new(null_mut());

/// Keeps a table for good, where a leak checker can see it.
pub fn keep(table: cl_icd_dispatch) -> &'static cl_icd_dispatch {
    static KEPT: Mutex<Vec<&cl_icd_dispatch>> = Mutex::new(Vec::new());
    let table = Box::leak(Box::new(table));
    KEPT.lock().unwrap_or_else(PoisonError::into_inner).push(table);
    table
}

/// Remembers the table below us. A loader that is closed and opened again brings a new one.
pub fn attach(table: cl_icd_dispatch) {
    NEXT.store(std::ptr::from_ref(keep(table)).cast_mut(), SeqCst);
}

pub fn is_attached() -> bool {
    !NEXT.load(SeqCst).is_null()
}

pub fn table() -> &'static cl_icd_dispatch {
    // SAFETY: null, or a table that is never freed or changed.
    unsafe { NEXT.load(SeqCst).as_ref() }
        .expect("the loader initialises a layer before it calls it")
}

/// A function as `opencl-sys` declares it: `extern "C"`, which on 32-bit Windows OpenCL's are not.
/// The layer only passes such a pointer on, and calls or defines it as `System`.
pub trait Declared: Sized {
    type System;

    fn get(self) -> Option<Self::System>;
    fn of(function: Self::System) -> Self;

    fn set(&mut self, function: Self::System) {
        *self = Self::of(function);
    }
}

macro_rules! declared {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<R, $first, $($rest),*> Declared for Option<unsafe extern "C" fn($first, $($rest),*) -> R> {
            type System = unsafe extern "system" fn($first, $($rest),*) -> R;

            fn get(self) -> Option<Self::System> {
                // SAFETY: this is the function's real type.
                unsafe { std::mem::transmute(self) }
            }

            fn of(function: Self::System) -> Self {
                // SAFETY: OpenCL calls it by its real type.
                unsafe { std::mem::transmute(function) }
            }
        }
        declared!($($rest)*);
    };
}

declared!(A B C D E F G H I J K L M N);

/// The function of that name below us.
macro_rules! next {
    ($function:ident) => {
        $crate::driver::Declared::get($crate::driver::table().$function)
            .expect(concat!("the loader has ", stringify!($function)))
    };
}

/// The items of a function that takes a capacity, an array and a place for the count.
pub fn enumerate<T: Pod>(call: impl Fn(cl_uint, *mut T, *mut cl_uint) -> cl_int) -> Result<Vec<T>> {
    let mut count = 0;
    check(call(0, null_mut(), &mut count))?;
    let mut items = vec![T::zeroed(); count as usize];
    if count > 0 {
        check(call(count, items.as_mut_ptr(), null_mut()))?;
    }
    Ok(items)
}

/// The object from a function that reports its status through a pointer.
pub fn create<T: From<*mut c_void>>(call: impl FnOnce(*mut cl_int) -> *mut c_void) -> Result<T> {
    let mut code = CL_SUCCESS;
    let object = call(&mut code);
    check(code)?;
    Ok(object.into())
}
