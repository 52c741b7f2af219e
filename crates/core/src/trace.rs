//! What the helpers show of the data that passes through them.

use gl::types::GLenum;

use crate::format::{Element, Format, name};
use crate::{log, picture, settings};

/// How many texels of each image `CLGL_LOG=debug` lists. `CLGL_DUMP_DIR` shows them all.
const LISTED_TEXELS: usize = 1024;

/// Reports an image that `call` has moved to or from `target`.
pub fn image(call: &str, target: GLenum, format: Format, size: [usize; 3], bytes: &[u8]) {
    if settings::dump_dir().is_some() {
        picture::dump(&format!("{call} {} {format}", name(target)), format.layout, size, bytes);
    }
    if settings::debug() {
        let [width, height, depth] = size;
        log!(
            "- {call} : {} : {format} : {width} : {height} : {depth} : {}",
            name(target),
            format.layout
        );
        // A packed texel is listed as its bytes.
        let element = format.layout.element().unwrap_or(Element::U8);
        let texel = format.layout.texel_bytes().unwrap_or(4);
        let texels = width * height * depth;
        list(
            element,
            texel / element.bytes(),
            &bytes[..bytes.len().min(texels.min(LISTED_TEXELS) * texel)],
        );
        if texels > LISTED_TEXELS {
            log!("and {} more", texels - LISTED_TEXELS);
        }
    }
}

/// Logs one line for each texel, in the form of `DumpGLBuffer`.
pub fn list(element: Element, channels: usize, bytes: &[u8]) {
    for (index, texel) in bytes.chunks_exact(channels * element.bytes()).enumerate() {
        let values = texel.chunks_exact(element.bytes()).map(|bytes| match element.load(bytes) {
            value if value.is_nan() => {
                if value.is_sign_negative() { " -nan" } else { " nan" }.to_owned()
            }
            value if element.is_float() => format!(" {value:.6}"),
            value => format!(" {value:3}"),
        });
        log!("[{index:4}]{}", values.collect::<String>());
    }
}
