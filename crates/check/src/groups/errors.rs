//! The error code for each bad argument. Each check has one thing wrong, and takes the code of
//! every condition that this meets.

use clgl_helpers::opencl::{self, ImageShape, Memory};
use clgl_helpers::sharing::{Access, Object};
use clgl_helpers::{Face, Format, Texture, TextureDesc};
use clgl_probe::Profile;
use opencl_sys::*;

use crate::catalog::{Catalog, Repeat};
use crate::raw_cl::refused;
use crate::raw_gl::{Defect, RawGl};
use crate::rules::{self, Rule};
use crate::spec::{MULTISAMPLE_TARGETS, RENDERBUFFER, Spec, UNSIZED_RGBA, usual_format};
use crate::stop::{Checked, during, not_in_opencl, not_promised, require};
use crate::subject::{Subject, made};
use crate::support;
use crate::trial::Trial;
use crate::view::View;

/// A name that GL has not given out.
const UNUSED_NAME: u32 = 0x7F_FFFF;

pub fn list(catalog: &mut Catalog) {
    let (renderbuffer, is_desktop) = ((RENDERBUFFER.make)(Format::RGBA8), catalog.is_desktop());
    creation(catalog, "buffer", rules::BUFFER_ERRORS, Spec::buffer(64));
    creation(catalog, "texture", rules::TEXTURE_ERRORS, catalog.texture(8, 8));
    creation(catalog, "renderbuffer", rules::RENDERBUFFER_ERRORS, renderbuffer);
    defects(catalog);
    textures(catalog);
    queries(catalog);
    let depth_stencil: Spec = TextureDesc::new_2d(7, 5, Format::DEPTH24_STENCIL8).into();
    let mut add = |name: &str, rule, spec, body: fn(&Trial<'_>, Spec) -> Checked| {
        catalog.add(format_args!("error/{name}"), rule, Repeat::Nowhere, spec, body);
    };
    add("host_commands/depth_stencil", rules::DEPTH_STENCIL, depth_stencil, host_commands);
    add(
        "plain_image/depth_stencil",
        rules::PLAIN_DEPTH_STENCIL,
        depth_stencil,
        plain_depth_stencil,
    );
    if !is_desktop {
        return;
    }
    let [flat, array] = MULTISAMPLE_TARGETS.map(|target| (target.make)(Format::RGBA8));
    add("host_commands/multisample", rules::MULTISAMPLE, flat, host_commands);
    let depth = (MULTISAMPLE_TARGETS[0].make)(Format::DEPTH_COMPONENT32F);
    for (word, wanted, given) in [
        ("array_for_2d", flat, array),
        ("2d_for_an_array", array, flat),
        ("colour_for_depth", depth, flat),
    ] {
        let name = format!("error/multisample_argument/{word}");
        let body = move |trial: &Trial<'_>, given| wrong_argument(trial, wanted, given);
        catalog.add(name, rules::MULTISAMPLE_ARGUMENT, Repeat::Nowhere, given, body);
    }
}

