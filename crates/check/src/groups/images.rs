//! Every target, format, level, face and size.

use clgl_helpers::sharing::{Access, Provider};
use clgl_helpers::{Face, Format, Layout, RenderbufferDesc, TextureDesc};
use clgl_probe::Profile;

use crate::catalog::{Catalog, Repeat};
use crate::spec::{
    FACES, MULTISAMPLE_TARGETS, Spec, TARGETS, Target, UNSIZED_RGBA, format_word, is_in_the_table,
    packed, usual_format,
};
use crate::stop::{Checked, Side, Stop, require_that};
use crate::subject::Subject;
use crate::trial::Trial;
use crate::view::{Route, View};
use crate::{rules, support};

/// The name of the checks of `format` on `target`, without the profile and the route.
pub fn format_name(target: Target, format: Format) -> String {
    format!("format/{}/{}", target.word, format_word(format))
}

pub fn list(catalog: &mut Catalog) {
    formats(catalog);
    mappings(catalog);
    samplers(catalog);
    levels(catalog);
    sizes(catalog);
}

fn formats(catalog: &mut Catalog) {
    for target in catalog.targets(&[&TARGETS[..], &MULTISAMPLE_TARGETS].concat()) {
        for &format in Format::ALL.iter().filter(|format| format.cl.is_some()) {
            let spec = (target.make)(format);
            let rule = match spec.samples() {
                0 if spec.is_for_kernels_only() => rules::DEPTH_STENCIL,
                0 => rules::FORMAT,
                _ => rules::MULTISAMPLE,
            };
            let routes = [Route::Kernel, Route::Host];
            for route in routes.into_iter().take(if spec.is_for_kernels_only() { 1 } else { 2 }) {
                let check = catalog.add_trips(format_name(target, format), rule, spec, route);
                check.is_quick = target.word == "2d" || format == Format::RGBA8;
                check.cell = Some([format_word(format), target.word.into()]);
            }
        }
    }
    let floats =
        Format { internal: gl::RGBA, layout: Layout::new(gl::RGBA, gl::FLOAT), ..Format::RGBA32F };
    let mut unsized_formats = vec![("rgba", UNSIZED_RGBA)];
    match catalog.is_desktop() {
        true => unsized_formats
            .extend([("rgba_8888_rev", packed(gl::RGBA)), ("bgra_8888_rev", packed(gl::BGRA))]),
        // GLES stores an unsized texture in the type of its data.
        false => unsized_formats.push(("rgba_float", floats)),
    }
    for (word, format) in unsized_formats {
        for route in [Route::Kernel, Route::Host] {
            let spec = TextureDesc::new_2d(7, 5, format).into();
            let rule = if format == floats { rules::FLOAT_RGBA } else { rules::FORMAT };
            catalog.add_trips(format_args!("format/2d/unsized_{word}"), rule, spec, route);
        }
    }
}

/// The other checks of a format are skipped if the device lacks it, so that this alone fails.
fn mappings(catalog: &mut Catalog) {
    let is_optional = |format: &Format| is_in_the_table(*format) && !support::is_required(*format);
    for format in Format::ALL.iter().copied().filter(is_optional) {
        let (name, spec) =
            (format!("mapping/{}", format_word(format)), TextureDesc::new_2d(7, 5, format));
        catalog.add(name, rules::MAPPING, Repeat::InOpencl, spec.into(), mapping);
    }
}

fn mapping(trial: &Trial<'_>, spec: Spec) -> Checked {
    support::need_size(trial, spec)?;
    let has_format = support::has_format(trial, spec, Access::Read)?;
    let is_mapped = match trial.alone() {
        Some(_) => has_format,
        None => match View::new(&Subject::new(trial, spec, Access::Read)?) {
            // Under emulation, the device has promised nothing.
            Err(Stop::Skip(Side::Opencl, _))
                if Provider::of(trial.device())? == Provider::Driver =>
            {
                false
            }
            view => view.map(|_| true)?,
        },
    };
    let detail = format!("the device has no image format for {}", spec.format());
    require_that(is_mapped, "a format of the table is missing", detail)
}

/// A sampler is another path through a compiler and the hardware. Even sides keep pitches out of it.
fn samplers(catalog: &mut Catalog) {
    for format in [usual_format(catalog.profile), Format::RGBA8UI] {
        let mut textures = vec![
            TextureDesc::new_2d(8, 4, format),
            TextureDesc::cube(Face::NegativeY, 8, format),
            TextureDesc::new_3d(8, 4, 4, format),
            TextureDesc::array_2d(8, 4, 4, format),
        ];
        if catalog.is_desktop() {
            let rectangle = TextureDesc::rectangle(8, 4, format);
            textures.extend([
                TextureDesc::new_1d(8, format),
                TextureDesc::array_1d(8, 4, format),
                rectangle,
            ]);
        }
        for spec in textures.into_iter().map(Spec::from) {
            let name = format!("format/{}/{}", spec.target_word(), format_word(format));
            catalog.add_trips(name, rules::SAMPLER, spec, Route::Sampler);
        }
    }
}

pub fn commands(catalog: &mut Catalog) {
    for target in catalog.targets(&TARGETS) {
        let usual = if target.word == "renderbuffer" {
            Format::RGBA8
        } else {
            usual_format(catalog.profile)
        };
        for (word, format) in
            [("rgba8", usual), ("r16ui", Format::R16UI), ("rgba32f", Format::RGBA32F)]
        {
            for route in [Route::Map, Route::CopyBuffer, Route::CopyImage, Route::Fill, Route::Part]
            {
                let name = format!("command/{}/{word}", target.word);
                catalog.add_trips(name, rules::HAND_OVER, (target.make)(format), route).is_quick =
                    format == usual;
            }
        }
    }
}

