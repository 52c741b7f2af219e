//! The name functions. A value has the original's spelling if that knew it, else the registry's.

use std::collections::BTreeSet;
use std::ffi::{CStr, CString};
use std::ops::RangeInclusive;
use std::sync::{Mutex, PoisonError};

use clgl_helpers::format::registry_name;
use gl::types::GLenum;

use crate::Flavour;

/// The five name functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Kind {
    Type,
    Target,
    Attachment,
    BaseFormat,
    Format,
}

const INTEGER_FORMATS: [GLenum; 7] = [
    gl::RGBA_INTEGER,
    gl::RGBA8I,
    gl::RGBA16I,
    gl::RGBA32I,
    gl::RGBA8UI,
    gl::RGBA16UI,
    gl::RGBA32UI,
];

/// The sized formats that the desktop `GetGLBaseFormatName` knows, with the name of their base.
const BASES: [(RangeInclusive<GLenum>, &CStr); 12] = [
    (gl::R3_G3_B2..=gl::R3_G3_B2, c"GL_RGB"),
    (0x803B..=0x803E, c"GL_ALPHA"),
    (0x803F..=0x8042, c"GL_LUMINANCE"),
    (0x8043..=0x8048, c"GL_LUMINANCE_ALPHA"),
    (0x8049..=0x804D, c"GL_INTENSITY"),
    (gl::RGB4..=gl::RGB16, c"GL_RGB"),
    (gl::RGBA2..=gl::RGBA16, c"GL_RGBA"),
    (gl::RGBA32F..=gl::RGBA32F, c"GL_RGBA"),
    (gl::DEPTH_COMPONENT16..=gl::DEPTH_COMPONENT32, c"GL_DEPTH_COMPONENT"),
    (gl::DEPTH_COMPONENT32F..=gl::DEPTH_COMPONENT32F, c"GL_DEPTH_COMPONENT"),
    (gl::DEPTH24_STENCIL8..=gl::DEPTH24_STENCIL8, c"GL_DEPTH_STENCIL"),
    (gl::DEPTH32F_STENCIL8..=gl::DEPTH32F_STENCIL8, c"GL_DEPTH_STENCIL"),
];

impl Flavour {
    /// The name of `value`, as the function for `kind` gives it. It lasts for good.
    pub fn name(self, kind: Kind, value: GLenum) -> &'static CStr {
        let desktop = self == Self::Desktop;
        let Some(name) = registry_name(value) else {
            return match (kind, desktop) {
                (Kind::Attachment, _) | (Kind::Target, false) => c"",
                (_, true) => intern(format!("{value:#06x}")),
                (_, false) => intern(format!("(Unknown:{value:#010x})")),
            };
        };
        let with_ext = || intern(format!("{}_EXT", name.to_string_lossy()));
        match (kind, value) {
            (Kind::Type, _) if value == self.half_type() => c"GL_HALF_FLOAT_ARB",
            (Kind::Format, gl::HALF_FLOAT) if desktop => c"GL_HALF_FLOAT_ARB",
            (Kind::Target, gl::TEXTURE_RECTANGLE) if desktop => with_ext(),
            (Kind::Attachment, gl::COLOR_ATTACHMENT0 | gl::DEPTH_ATTACHMENT) => with_ext(),
            (Kind::Attachment, gl::COLOR_ATTACHMENT1..=gl::COLOR_ATTACHMENT8) if desktop => {
                with_ext()
            }
            (Kind::Format | Kind::BaseFormat, gl::BGRA) if !desktop => with_ext(),
            (Kind::Format, _) if desktop && INTEGER_FORMATS.contains(&value) => with_ext(),
            (Kind::BaseFormat, _) if desktop && INTEGER_FORMATS.contains(&value) => {
                c"GL_RGBA_INTEGER_EXT"
            }
            (Kind::BaseFormat, _) if desktop => {
                BASES.iter().find(|row| row.0.contains(&value)).map_or(name, |row| row.1)
            }
            _ => name,
        }
    }

    /// The same, for a log line.
    pub(crate) fn text(self, kind: Kind, value: GLenum) -> std::borrow::Cow<'static, str> {
        self.name(kind, value).to_string_lossy()
    }
}

/// `gluErrorString`.
pub fn error_name(code: GLenum) -> &'static CStr {
    match code {
        gl::NO_ERROR => c"GL_NO_ERROR",
        _ => registry_name(code).unwrap_or_else(|| intern(format!("(Unknown:{code:#010x})"))),
    }
}

/// One lasting copy of each distinct name, so that no call disturbs what another returned.
fn intern(name: String) -> &'static CStr {
    static NAMES: Mutex<BTreeSet<&CStr>> = Mutex::new(BTreeSet::new());
    let name = CString::new(name).expect("names hold no NUL");
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    names.get(name.as_c_str()).copied().unwrap_or_else(|| {
        let name = Box::leak(name.into_boxed_c_str());
        names.insert(name);
        name
    })
}
