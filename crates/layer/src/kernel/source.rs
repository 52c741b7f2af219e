//! The image types that a device lacks, as OpenCL C that goes before a program which names them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::device::{Depth, ImageSupport};
use crate::spirv;

const DEPTH_TYPES: [&str; 2] = ["image2d_depth_t", "image2d_array_depth_t"];
const MULTISAMPLE_TYPES: [&str; 4] = [
    "image2d_msaa_t",
    "image2d_array_msaa_t",
    "image2d_msaa_depth_t",
    "image2d_array_msaa_depth_t",
];

const FIRST_LINE: &str = "/* The image types of clgl-sharing. */\n";
/// It gives the build log the program's own line numbers.
const LAST_LINE: &str = "#line 1\n";
/// A compiler skips it only at the very start.
const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

static IN_USE: AtomicBool = AtomicBool::new(false);

/// Whether any program has got our types.
pub fn is_in_use() -> bool {
    IN_USE.load(Relaxed)
}

/// Which of our implementations a program needs.
#[derive(Clone, Copy, PartialEq)]
pub struct Needs {
    depth: bool,
    multisample: bool,
}

impl Needs {
    const NOTHING: Self = Self { depth: false, multisample: false };

    /// Those of the types that `text` names as whole words: a program, or its build options.
    pub fn of_source(text: &[u8]) -> Option<Self> {
        let (depth, multisample) =
            (names_any(text, &DEPTH_TYPES), names_any(text, &MULTISAMPLE_TYPES));
        Self { depth, multisample }.if_any()
    }

    /// Those of the image types that a SPIR-V module declares.
    pub fn of_spirv(module: &[u8]) -> Option<Self> {
        let spirv::ImageTypes { depth, multisample } = spirv::image_types(module);
        Self { depth, multisample }.if_any()
    }

    /// Those that the layer has to supply on these devices, and can.
    pub fn on(self, images: ImageSupport) -> Option<Self> {
        let depth = self.depth && images.depth == Depth::Layer;
        Self { depth, multisample: self.multisample && images.multisample }.if_any()
    }

    fn if_any(self) -> Option<Self> {
        (self != Self::NOTHING).then_some(self)
    }
}

/// Whether `text` has one of `names` as a whole word.
pub fn names_any(text: &[u8], names: &[&str]) -> bool {
    let mut words = text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
    words.any(|word| names.iter().any(|name| name.as_bytes() == word))
}

/// `source` after our built-in functions. One that names either kind of type gets both, as what it
/// includes may name the other.
pub fn with_built_ins(source: &[u8], images: ImageSupport) -> Vec<u8> {
    IN_USE.store(true, Relaxed);
    let depth = match images.depth {
        Depth::Layer => ["", include_str!("depth.cl")],
        _ => ["#define CLGL_DEVICE_HAS_DEPTH\n", ""],
    };
    let header = [
        FIRST_LINE,
        depth[0],
        include_str!("built_ins.cl"),
        depth[1],
        include_str!("multisample.cl"),
        LAST_LINE,
    ];
    let (mark, source) = split_mark(source);
    [mark, header.concat().as_bytes(), source].concat()
}

/// The application's own text, if `source` is a result of [`with_built_ins`].
pub fn without_built_ins(source: &[u8]) -> Option<Vec<u8>> {
    let (mark, source) = split_mark(source);
    let source = source.strip_prefix(FIRST_LINE.as_bytes())?;
    let end = source.windows(LAST_LINE.len()).position(|line| line == LAST_LINE.as_bytes())?;
    Some([mark, &source[end + LAST_LINE.len()..]].concat())
}

pub fn split_mark(source: &[u8]) -> (&[u8], &[u8]) {
    source.split_at(if source.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 })
}

pub fn multisample_type(is_array: bool, is_depth: bool) -> &'static str {
    MULTISAMPLE_TYPES[2 * usize::from(is_depth) + usize::from(is_array)]
}

/// The multisample type that a parameter was declared with, from the type that the driver reports.
pub fn declared_type(reported: &str) -> Option<&'static str> {
    let name = reported.trim_end_matches(['*', ' ']).rsplit_once("clgl_")?.1;
    MULTISAMPLE_TYPES.into_iter().find(|&known| known == name)
}
