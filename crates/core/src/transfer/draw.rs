//! Copying a texture by drawing it, for where neither a blit nor an attachment will do.

use gl::types::{GLenum, GLint, GLuint};

use super::{Object, bind};
use crate::format::{CUBE_FACES, base_target, name};
use crate::sys::gl::{Gl, NEVER, Program, Setting, State, Triangle};
use crate::{Error, Result};

const ALPHA_TEST: GLenum = 0x0BC0;
const POLYGON_STIPPLE: GLenum = 0x0B42;
const CLAMP_FRAGMENT_COLOR: GLenum = 0x891B;

/// State under which `program`'s output reaches `size` texels of the framebuffer unchanged.
pub fn plain_drawing(gl: Gl, program: &Program, size: [usize; 2]) -> Result<State> {
    let mut state = State::new(gl);
    state.disable([
        gl::BLEND,
        gl::CULL_FACE,
        gl::DEPTH_TEST,
        gl::DITHER,
        gl::SCISSOR_TEST,
        gl::STENCIL_TEST,
    ])?;
    state.disable([gl::POLYGON_OFFSET_FILL, gl::SAMPLE_ALPHA_TO_COVERAGE, gl::SAMPLE_COVERAGE])?;
    state.disable(gl.since(30, 30).then_some(gl::RASTERIZER_DISCARD))?;
    if gl.since(32, NEVER) {
        state.disable([
            gl::COLOR_LOGIC_OP,
            gl::DEPTH_CLAMP,
            gl::FRAMEBUFFER_SRGB,
            gl::POLYGON_SMOOTH,
        ])?;
        state
            .disable((gl::CLIP_DISTANCE0..=gl::CLIP_DISTANCE7).chain([gl::SAMPLE_ALPHA_TO_ONE]))?;
        state.set_all(Setting::PolygonMode, [gl::FILL as GLint, gl::FILL as GLint, 0, 0])?;
    }
    if gl.is_compatibility() {
        state.disable([ALPHA_TEST, POLYGON_STIPPLE])?;
        state.set(Setting::Clamp(CLAMP_FRAGMENT_COLOR), gl::FIXED_ONLY)?;
    }
    state.set_all(Setting::ColorMask, [1; 4])?;
    state.set_all(Setting::Viewport, [0, 0, size[0] as GLint, size[1] as GLint])?;
    state.set(Setting::Program, program.name())?;
    Ok(state)
}

/// What a [`Copier`] writes for each texel.
#[derive(Clone, Copy)]
pub enum Output {
    /// Its colour.
    Color,
    /// The four bytes of one channel as a float, lowest first, for a GLES without float targets.
    FloatBytes,
}

/// The texture coordinate at the middle of a cube face, and how it changes across and up.
const CUBE_AXES: [[[f32; 3]; 3]; 6] = [
    [[1., 0., 0.], [0., 0., -1.], [0., -1., 0.]],
    [[-1., 0., 0.], [0., 0., 1.], [0., -1., 0.]],
    [[0., 1., 0.], [1., 0., 0.], [0., 0., 1.]],
    [[0., -1., 0.], [1., 0., 0.], [0., 0., -1.]],
    [[0., 0., 1.], [1., 0., 0.], [0., -1., 0.]],
    [[0., 0., -1.], [-1., 0., 0.], [0., -1., 0.]],
];

/// Draws the layers of a GLES texture into the bound framebuffer, texel for texel.
pub struct Copier {
    gl: Gl,
    target: GLenum,
    layers: usize,
    // Dropped in this order.
    _states: [State; 3],
    program: Program,
}

