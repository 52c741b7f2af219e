//! What a shared object says of itself, to the host and to a kernel.

use clgl_helpers::opencl::{self, Value};
use clgl_helpers::sharing::{Access, Object};
use clgl_helpers::{Face, Format, TextureDesc};
use clgl_probe::Profile;
use opencl_sys::*;

use crate::catalog::{Catalog, Repeat};
use crate::kernels::GLOBAL_SIZE;
use crate::rules;
use crate::spec::{MULTISAMPLE_TARGETS, Spec, TARGETS, format_word};
use crate::stop::{Checked, equal, known_as, require_that};
use crate::subject::Subject;
use crate::trial::Trial;
use crate::view::View;

pub fn list(catalog: &mut Catalog) {
    let mut specs = vec![("buffer".to_owned(), Spec::buffer(1001))];
    // GLES 2 may make a float renderbuffer that it cannot read.
    let format = if catalog.profile == Profile::Gles2 { Format::RGBA8 } else { Format::RGBA16F };
    for target in catalog.targets(&[&TARGETS[..], &MULTISAMPLE_TARGETS].concat()) {
        specs.push((target.word.to_owned(), (target.make)(format)));
    }
    let cube = TextureDesc::cube(Face::PositiveZ, 8, Format::RGBA8UI).with_levels(4);
    specs.push(("cube_level_2".to_owned(), Spec::Texture { desc: cube, level: 2, base: 0 }));
    let depths = [
        Format::DEPTH_COMPONENT16,
        Format::DEPTH_COMPONENT32F,
        Format::DEPTH24_STENCIL8,
        Format::DEPTH32F_STENCIL8,
    ];
    for format in depths {
        let word = format_word(format);
        specs.push((format!("{word}_array"), TextureDesc::array_2d(7, 5, 3, format).into()));
        if catalog.is_desktop() {
            specs.push((format!("{word}_multisample"), (MULTISAMPLE_TARGETS[0].make)(format)));
        }
        specs.push((word, TextureDesc::new_2d(7, 5, format).into()));
    }
    for (word, spec) in specs {
        catalog.add(
            format_args!("query/{word}/gl_object"),
            rules::QUERIES,
            Repeat::Nowhere,
            spec,
            gl_object,
        );
        catalog.add(
            format_args!("query/{word}/memory"),
            rules::QUERIES,
            Repeat::InOpencl,
            spec,
            memory,
        );
        if !spec.is_buffer() {
            catalog.add(
                format_args!("query/{word}/pitch"),
                rules::QUERIES,
                Repeat::InOpencl,
                spec,
                pitch,
            );
            catalog.add(
                format_args!("query/{word}/kernel"),
                rules::QUERIES,
                Repeat::InOpencl,
                spec,
                kernel,
            );
        }
    }
}

fn gl_object(trial: &Trial<'_>, spec: Spec) -> Checked {
    let subject = Subject::new(trial, spec, Access::Read)?;
    let (view, raw) = (View::new(&subject)?, trial.raw()?);
    let (Object::Texture { name, .. } | Object::Renderbuffer(name) | Object::Buffer(name)) =
        subject.object;
    let memory = Some(view.memory());
    let expected = [subject.object.opencl_types().map_or(0, |types| types.0), name];
    equal(
        "the type and name from clGetGLObjectInfo",
        raw.object_info(memory, [true; 2])?,
        expected,
    )?;
    equal("the type, asked for alone,", raw.object_info(memory, [true, false])?[0], expected[0])?;
    equal("the name, asked for alone,", raw.object_info(memory, [false, true])?[1], name)?;
    raw.object_info(memory, [false; 2])?;

    let Object::Texture { target, level, .. } = subject.object else { return Ok(()) };
    let mut queries = vec![
        ("CL_GL_TEXTURE_TARGET", CL_GL_TEXTURE_TARGET, target),
        ("CL_GL_MIPMAP_LEVEL", CL_GL_MIPMAP_LEVEL, level as u32),
    ];
    if trial.device().has_extension("cl_khr_gl_msaa_sharing")? {
        queries.push(("CL_GL_NUM_SAMPLES", CL_GL_NUM_SAMPLES, spec.samples().max(1) as u32));
    }
    for (word, query, expected) in queries {
        equal(word, raw.texture_info(memory, query, Some(4), false)?.0, expected)?;
        equal(&format!("the size of {word}"), raw.texture_info(memory, query, None, true)?.1, 4)?;
    }
    Ok(())
}

