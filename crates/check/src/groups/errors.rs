//! The error code for each bad argument. Each check has exactly one thing wrong.

use clgl_helpers::opencl::{self, ImageShape, Memory, Queue};
use clgl_helpers::sharing::{Access, Object};
use clgl_helpers::{Face, Format, Texture, TextureDesc};
use clgl_probe::Profile;
use opencl_sys::*;

use crate::catalog::{Catalog, Repeat};
use crate::outcome::{Outcome, during, equal, not_in_opencl, require};
use crate::raw_cl::{Arguments, RawCl, refused};
use crate::raw_gl::{Defect, RawGl};
use crate::rules::{self, Rule};
use crate::spec::{MULTISAMPLE_TARGETS, RENDERBUFFER, Spec, UNSIZED_RGBA};
use crate::subject::{Subject, made};
use crate::support;
use crate::trial::Trial;
use crate::view::View;

/// A name that GL has not given out.
const UNUSED_NAME: u32 = 0x7F_FFFF;

pub fn list(catalog: &mut Catalog) {
    let renderbuffer = (RENDERBUFFER.make)(Format::RGBA8);
    creation(catalog, "buffer", rules::BUFFER_ERRORS, Spec::buffer(64));
    creation(catalog, "texture", rules::TEXTURE_ERRORS, Spec::texture(8, 8));
    creation(catalog, "renderbuffer", rules::RENDERBUFFER_ERRORS, renderbuffer);
    defects(catalog);
    textures(catalog);
    queries(catalog);
    hand_over(catalog, "acquire", c"clEnqueueAcquireGLObjects");
    hand_over(catalog, "release", c"clEnqueueReleaseGLObjects");
    let mut restricted = vec![(
        "depth_stencil",
        rules::DEPTH_STENCIL,
        TextureDesc::new_2d(7, 5, Format::DEPTH24_STENCIL8).into(),
    )];
    if catalog.is_desktop() {
        restricted.push((
            "multisample",
            rules::MULTISAMPLE,
            (MULTISAMPLE_TARGETS[0].make)(Format::RGBA8),
        ));
    }
    for (word, rule, spec) in restricted {
        catalog.add(
            format_args!("error/host_commands/{word}"),
            rule,
            Repeat::Nowhere,
            spec,
            host_commands,
        );
    }
}

