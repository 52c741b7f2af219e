//! The source of the kernels for each type of memory object.

use opencl_sys::*;

use super::spec::Spec;

/// The global size of every kernel.
pub const GLOBAL_SIZE: [usize; 1] = [1024];

/// The kernels for the objects that `spec` describes. `is_writable` is whether the device can
/// write their type.
pub fn source(spec: Spec, is_writable: bool) -> String {
    const HEIGHT: &str = "get_image_height(image)";
    const LAYERS: &str = "(int)get_image_array_size(image)";
    let body = include_str!("kernels.cl");
    let (kind, place, height, layers) = match spec.memory_type() {
        CL_MEM_OBJECT_BUFFER => return body.to_owned(),
        CL_MEM_OBJECT_IMAGE1D => ("1d", "X", "1", "1"),
        CL_MEM_OBJECT_IMAGE1D_BUFFER => ("1d_buffer", "X", "1", "1"),
        CL_MEM_OBJECT_IMAGE1D_ARRAY => ("1d_array", "(int2)(X, Y)", LAYERS, "1"),
        CL_MEM_OBJECT_IMAGE2D => ("2d", "(int2)(X, Y)", HEIGHT, "1"),
        CL_MEM_OBJECT_IMAGE2D_ARRAY => ("2d_array", "(int4)(X, Y, Z, 0)", HEIGHT, LAYERS),
        _ => ("3d", "(int4)(X, Y, Z, 0)", HEIGHT, "get_image_depth(image)"),
    };
    let (mut lines, mut kind, mut place) = (Vec::new(), kind.to_owned(), place.to_owned());
    let enable = |extension| format!("#pragma OPENCL EXTENSION cl_khr_{extension} : enable");
    let mut samples = "1";
    if spec.samples() > 0 {
        lines.push(enable("gl_msaa_sharing"));
        kind += "_msaa";
        place += ", SAMPLE";
        samples = "get_image_num_samples(image)";
    } else if is_writable {
        lines.extend((kind == "3d").then(|| enable("3d_image_writes")));
        lines.push("#define WRITABLE".into());
    }
    if spec.samples() == 0 && kind != "1d_buffer" {
        lines.push("#define SAMPLED".into());
    }
    if spec.format().layout.is_depth() {
        lines.extend([enable("depth_images"), "#define DEPTH".into()]);
        kind += "_depth";
    }
    let image = format!("image{kind}_t");
    let macros = [
        ("IMAGE", &*image),
        ("PLACE", &place),
        ("HEIGHT", height),
        ("LAYERS", layers),
        ("SAMPLES", samples),
    ];
    lines.extend(macros.map(|(name, value)| format!("#define {name} {value}")));
    lines.join("\n") + "\n" + body
}