fn memory(trial: &Trial<'_>, spec: Spec) -> Checked {
    let flags = [Access::Read, Access::Write, Access::ReadWrite];
    for access in flags.into_iter().take(if spec.is_for_kernels_only() { 1 } else { 3 }) {
        let subject = Subject::new(trial, spec, access)?;
        let view = View::new(&subject)?;
        let memory = view.memory();
        equal("CL_MEM_TYPE", memory.value(CL_MEM_TYPE)?, spec.memory_type())?;
        equal("CL_MEM_CONTEXT", memory.value(CL_MEM_CONTEXT)?, trial.context().raw().addr())?;
        equal("CL_MEM_HOST_PTR", memory.value(CL_MEM_HOST_PTR)?, 0_usize)?;
        equal("CL_MEM_OFFSET", memory.value(CL_MEM_OFFSET)?, 0_usize)?;
        if trial.alone().is_none() {
            equal("CL_MEM_FLAGS", memory.value(CL_MEM_FLAGS)?, access.flags())?;
            equal(
                "CL_MEM_ASSOCIATED_MEMOBJECT",
                memory.value(CL_MEM_ASSOCIATED_MEMOBJECT)?,
                0_usize,
            )?;
        }
        if spec.is_buffer() {
            continue;
        }
        let [_, height, layers] = spec.size();
        let sides = match spec.memory_type() {
            CL_MEM_OBJECT_IMAGE1D_ARRAY => [0, 0, height],
            CL_MEM_OBJECT_IMAGE2D => [height, 0, 0],
            CL_MEM_OBJECT_IMAGE2D_ARRAY => [height, 0, layers],
            CL_MEM_OBJECT_IMAGE3D => [height, layers, 0],
            _ => [0; 3],
        };
        for (query, side) in
            [CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH, CL_IMAGE_ARRAY_SIZE].into_iter().zip(sides)
        {
            let answer = equal(&opencl::name(query), memory.image_value(query)?, side);
            if side == 0 {
                known_as("a side that the image lacks is not 0", answer)
            } else {
                answer
            }?;
        }
        if spec.samples() > 0 {
            let samples: cl_uint = memory.image_value(CL_IMAGE_NUM_SAMPLES)?;
            equal("CL_IMAGE_NUM_SAMPLES", samples as usize, spec.samples())?;
        }
        let texel = spec.format().layout.image_bytes([1; 3])?;
        equal("CL_IMAGE_ELEMENT_SIZE", memory.image_value(CL_IMAGE_ELEMENT_SIZE)?, texel)?;
    }
    Ok(())
}

/// GL has laid the texels out, so the rows may have any padding.
fn pitch(trial: &Trial<'_>, spec: Spec) -> Checked {
    let subject = Subject::new(trial, spec, Access::Read)?;
    let pitch: usize = View::new(&subject)?.memory().image_value(CL_IMAGE_ROW_PITCH)?;
    let row = spec.format().layout.image_bytes([spec.size()[0], 1, 1])?;
    let detail = format_args!("CL_IMAGE_ROW_PITCH is {pitch}, for rows of {row} bytes");
    require_that(pitch >= row, "CL_IMAGE_ROW_PITCH is less than a row", detail)
}

fn kernel(trial: &Trial<'_>, spec: Spec) -> Checked {
    let subject = Subject::new(trial, spec, Access::Read)?;
    let view = View::new(&subject)?;
    let mut answers = [[0_u32; 4]; 2];
    let seen = trial.plain_buffer(bytemuck::cast_slice(&answers))?;
    view.acquired(|| {
        let arguments = [Value::Memory(view.memory()), Value::Memory(&seen)];
        trial.queue().run(&trial.kernel(spec, "measure")?, &GLOBAL_SIZE, &arguments, &[])?;
        Ok(trial.queue().read(&seen, bytemuck::cast_slice_mut(&mut answers))?)
    })?;
    let [width, height, layers] = spec.size();
    let expected = [width, height, layers, spec.samples().max(1)].map(|side| side as u32);
    equal("in a kernel, the size with the samples", answers[0], expected)?;
    // The view has checked it against the table, which gives GL_RGBA8 two formats.
    let (order, ty) = view.memory().shape()?.map(|shape| shape.format).unwrap_or_default();
    equal("in a kernel, the channel order", answers[1][0], order)?;
    equal("in a kernel, the channel type", answers[1][1], ty)
}