/// Adds a check whose `body` is given an object that can be shared.
fn add(
    catalog: &mut Catalog,
    name: &str,
    rule: Rule,
    spec: Spec,
    body: impl Fn(&Subject<'_>) -> Outcome + 'static,
) {
    catalog.add(format_args!("error/{name}"), rule, Repeat::Nowhere, spec, move |trial, spec| {
        support::need(trial, spec)?;
        let subject = Subject::new(trial, spec, Access::Read)?;
        trial.finish_gl()?;
        body(&subject)
    });
}

fn sharing_is_refused(trial: &Trial<'_>, object: Object, codes: &[cl_int]) -> Outcome {
    trial.finish_gl()?;
    refused(RawCl::new(trial)?.share(CL_MEM_READ_ONLY, object), codes)
}

fn creation(catalog: &mut Catalog, word: &str, rule: Rule, spec: Spec) {
    add(catalog, &format!("{word}/null_context"), rule, spec, |subject| {
        let raw = RawCl::new(subject.trial)?.in_context(None);
        refused(raw.share(CL_MEM_READ_ONLY, subject.object), &[CL_INVALID_CONTEXT])
    });
    add(catalog, &format!("{word}/context_without_gl"), rule, spec, |subject| {
        let plain = opencl::Context::new(subject.trial.device())?;
        let raw = RawCl::new(subject.trial)?.in_context(Some(&plain));
        refused(raw.share(CL_MEM_READ_ONLY, subject.object), &[CL_INVALID_CONTEXT])
    });
    let flags = [
        ("two_access_flags", CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY),
        ("host_pointer_flag", CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR),
        ("host_access_flag", CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS),
    ];
    for (name, flags) in flags {
        add(catalog, &format!("{word}/{name}"), rule, spec, move |subject| {
            refused(RawCl::new(subject.trial)?.share(flags, subject.object), &[CL_INVALID_VALUE])
        });
    }
    for (name, number) in [("name_0", 0), ("unused_name", UNUSED_NAME)] {
        add(catalog, &format!("{word}/{name}"), rule, spec, move |subject| {
            let (trial, object) = (subject.trial, spec.object(number));
            sharing_is_refused(trial, object, &[CL_INVALID_GL_OBJECT])?;
            require(
                !RawGl::new(trial.gl())?.exists(object),
                "the refused call made the object in GL",
            )
        });
    }
    add(catalog, &format!("{word}/no_room_for_the_code"), rule, spec, move |subject| {
        let raw = RawCl::new(subject.trial)?;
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
        let spec = if name.starts_with("buffer") { Spec::buffer(64) } else { Spec::texture(8, 8) };
        add(catalog, name, rule, spec, move |subject| {
            let raw = RawGl::new(subject.trial.gl())?;
            let (object, _delete) = raw.make(defect)?;
            sharing_is_refused(subject.trial, object, &[code])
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
    let flat = TextureDesc::new_2d(8, 8, UNSIZED_RGBA);
    let (sized, cube) = (
        TextureDesc::new_2d(8, 8, Format::RGBA8),
        TextureDesc::cube(Face::PositiveX, 8, UNSIZED_RGBA),
    );
    const NO_OBJECT: &[cl_int] = &[CL_INVALID_GL_OBJECT];
    // A driver may refuse every level above 0 with a code of its own, and a level out of range is not defined.
    const NO_LEVEL: &[cl_int] = &[CL_INVALID_MIP_LEVEL, CL_INVALID_GL_OBJECT, CL_INVALID_OPERATION];
    const OUT_OF_RANGE: &[cl_int] = &[CL_INVALID_MIP_LEVEL, CL_INVALID_OPERATION];
    const BASE: u32 = gl::TEXTURE_BASE_LEVEL;
    // A name, the texture, a parameter to set, the target and level to ask for, and the codes.
    type Case = (&'static str, TextureDesc, Option<(u32, u32)>, u32, i32, &'static [cl_int]);
    let mut cases: Vec<Case> = vec![
        ("target_0", flat, None, 0, 0, &[CL_INVALID_VALUE]),
        ("target_of_a_renderbuffer", flat, None, gl::RENDERBUFFER, 0, &[CL_INVALID_VALUE]),
        ("whole_cube_map", cube, None, gl::TEXTURE_CUBE_MAP, 0, &[CL_INVALID_VALUE]),
        ("cube_map_array", flat, None, gl::TEXTURE_CUBE_MAP_ARRAY, 0, &[CL_INVALID_VALUE]),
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
            &[CL_INVALID_MIP_LEVEL],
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
            |subject| match RawCl::new(subject.trial)?.share(CL_MEM_READ_ONLY, subject.object) {
                Ok(memory) => {
                    let order = memory.shape()?.map_or(0, |shape| shape.format.0);
                    let has_colours = [CL_RGB, CL_RGBx, CL_RGBA, CL_BGRA, CL_ARGB].contains(&order);
                    require(
                        has_colours,
                        format_args!("the channel order {order:#x} lacks a colour"),
                    )
                }
                error => refused(error, &[CL_INVALID_IMAGE_FORMAT_DESCRIPTOR]),
            },
        );
    }
}

fn queries(catalog: &mut Catalog) {
    let (rule, buffer, texture) = (rules::QUERY_ERRORS, Spec::buffer(64), Spec::texture(8, 8));
    for (name, is_null, code) in [
        ("null_object", true, CL_INVALID_MEM_OBJECT),
        ("plain_object", false, CL_INVALID_GL_OBJECT),
    ] {
        add(catalog, &format!("query/{name}"), rule, buffer, move |subject| {
            let (raw, plain) = (RawCl::new(subject.trial)?, subject.trial.plain_buffer(&[0; 4])?);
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
                RawCl::new(subject.trial)?.texture_info(Some(view.memory()), query, room, false),
                &[code],
            )
        });
    }
}

fn hand_over(catalog: &mut Catalog, word: &'static str, function: &'static std::ffi::CStr) {
    /// Given good arguments, and a plain buffer, a complete event and a queue without GL to spoil them with.
    type Spoil = for<'a> fn(&mut Arguments<'a>, &'a (Memory, opencl::Event, Option<Queue>));
    /// The one case that gets that queue, since a context takes a GPU a fifth of a second.
    const WITHOUT_GL: &str = "queue_without_gl";
    let cases: [(&str, Spoil, &[cl_int]); 11] = [
        ("no_objects", |call, _| call.objects = (0, vec![]), &[CL_SUCCESS]),
        ("list_without_a_count", |call, _| call.objects.0 = 0, &[CL_INVALID_VALUE]),
        ("count_without_a_list", |call, _| call.objects.1.clear(), &[CL_INVALID_VALUE]),
        ("null_object", |call, _| call.objects.1[0] = None, &[CL_INVALID_MEM_OBJECT]),
        ("plain_object", |call, other| call.objects.1[0] = Some(&other.0), &[CL_INVALID_GL_OBJECT]),
        (
            "plain_object_after_a_shared_one",
            |call, other| call.objects = (2, vec![call.objects.1[0], Some(&other.0)]),
            &[CL_INVALID_GL_OBJECT],
        ),
        ("null_queue", |call, _| call.queue = None, &[CL_INVALID_COMMAND_QUEUE]),
        (WITHOUT_GL, |call, other| call.queue = other.2.as_ref(), &[CL_INVALID_CONTEXT]),
        (
            "wait_count_without_a_list",
            |call, _| call.waits = (1, vec![]),
            &[CL_INVALID_EVENT_WAIT_LIST],
        ),
        (
            "wait_list_without_a_count",
            |call, other| call.waits = (0, vec![Some(&other.1)]),
            &[CL_INVALID_EVENT_WAIT_LIST],
        ),
        ("null_event", |call, _| call.waits = (1, vec![None]), &[CL_INVALID_EVENT_WAIT_LIST]),
    ];
    for (name, spoil, codes) in cases {
        add(
            catalog,
            &format!("{word}/{name}"),
            rules::HAND_OVER_ERRORS,
            Spec::buffer(64),
            move |subject| {
                let (trial, view) = (subject.trial, View::new(subject)?);
                let (queue, device) = (trial.new_queue(0)?, trial.device());
                let plain =
                    (name == WITHOUT_GL).then(|| opencl::Context::new(device)).transpose()?;
                let others = (
                    trial.plain_buffer(&[0; 4])?,
                    queue.marker(&[])?,
                    plain.as_ref().map(|plain| Queue::new(plain, device)).transpose()?,
                );
                let mut call = Arguments {
                    queue: Some(&queue),
                    objects: (1, vec![Some(view.memory())]),
                    waits: (0, vec![]),
                };
                spoil(&mut call, &others);
                let attempt = || {
                    let (result, has_event) = RawCl::new(trial)?.hand_over(function, &call);
                    refused(result, codes)?;
                    queue.finish()?;
                    equal(
                        "whether the refused call made an event",
                        has_event && codes != [CL_SUCCESS],
                        false,
                    )
                };
                if word == "release" { view.acquired(attempt) } else { attempt() }
            },
        );
    }
}

fn host_commands(trial: &Trial<'_>, spec: Spec) -> Outcome {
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
