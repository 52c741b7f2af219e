//! The property list that names a GL context.

use clgl_core::sys::window::WindowSystem;
use opencl_sys::*;

use crate::gl::Share;
use crate::handle::PlatformId;
use crate::report::Result;

type Property = cl_context_properties;

const DISPLAYS: [Property; 4] =
    [CL_EGL_DISPLAY_KHR, CL_GLX_DISPLAY_KHR, CL_WGL_HDC_KHR, CL_CGL_SHAREGROUP_KHR];

fn is_gl(name: Property) -> bool {
    name == CL_GL_CONTEXT_KHR || DISPLAYS.contains(&name)
}

fn system_of(name: Property) -> Option<WindowSystem> {
    WindowSystem::ALL.iter().copied().find(|system| system.display_property() == name)
}

/// Names and values, in the application's order.
pub struct Properties(Vec<[Property; 2]>);

impl Properties {
    /// # Safety
    /// `list` is null, or pairs that end with a zero name.
    pub unsafe fn read(mut list: *const Property) -> Self {
        let mut pairs = Vec::new();
        // SAFETY: as documented above.
        unsafe {
            while !list.is_null() && *list != 0 {
                pairs.push([*list, *list.add(1)]);
                list = list.add(2);
            }
        }
        Self(pairs)
    }

    fn get(&self, name: Property) -> Option<Property> {
        self.0.iter().find(|pair| pair[0] == name).map(|pair| pair[1])
    }

    /// The value of a property that is not at its default of zero.
    fn set(&self, name: Property) -> Option<usize> {
        self.get(name).filter(|&value| value != 0).map(|value| value as usize)
    }

    pub fn mentions_gl(&self) -> bool {
        self.0.iter().any(|pair| is_gl(pair[0]))
    }

    pub fn platform(&self) -> Option<PlatformId> {
        self.get(CL_CONTEXT_PLATFORM).map(bytemuck::cast)
    }

    /// The list as it was given.
    pub fn whole(&self) -> Vec<Property> {
        self.0.iter().flatten().copied().chain([0]).collect()
    }

    /// The list for a driver that knows nothing of GL.
    pub fn without_gl(&self) -> Vec<Property> {
        self.0.iter().filter(|pair| !is_gl(pair[0])).flatten().copied().chain([0]).collect()
    }

    /// The GL context to share with. `None` when every GL property is at its default.
    pub fn share(&self) -> Result<Option<Share>> {
        for (index, &[name, _]) in self.0.iter().enumerate() {
            if self.0[..index].iter().any(|earlier| earlier[0] == name) {
                refuse!(CL_INVALID_PROPERTY, "the property {name:#x} is given twice");
            }
        }
        if self.get(CL_CONTEXT_INTEROP_USER_SYNC).is_some() {
            refuse!(
                CL_INVALID_PROPERTY,
                "CL_CONTEXT_INTEROP_USER_SYNC does not go with GL sharing"
            );
        }
        let displays: Vec<_> =
            DISPLAYS.into_iter().filter_map(|name| Some((name, self.set(name)?))).collect();
        let (name, display, context) = match (&displays[..], self.set(CL_GL_CONTEXT_KHR)) {
            ([], None) => return Ok(None),
            ([_, _, ..], _) => refuse!(CL_INVALID_OPERATION, "more than one display is given"),
            (&[(name, _)], _) if system_of(name).is_none() => {
                refuse!(CL_INVALID_OPERATION, "this system has no display of the kind {name:#x}")
            }
            ([], Some(_)) => refuse!(
                CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR,
                "CL_GL_CONTEXT_KHR needs a display with it, such as CL_EGL_DISPLAY_KHR"
            ),
            ([_], None) => refuse!(
                CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR,
                "a display is given, but CL_GL_CONTEXT_KHR is missing or null"
            ),
            (&[(name, display)], Some(context)) => (name, display, context),
        };
        Ok(system_of(name).map(|system| Share { system, display, context }))
    }
}
