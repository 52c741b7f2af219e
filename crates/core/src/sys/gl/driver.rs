//! What a context says about itself.

use std::cell::Cell;
use std::collections::HashSet;
use std::ffi::{CStr, c_char};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::Gl;
use super::calls::{Functions, Unchecked};
use crate::sys::window;

/// The two families of GL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    /// OpenGL, in either profile.
    Desktop,
    /// OpenGL ES.
    Gles,
}

/// What contexts have in common if they have the same functions, version and renderer.
pub struct Driver {
    /// Desktop GL or GLES.
    pub api: Api,
    /// Major and minor version: 31 for 3.1.
    pub version: u32,
    /// `GL_VERSION`.
    pub version_text: String,
    /// `GL_RENDERER`.
    pub renderer: String,
    /// See [`window::function_owner`].
    owner: usize,
    pub(super) functions: Functions,
    pub(super) unchecked: &'static Unchecked,
    extensions: OnceLock<HashSet<String>>,
}

/// # Safety
/// `string` is null, or a C string that outlives the result's use.
unsafe fn text<'a>(string: *const c_char) -> Option<std::borrow::Cow<'a, str>> {
    // SAFETY: the caller's promise.
    (!string.is_null()).then(|| unsafe { CStr::from_ptr(string) }.to_string_lossy())
}

impl Driver {
    pub(super) fn current() -> Option<&'static Self> {
        static SEEN: Mutex<Vec<&'static Driver>> = Mutex::new(Vec::new());
        thread_local!(static LAST: Cell<Option<&'static Driver>> = const { Cell::new(None) });

        let owner = window::function_owner();
        let get_string = |name| Unchecked::of(owner).string(name);
        // SAFETY: GL returns null, or a string that lasts while the context is current.
        let (version, renderer) =
            unsafe { (text(get_string(gl::VERSION))?, text(get_string(gl::RENDERER))?) };
        let same = |driver: &&Self| {
            driver.owner == owner && driver.version_text == version && driver.renderer == renderer
        };
        let driver = LAST.get().filter(same).unwrap_or_else(|| {
            let mut seen = SEEN.lock().unwrap_or_else(PoisonError::into_inner);
            seen.iter().copied().find(same).unwrap_or_else(|| {
                let driver = Box::leak(Box::new(Self::new(owner, &version, &renderer)));
                seen.push(driver);
                driver
            })
        });
        LAST.set(Some(driver));
        Some(driver)
    }

    fn new(owner: usize, version: &str, renderer: &str) -> Self {
        let digits = version.chars().filter_map(|c| c.to_digit(10));
        Self {
            api: if version.starts_with("OpenGL ES") { Api::Gles } else { Api::Desktop },
            version: digits.take(2).fold(0, |so_far, digit| so_far * 10 + digit),
            version_text: version.to_owned(),
            renderer: renderer.to_owned(),
            owner,
            functions: Functions::new(),
            unchecked: Unchecked::of(owner),
            extensions: OnceLock::new(),
        }
    }

    /// Whether it renders on the CPU, where a copy "on the device" is no faster than an upload.
    pub(crate) fn is_software(&self) -> bool {
        ["llvmpipe", "softpipe", "SwiftShader"].iter().any(|name| self.renderer.contains(name))
    }
}

impl Gl {
    /// Whether the context lists an extension.
    pub fn has_extension(self, name: &str) -> bool {
        self.driver.extensions.get_or_init(|| self.list_extensions()).contains(name)
    }

    fn list_extensions(self) -> HashSet<String> {
        let strings = if self.since(30, 30) {
            let count = self.integer(gl::NUM_EXTENSIONS).unwrap_or(0) as u32;
            (0..count).flat_map(|index| self.get_string_indexed(gl::EXTENSIONS, index)).collect()
        } else {
            vec![self.driver.unchecked.string(gl::EXTENSIONS)]
        };
        // SAFETY: GL returns null, or a string that lasts while the context is current.
        let lists: Vec<_> =
            strings.into_iter().filter_map(|string| unsafe { text(string) }).collect();
        lists.iter().flat_map(|list| list.split_whitespace()).map(str::to_owned).collect()
    }
}
