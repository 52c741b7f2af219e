//! Where drivers differ in a way that the layer acts on. No other file tells drivers apart.

use clgl_core::sys::gl::Gl;
use opencl_sys::*;

use crate::handle::{DeviceId, Handle, PlatformId};

/// What the layer knows of a device's driver. An unknown one has none of these.
#[derive(Clone, Copy, Default)]
pub struct Quirks {
    /// Its compiler works with the built-in functions in `kernel`. Trying them would cost every
    /// program that asks for the extensions a build, and any crash of the compiler.
    pub takes_built_ins: bool,
    /// In a queue without order, a command that waits does not hold the later ones.
    pub overtakes: bool,
    /// It can crash on moving an object to where that is.
    pub crashes_on_idle_migration: bool,
    /// It can deadlock when a thread frees a buffer while an event has a callback.
    pub deadlocks_on_callbacks: bool,
    /// It completes no command until all that were flushed with it have started.
    pub completes_in_batches: bool,
    /// It refuses an unmap whose map has not run.
    pub refuses_early_unmap: bool,
    /// `clFinish` waits only for what is not flushed yet.
    pub finish_skips_flushed: bool,
    /// It calls a terminated command complete, and only a wait tells the truth.
    pub hides_termination: bool,
}

impl Quirks {
    pub fn of(device: DeviceId) -> Self {
        let platform = device.info::<PlatformId>(CL_DEVICE_PLATFORM);
        let platform = platform.and_then(|it| it.text(CL_PLATFORM_NAME)).unwrap_or_default();
        let (none, is_cpu) = (Self::default(), device.is_cpu());
        match platform.as_str() {
            "Portable Computing Language" => {
                Self { takes_built_ins: is_cpu, overtakes: is_cpu, ..none }
            }
            "NVIDIA CUDA" => Self {
                takes_built_ins: true,
                crashes_on_idle_migration: true,
                deadlocks_on_callbacks: true,
                ..none
            },
            "rusticl" => Self {
                // Later versions of LLVM cannot cast between SPIR-V's image types.
                takes_built_ins: device
                    .text(CL_DRIVER_VERSION)
                    .is_ok_and(|version| version.starts_with("22.")),
                completes_in_batches: true,
                refuses_early_unmap: true,
                finish_skips_flushed: true,
                ..none
            },
            intels if intels.starts_with("Intel(R) ") => {
                Self { takes_built_ins: is_cpu, overtakes: is_cpu, hides_termination: true, ..none }
            }
            _ => none,
        }
    }
}

/// Whether this GL hides some changes to a texture from other contexts, but not from a copy that
/// it makes on the device.
pub fn shows_changes_only_to_copies(gl: Gl) -> bool {
    gl.driver().version_text.contains("NVIDIA")
}

/// Whether this GL can crash on an EGL image that has been destroyed.
pub fn trusts_egl_images(gl: Gl) -> bool {
    gl.driver().version_text.contains("Mesa")
}