/// Adds a check whose `body` is given an object that can be shared.
fn add(
    catalog: &mut Catalog,
    name: &str,
    rule: Rule,
    spec: Spec,
    body: impl Fn(&Subject<'_>) -> Checked + 'static,
) {
    catalog.add(format_args!("error/{name}"), rule, Repeat::Nowhere, spec, move |trial, spec| {
        support::need(trial, spec)?;
        let subject = Subject::new(trial, spec, Access::Read)?;
        if spec.format() == UNSIZED_RGBA {
            // The table lacks it, so it may be a second thing that is wrong.
            View::new(&subject)?;
        }
        trial.finish_gl()?;
        body(&subject)
    });
}

fn sharing_is_refused(trial: &Trial<'_>, object: Object, codes: &[cl_int]) -> Checked {
    trial.finish_gl()?;
    refused(trial.raw()?.share(CL_MEM_READ_ONLY, object), codes)
}

fn creation(catalog: &mut Catalog, word: &str, rule: Rule, spec: Spec) {
    add(catalog, &format!("{word}/null_context"), rule, spec, |subject| {
        let raw = subject.trial.raw()?.in_context(None);
        refused(raw.share(CL_MEM_READ_ONLY, subject.object), &[CL_INVALID_CONTEXT])
    });
    add(catalog, &format!("{word}/context_without_gl"), rule, spec, |subject| {
        let plain = opencl::Context::new(subject.trial.device())?;
        let raw = subject.trial.raw()?.in_context(Some(&plain));
        // The second is that of "Contexts".
        let codes = [CL_INVALID_CONTEXT, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR];
        refused(raw.share(CL_MEM_READ_ONLY, subject.object), &codes)
    });
    let flags = [
        ("two_access_flags", CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY),
        ("host_pointer_flag", CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR),
        ("host_access_flag", CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS),
    ];
    for (name, flags) in flags {
        add(catalog, &format!("{word}/{name}"), rule, spec, move |subject| {
            refused(subject.trial.raw()?.share(flags, subject.object), &[CL_INVALID_VALUE])
        });
    }
    for (name, number) in [("name_0", 0), ("unused_name", UNUSED_NAME)] {
        add(catalog, &format!("{word}/{name}"), rule, spec, move |subject| {
            let (trial, object) = (subject.trial, spec.object(number));
            sharing_is_refused(trial, object, &[CL_INVALID_GL_OBJECT])?;
            let exists = RawGl(trial.gl()).exists(object)?;
            not_promised(require(!exists, "the refused call made the object in GL"))
        });
    }
    add(catalog, &format!("{word}/no_room_for_the_code"), rule, spec, move |subject| {
        let raw = subject.trial.raw()?;
        require(!raw.shares_without_code(spec.object(0))?, "name 0 gave an object")?;
        require(raw.shares_without_code(subject.object)?, "a valid name gave no object")
    });
}

/// Objects that GL lets a program make, and that cannot be shared.
fn defects(catalog: &mut Catalog) {
    let (buffer, texture, renderbuffer) =
        (rules::BUFFER_ERRORS, rules::TEXTURE_ERRORS, rules::RENDERBUFFER_ERRORS);
    let mut cases = vec![
        ("buffer/no_store", buffer, Defect::BufferWithoutStore, CL_INVALID_GL_OBJECT),
        ("buffer/never_bound", buffer, Defect::BufferNeverBound, CL_INVALID_GL_OBJECT),
        ("buffer/empty", buffer, Defect::EmptyBuffer, CL_INVALID_GL_OBJECT),
        ("texture/no_image", texture, Defect::TextureWithoutImage, CL_INVALID_GL_OBJECT),
        ("texture/empty", texture, Defect::EmptyTexture, CL_INVALID_GL_OBJECT),
        ("texture/missing_face", texture, Defect::MissingFace, CL_INVALID_GL_OBJECT),
        ("texture/level_of_the_wrong_size", texture, Defect::WrongLevelSize, CL_INVALID_GL_OBJECT),
        ("texture/no_buffer", texture, Defect::TextureWithoutBuffer, CL_INVALID_GL_OBJECT),
        (
            "renderbuffer/no_storage",
            renderbuffer,
            Defect::RenderbufferWithoutStorage,
            CL_INVALID_GL_OBJECT,
        ),
        (
            "renderbuffer/multisample",
            renderbuffer,
            Defect::MultisampleRenderbuffer,
            CL_INVALID_OPERATION,
        ),
    ];
    if catalog.profile == Profile::Compatibility {
        cases.push(("texture/border", texture, Defect::Border, CL_INVALID_OPERATION));
    }
    for (name, rule, defect, code) in cases {
        use Defect::*;
        let spec = if rule == buffer { Spec::buffer(64) } else { catalog.texture(8, 8) };
        // What has no image has no format of the table either.
        let has_no_format = matches!(
            defect,
            TextureWithoutImage | EmptyTexture | TextureWithoutBuffer | RenderbufferWithoutStorage
        );
        let codes = [code, if has_no_format { CL_INVALID_IMAGE_FORMAT_DESCRIPTOR } else { code }];
        add(catalog, name, rule, spec, move |subject| {
            let (object, _delete) =
                RawGl(subject.trial.gl()).make(defect, spec.format().internal)?;
            sharing_is_refused(subject.trial, object, &codes)
        });
    }
}

fn textures(catalog: &mut Catalog) {
    let rule = rules::TEXTURE_ERRORS;
    let named = |subject: &Subject<'_>, target, level| Object::Texture {
        target,
        name: subject.texture().map_or(0, Texture::name),
        level,
    };
    let flat = TextureDesc::new_2d(8, 8, usual_format(catalog.profile));
    let (sized, cube) = (
        TextureDesc::new_2d(8, 8, Format::RGBA8),
        TextureDesc::cube(Face::PositiveX, 8, flat.format),
    );
    const NO_OBJECT: &[cl_int] = &[CL_INVALID_GL_OBJECT];
    // Nor is the texture of that type.
    const NO_TARGET: &[cl_int] = &[CL_INVALID_VALUE, CL_INVALID_GL_OBJECT];
    // A driver may refuse every level above 0 with a code of its own, and a level out of range is not defined.
    const NO_LEVEL: &[cl_int] = &[CL_INVALID_MIP_LEVEL, CL_INVALID_GL_OBJECT, CL_INVALID_OPERATION];
    const OUT_OF_RANGE: &[cl_int] = &[CL_INVALID_MIP_LEVEL, CL_INVALID_OPERATION];
    const BASE: u32 = gl::TEXTURE_BASE_LEVEL;
    // A name, the texture, a parameter to set, the target and level to ask for, and the codes.
    type Case = (&'static str, TextureDesc, Option<(u32, u32)>, u32, i32, &'static [cl_int]);
    let mut cases: Vec<Case> = vec![
        ("target_0", flat, None, 0, 0, NO_TARGET),
        ("target_of_a_renderbuffer", flat, None, gl::RENDERBUFFER, 0, NO_TARGET),
        ("whole_cube_map", cube, None, gl::TEXTURE_CUBE_MAP, 0, &[CL_INVALID_VALUE]),
        ("cube_map_array", flat, None, gl::TEXTURE_CUBE_MAP_ARRAY, 0, NO_TARGET),
        ("2d_as_3d", flat, None, gl::TEXTURE_3D, 0, NO_OBJECT),
        ("2d_as_a_face", flat, None, gl::TEXTURE_CUBE_MAP_POSITIVE_X, 0, NO_OBJECT),
        ("2d_as_a_buffer", flat, None, gl::TEXTURE_BUFFER, 0, NO_OBJECT),
        ("cube_map_as_2d", cube, None, gl::TEXTURE_2D, 0, NO_OBJECT),
        ("level_not_defined", flat, None, gl::TEXTURE_2D, 1, NO_LEVEL),
        ("level_past_the_last", flat.with_levels(4), None, gl::TEXTURE_2D, 4, NO_LEVEL),
        ("level_1000", flat.with_levels(4), None, gl::TEXTURE_2D, 1000, NO_LEVEL),
        (
            "level_past_the_storage",
            sized.with_levels(2).immutable(),
            None,
            gl::TEXTURE_2D,
            2,
            NO_LEVEL,
        ),
        (
            "level_above_the_maximum",
            sized.with_levels(4),
            Some((gl::TEXTURE_MAX_LEVEL, 2)),
            gl::TEXTURE_2D,
            3,
            OUT_OF_RANGE,
        ),
        (
            "level_of_a_buffer",
            TextureDesc::buffer(8, Format::RGBA8),
            None,
            gl::TEXTURE_BUFFER,
            1,
            NO_LEVEL,
        ),
        (
            "filter_needs_mipmaps",
            flat,
            Some((gl::TEXTURE_MIN_FILTER, gl::NEAREST_MIPMAP_LINEAR)),
            gl::TEXTURE_2D,
            0,
            NO_OBJECT,
        ),
        (
            "filter_on_integers",
            TextureDesc::new_2d(8, 8, Format::RGBA8UI),
            Some((gl::TEXTURE_MAG_FILTER, gl::LINEAR)),
            gl::TEXTURE_2D,
            0,
            NO_OBJECT,
        ),
    ];
    if catalog.is_desktop() {
        cases.push((
            "level_below_the_base",
            sized.with_levels(4),
            Some((BASE, 1)),
            gl::TEXTURE_2D,
            0,
            &[CL_INVALID_MIP_LEVEL],
        ));
    }
    for (name, desc, parameter, target, level, codes) in cases {
        add(catalog, &format!("texture/{name}"), rule, desc.into(), move |subject| {
            if let Some(((parameter, value), texture)) = parameter.zip(subject.texture()) {
                if parameter == gl::TEXTURE_MAX_LEVEL {
                    subject.trial.need_gl(0, 30, "a maximum level")?;
                }
                made(texture.set_parameter(parameter, value as i32))?;
            }
            sharing_is_refused(subject.trial, named(subject, target, level), codes)
        });
    }
    add(catalog, "texture/negative_level", rule, flat.with_levels(4).into(), move |subject| {
        if subject.trial.device().has_extension("cl_khr_mipmap_image")? {
            return not_in_opencl(
                "this error, since cl_khr_mipmap_image gives the level a meaning",
            );
        }
        sharing_is_refused(
            subject.trial,
            named(subject, gl::TEXTURE_2D, -1),
            &[CL_INVALID_MIP_LEVEL, CL_INVALID_GL_OBJECT],
        )
    });
    let outside = [
        (
            "texture",
            Spec::from(TextureDesc::new_2d(8, 8, Format { internal: gl::RGB, ..Format::RGB8 })),
        ),
        ("renderbuffer", (RENDERBUFFER.make)(Format::RGB565)),
    ];
    for (word, spec) in outside {
        add(
            catalog,
            &format!("{word}/format_outside_the_table"),
            rules::OTHER_FORMAT,
            spec,
            |subject| match subject.trial.raw()?.share(CL_MEM_READ_ONLY, subject.object) {
                Ok(memory) => {
                    let order = memory.shape()?.map_or(0, |shape| shape.format.0);
                    let has_colours = [CL_RGB, CL_RGBx, CL_RGBA, CL_BGRA, CL_ARGB].contains(&order);
                    require(has_colours, format_args!("{} lacks a colour", opencl::name(order)))
                }
                error => refused(error, &[CL_INVALID_IMAGE_FORMAT_DESCRIPTOR]),
            },
        );
    }
}

