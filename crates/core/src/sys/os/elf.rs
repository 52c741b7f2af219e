//! Symbols that the host may or may not define. All that is specific to ELF is here.
//!
//! The CTS links its generator statically and does not export it, so `dlsym` misses it. A weak
//! reference makes the linker export it. The reference sits in a data word, since a compiler
//! takes the address of a function for non-null.

use super::{CreateFunction, DestroyFunction, GlueFunction, HostSymbols, NextFunction};

macro_rules! weak {
    ($($name:ident: $ty:ty = $symbol:literal;)*) => {$(
        pub(crate) fn $name() -> Option<$ty> {
            unsafe extern "C" {
                #[link_name = concat!("clgl_weak_", stringify!($name))]
                static WORD: Option<$ty>;
            }
            // SAFETY: the word below is null or that symbol's address, fixed when the program is
            // loaded. Miri has no assembly, and no host.
            if cfg!(miri) { None } else { unsafe { WORD } }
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

weak! {
    glue: GlueFunction = "clgl_host_v1";
    cxx_next: NextFunction = "_Z13genrand_int32P7_MTdata";
    cxx_create: CreateFunction = "_Z12init_genrandj";
    cxx_destroy: DestroyFunction = "_Z11free_mtdataP7_MTdata";
    c_next: NextFunction = "genrand_int32";
    c_create: CreateFunction = "init_genrand";
    c_destroy: DestroyFunction = "free_mtdata";
    cxx_float_to_half: extern "C" fn(f32) -> u16 = "_Z21convert_float_to_halff";
    c_float_to_half: extern "C" fn(f32) -> u16 = "convert_float_to_half";
    rounding_mode: &'static std::sync::atomic::AtomicI32 = "gFloatToHalfRoundingMode";
}

/// What the linker found. Harnesses from before May 2020, and hosts in C, use the plain names.
pub(crate) fn linked_host() -> HostSymbols {
    let (next, create, destroy) = match cxx_next() {
        Some(next) => (Some(next), cxx_create(), cxx_destroy()),
        None => (c_next(), c_create(), c_destroy()),
    };
    let float_to_half = cxx_float_to_half().or(c_float_to_half());
    HostSymbols { next, create, destroy, float_to_half, rounding_mode: rounding_mode() }
}