fn levels(catalog: &mut Catalog) {
    let format = usual_format(catalog.profile);
    // GLES 2 has mipmaps only for powers of two. Elsewhere, odd sides show wrong rounding.
    let [width, height, depth] =
        if catalog.profile == Profile::Gles2 { [16, 4, 8] } else { [21, 6, 11] };
    let mut textures = vec![
        ("2d".to_owned(), TextureDesc::new_2d(width, height, format)),
        ("3d".to_owned(), TextureDesc::new_3d(width, height, depth, format)),
        ("2d_array".to_owned(), TextureDesc::array_2d(width, height, 3, format)),
    ];
    textures.extend(
        FACES.map(|(word, face)| (format!("cube_{word}"), TextureDesc::cube(face, height, format))),
    );
    if catalog.is_desktop() {
        textures.push(("1d".to_owned(), TextureDesc::new_1d(width, format)));
        textures.push(("1d_array".to_owned(), TextureDesc::array_1d(width, 3, format)));
    }
    for (word, desc) in textures {
        let mutable = desc.with_levels(desc.most_levels());
        let mut immutable = mutable.immutable();
        immutable.format = Format::RGBA8;
        for (storage, desc) in [("mutable", mutable), ("immutable", immutable)] {
            for level in 0..desc.levels {
                for route in [Route::Kernel, Route::Host] {
                    let (name, spec) = (
                        format!("level/{word}/{storage}/{level}"),
                        Spec::Texture { desc, level, base: 0 },
                    );
                    catalog.add_trips(name, rules::LEVEL, spec, route).is_quick =
                        level < 2 && route == Route::Host;
                }
            }
        }
    }
    let desc = TextureDesc::new_2d(21, 6, Format::RGBA8).with_levels(4);
    let mut others = vec![
        ("level/2d/base_1/1", Spec::Texture { desc, level: 1, base: 1 }),
        ("level/2d/base_1/2", Spec::Texture { desc, level: 2, base: 1 }),
        ("level/2d/view_of/1", Spec::View { desc: desc.immutable(), level: 1 }),
        ("buffer/texture_over_a_range", Spec::Range(TextureDesc::buffer(33, Format::RGBA8))),
    ];
    // Desktop GL has an error for this.
    if !catalog.is_desktop() {
        others.push(("level/2d/base_1/0", Spec::Texture { desc, level: 0, base: 1 }));
    }
    for (name, spec) in others {
        catalog.add_trips(name, rules::LEVEL, spec, Route::Kernel);
        catalog.add_trips(name, rules::LEVEL, spec, Route::Host);
    }
}

fn sizes(catalog: &mut Catalog) {
    let usual = usual_format(catalog.profile);
    let flat =
        |width, height, format| ("2d", Spec::from(TextureDesc::new_2d(width, height, format)));
    let renderbuffer = |width, height| {
        ("renderbuffer", Spec::Renderbuffer(RenderbufferDesc::new(width, height, Format::RGBA8)))
    };
    let mut specs = vec![
        flat(1, 1, usual),
        flat(1, 257, usual),
        flat(257, 1, usual),
        flat(64, 64, usual),
        flat(1021, 3, Format::R8),
        flat(67, 33, Format::R16F),
        flat(16384, 2, usual),
        flat(2, 16384, usual),
        flat(1920, 1080, usual),
        flat(1031, 517, Format::RGBA32F),
        renderbuffer(1, 1),
        renderbuffer(1366, 768),
        ("cube", TextureDesc::cube(Face::PositiveZ, 257, usual).into()),
        ("3d", TextureDesc::new_3d(1, 1, 1, usual).into()),
        // One side odd at a time, so that a finding can tell which matters.
        ("3d", TextureDesc::new_3d(7, 8, 3, usual).into()),
        ("3d", TextureDesc::new_3d(8, 5, 3, usual).into()),
        ("2d_array", TextureDesc::array_2d(7, 8, 3, usual).into()),
        ("2d_array", TextureDesc::array_2d(8, 5, 3, usual).into()),
        ("3d", TextureDesc::new_3d(67, 35, 129, usual).into()),
        ("2d_array", TextureDesc::array_2d(5, 3, 1, usual).into()),
        ("2d_array", TextureDesc::array_2d(33, 17, 256, usual).into()),
        ("texture_buffer", TextureDesc::buffer(1, Format::R8).into()),
        ("texture_buffer", TextureDesc::buffer(65536, Format::RGBA8).into()),
    ];
    if catalog.is_desktop() {
        specs.push(("1d", TextureDesc::new_1d(16384, usual).into()));
        specs.push(("1d_array", TextureDesc::array_1d(259, 1, usual).into()));
        specs.push(("1d_array", TextureDesc::array_1d(259, 256, usual).into()));
        specs.push(("rectangle", TextureDesc::rectangle(641, 481, usual).into()));
    }
    for (word, spec) in specs {
        let [width, height, depth] = spec.size();
        for route in [Route::Kernel, Route::Host] {
            let name = format!("size/{word}/{width}x{height}x{depth}");
            catalog.add_trips(name, rules::IMAGE, spec, route).is_quick =
                !spec.is_large() || width == 1920 && route == Route::Host;
        }
    }
}