impl Copier {
    /// For `object`, which has `size`.
    pub fn new(gl: Gl, object: Object, size: [usize; 3], output: Output) -> Result<Self> {
        let Object::Texture { target, level, .. } = object else {
            return Err(Error::invalid(format!("{object} cannot be sampled")));
        };
        let kind = match base_target(target) {
            _ if level != 0 && !gl.since(0, 30) => {
                return Err(Error::unavailable("GLES 2 can sample level 0 only"));
            }
            gl::TEXTURE_2D => "2D",
            gl::TEXTURE_3D => "3D",
            gl::TEXTURE_2D_ARRAY => "2DArray",
            _ if CUBE_FACES.contains(&target) => "Cube",
            _ => {
                let target = name(target);
                return Err(Error::unavailable(format!(
                    "this GL cannot attach or sample {target}"
                )));
            }
        };
        let writer = match output {
            Output::Color => "color",
            Output::FloatBytes => "bytes",
        };
        let program = Program::new(gl, sources(gl, kind, writer))?;
        let bound = bind(gl, object)?;
        let unit = gl.integer(gl::ACTIVE_TEXTURE)? as GLuint - gl::TEXTURE0;
        let sampling = exact_sampling(gl, base_target(target), level, unit)?;
        let drawing = plain_drawing(gl, &program, [size[0], size[1]])?;
        gl.uniform_1i(program.uniform(c"source")?, unit as GLint)?;
        Ok(Self { gl, target, layers: size[2], _states: [drawing, sampling, bound], program })
    }

    /// Draws one layer. `channel` is for [`Output::FloatBytes`].
    pub fn draw(&self, layer: usize, channel: usize) -> Result<()> {
        let Self { gl, target, layers, ref program, .. } = *self;
        let flat = |z: f32| [[0.5, 0.5, z], [0.5, 0., 0.], [0., 0.5, 0.]];
        let axes = match target {
            gl::TEXTURE_3D => flat((layer as f32 + 0.5) / layers as f32),
            _ if CUBE_FACES.contains(&target) => CUBE_AXES[(target - CUBE_FACES.start()) as usize],
            _ => flat(layer as f32),
        };
        gl.uniform_1i(program.uniform(c"channel")?, channel as GLint)?;
        for (uniform, [x, y, z]) in [c"middle", c"across", c"up"].into_iter().zip(axes) {
            gl.uniform_4f(program.uniform(uniform)?, x, y, z, 0.0)?;
        }
        Triangle::new(gl)?.draw()
    }
}

/// State under which a shader gets the bound texture's channels in their own order.
pub fn unswizzled(gl: Gl, target: GLenum) -> Result<State> {
    let mut state = State::new(gl);
    let channels = (gl::TEXTURE_SWIZZLE_R..).zip([gl::RED, gl::GREEN, gl::BLUE, gl::ALPHA]);
    for (parameter, channel) in channels.filter(|_| gl.since(33, 30)) {
        state.set(Setting::TextureParameter(target, parameter), channel)?;
    }
    Ok(state)
}

/// State under which sampling the bound texture gives the texels of `level` as they are.
fn exact_sampling(gl: Gl, target: GLenum, level: GLint, unit: GLuint) -> Result<State> {
    let parameters = [
        (gl::TEXTURE_MIN_FILTER, gl::NEAREST),
        (gl::TEXTURE_MAG_FILTER, gl::NEAREST),
        (gl::TEXTURE_WRAP_S, gl::CLAMP_TO_EDGE),
        (gl::TEXTURE_WRAP_T, gl::CLAMP_TO_EDGE),
    ];
    let mut state = unswizzled(gl, target)?;
    if gl.since(33, 30) {
        state.set(Setting::Sampler(unit), 0)?;
        super::levels::set_base(gl, &mut state, target, level)?;
    }
    for (parameter, value) in parameters {
        state.set(Setting::TextureParameter(target, parameter), value)?;
    }
    Ok(state)
}

fn sources(gl: Gl, kind: &str, writer: &str) -> [String; 2] {
    let (version, vertex_names, fragment_names) = if gl.since(0, 30) {
        let fragment = "#define varying in\n#define LOOK_UP texture\nout highp vec4 RESULT;\n";
        ("#version 300 es\n", "#define attribute in\n#define varying out\n", fragment.to_owned())
    } else {
        let extension = if kind == "3D" { "#extension GL_OES_texture_3D : require\n" } else { "" };
        (
            "#version 100\n",
            "",
            format!("{extension}#define LOOK_UP texture{kind}\n#define RESULT gl_FragColor\n"),
        )
    };
    let place = if kind == "2D" { "place.xy" } else { "place" };
    let choices =
        format!("#define SAMPLER sampler{kind}\n#define PLACE {place}\n#define WRITE {writer}\n");
    [
        [version, vertex_names, include_str!("copy.vert")].concat(),
        [version, &fragment_names, &choices, include_str!("copy.frag")].concat(),
    ]
}
