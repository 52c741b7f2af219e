//! Which ways a session may take to hand an object to OpenCL.

use clgl_core::provider::{EMULATED_EGL_IMAGE, Mode, Provider};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Routes {
    /// The driver's own EGL images, for the objects that can be one.
    pub egl_images: bool,
    /// Whose `cl_khr_gl_sharing` takes the rest.
    pub sharing: Provider,
    /// Whether the session copies the rest by itself.
    pub copies: bool,
}

impl Routes {
    /// For a device that lists `extensions`; `None` if there is no way. What a driver does itself
    /// comes before any emulation.
    pub fn choose(extensions: &str, is_cpu: bool, may_use_egl: bool, mode: Mode) -> Option<Self> {
        let lists = |name| extensions.split_whitespace().any(|listed| listed == name);
        let listed = Provider::listed_in(extensions);
        let copies = mode.emulates_on(listed, is_cpu);
        let egl_images = may_use_egl
            && listed != Provider::Driver
            && mode != Mode::Force
            && lists("cl_khr_egl_image")
            && !lists(EMULATED_EGL_IMAGE);
        let sharing = if copies { Provider::Nobody } else { listed };
        (egl_images || copies || sharing != Provider::Nobody).then_some(Self {
            egl_images,
            sharing,
            copies,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Mode::*;
    use super::Provider::*;
    use super::*;

    #[test]
    fn a_gpu_is_never_emulated_unasked_and_its_egl_images_come_first() {
        let layer = "cl_khr_gl_sharing cl_clgl_emulated_sharing cl_khr_egl_image";
        let all_emulated = format!("{layer} {EMULATED_EGL_IMAGE}");
        for (extensions, is_cpu, mode, expected) in [
            ("", true, Cpu, Some((false, Nobody, true))),
            ("", false, Cpu, None),
            ("", false, Auto, Some((false, Nobody, true))),
            ("", true, Off, None),
            ("cl_khr_gl_sharing cl_khr_egl_image", false, Cpu, Some((false, Driver, false))),
            ("cl_khr_gl_sharing", false, Force, Some((false, Nobody, true))),
            ("cl_khr_egl_image", false, Cpu, Some((true, Nobody, false))),
            ("cl_khr_egl_image", false, Auto, Some((true, Nobody, true))),
            ("cl_khr_egl_image", false, Force, Some((false, Nobody, true))),
            (layer, false, Cpu, Some((true, Layer, false))),
            (&all_emulated, false, Cpu, Some((false, Layer, false))),
        ] {
            let routes = Routes::choose(extensions, is_cpu, true, mode);
            let routes = routes.map(|it| (it.egl_images, it.sharing, it.copies));
            assert_eq!(routes, expected, "{extensions}, CPU {is_cpu}, {mode}");
        }
        assert_eq!(Routes::choose("cl_khr_egl_image", false, false, Cpu), None);
    }
}