fn queries(catalog: &mut Catalog) {
    let (rule, buffer, texture) = (rules::QUERY_ERRORS, Spec::buffer(64), catalog.texture(8, 8));
    for (name, is_null, code) in [
        ("null_object", true, CL_INVALID_MEM_OBJECT),
        ("plain_object", false, CL_INVALID_GL_OBJECT),
    ] {
        add(catalog, &format!("query/{name}"), rule, buffer, move |subject| {
            let (raw, plain) = (subject.trial.raw()?, subject.trial.plain_buffer(&[0; 4])?);
            let memory = Some(&plain).filter(|_| !is_null);
            refused(raw.object_info(memory, [true; 2]), &[code])?;
            refused(raw.texture_info(memory, CL_GL_TEXTURE_TARGET, Some(4), false), &[code])
        });
    }
    let cases = [
        ("buffer_as_a_texture", buffer, CL_GL_TEXTURE_TARGET, Some(4), CL_INVALID_GL_OBJECT),
        (
            "renderbuffer_as_a_texture",
            (RENDERBUFFER.make)(Format::RGBA8),
            CL_GL_TEXTURE_TARGET,
            Some(4),
            CL_INVALID_GL_OBJECT,
        ),
        ("unknown_query", texture, CL_MEM_SIZE, Some(8), CL_INVALID_VALUE),
        ("too_little_room", texture, CL_GL_TEXTURE_TARGET, Some(1), CL_INVALID_VALUE),
        ("nowhere_to_answer", texture, CL_GL_MIPMAP_LEVEL, None, CL_INVALID_VALUE),
    ];
    for (name, spec, query, room, code) in cases {
        add(catalog, &format!("query/{name}"), rule, spec, move |subject| {
            let view = View::new(subject)?;
            refused(
                subject.trial.raw()?.texture_info(Some(view.memory()), query, room, false),
                &[code],
            )
        });
    }
}

