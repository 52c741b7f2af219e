//! Symbols that the host may or may not define. All that is specific to ELF is here.
//!
//! The CTS links its generator statically and does not export it, so `dlsym` misses it. A weak
//! reference makes the linker export it. The reference sits in a data word, since a compiler
//! takes the address of a function for non-null.

use std::ffi::c_void;

macro_rules! weak {
    ($($name:ident: $ty:ty = $symbol:literal;)*) => {$(
        #[doc = concat!("The host's `", $symbol, "`.")]
        pub fn $name() -> Option<$ty> {
            unsafe extern "C" {
                #[link_name = concat!("clgl_weak_", stringify!($name))]
                static WORD: Option<$ty>;
            }
            // SAFETY: the word below is null or that symbol's address, fixed when the program is loaded.
            unsafe { WORD }
        }

        std::arch::global_asm!(
            concat!(".weakref .Lclgl_", stringify!($name), ", ", $symbol),
            concat!(".pushsection .data.rel.ro.clgl_weak_", stringify!($name), ", \"aw\""),
            ".balign 8",
            concat!(".globl clgl_weak_", stringify!($name)),
            concat!(".hidden clgl_weak_", stringify!($name)),
            concat!("clgl_weak_", stringify!($name), ": .dc.a .Lclgl_", stringify!($name)),
            ".popsection",
        );
    )*};
}

/// `genrand_int32`.
pub type Draw = unsafe extern "C" fn(*mut c_void) -> u32;
/// `init_genrand`.
pub type Create = unsafe extern "C" fn(u32) -> *mut c_void;
/// `free_mtdata`.
pub type Destroy = unsafe extern "C" fn(*mut c_void);

weak! {
    cxx_draw: Draw = "_Z13genrand_int32P7_MTdata";
    cxx_create: Create = "_Z12init_genrandj";
    cxx_destroy: Destroy = "_Z11free_mtdataP7_MTdata";
    c_draw: Draw = "genrand_int32";
    c_create: Create = "init_genrand";
    c_destroy: Destroy = "free_mtdata";
    cxx_float_to_half: extern "C" fn(f32) -> u16 = "_Z21convert_float_to_halff";
    c_float_to_half: extern "C" fn(f32) -> u16 = "convert_float_to_half";
    rounding_mode: std::ptr::NonNull<i32> = "gFloatToHalfRoundingMode";
}