/// The kernel is for one kind of multisample image, and the image is of another.
fn wrong_argument(trial: &Trial<'_>, wanted: Spec, given: Spec) -> Checked {
    let subject = Subject::new(trial, given, Access::Read)?;
    let view = View::new(&subject)?;
    support::need(trial, wanted)?;
    let set = trial.raw()?.set_image(&trial.kernel(wanted, "measure")?, view.memory());
    refused(set, &[CL_INVALID_MEM_OBJECT, CL_INVALID_ARG_VALUE])
}

fn plain_depth_stencil(trial: &Trial<'_>, spec: Spec) -> Checked {
    support::need(trial, spec)?;
    let (format, pixels) = (spec.format().cl.unwrap_or_default(), trial.random(spec)?);
    let (shape, kind) = (ImageShape { format, size: spec.size() }, spec.memory_type());
    // The specification names no code.
    let codes =
        [CL_IMAGE_FORMAT_NOT_SUPPORTED, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_INVALID_OPERATION];
    refused(Memory::image(trial.context(), CL_MEM_READ_ONLY, kind, shape, pixels.bytes()), &codes)
}

fn host_commands(trial: &Trial<'_>, spec: Spec) -> Checked {
    let subject = Subject::new(trial, spec, Access::Read)?;
    let (view, queue) = (View::new(&subject)?, trial.queue());
    let (memory, mut bytes) = (view.memory(), vec![0; view.memory().bytes()?]);
    let buffer = trial.plain_buffer(&bytes)?;
    let shape = ImageShape { format: (CL_RGBA, CL_UNORM_INT8), size: spec.size() };
    let image =
        Memory::image(trial.context(), CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D, shape, &bytes)?;
    const REFUSED: &[cl_int] = &[CL_INVALID_OPERATION];
    view.acquired(|| {
        during("read", refused(queue.read(memory, &mut bytes), REFUSED))?;
        during("write", refused(queue.write(memory, &bytes), REFUSED))?;
        during("map", refused(queue.read_mapped(memory, &mut bytes), REFUSED))?;
        during("fill", refused(queue.fill(memory, &[0; 16], &[]), REFUSED))?;
        during("copy to a buffer", refused(queue.copy(memory, &buffer, &[]), REFUSED))?;
        during("copy from a buffer", refused(queue.copy(&buffer, memory, &[]), REFUSED))?;
        let codes = [CL_INVALID_OPERATION, CL_IMAGE_FORMAT_MISMATCH];
        during("copy to an image", refused(queue.copy(memory, &image, &[]), &codes))?;
        during("copy from an image", refused(queue.copy(&image, memory, &[]), &codes))
    })
}
