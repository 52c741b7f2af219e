//! Our few shader programs, and the one triangle that they draw.

use std::ffi::{CStr, c_void};

use gl::types::{GLenum, GLint, GLuint};

use super::{Gl, Kind, Owned, Setting, State};
use crate::{Error, ErrorKind, Result};

/// A linked program of ours, deleted on drop: the context is the host's.
pub struct Program {
    gl: Gl,
    name: GLuint,
}

impl Drop for Program {
    fn drop(&mut self) {
        // This fails only in a lost context, which took the program with it.
        let _ = self.gl.delete_program(self.name);
    }
}

impl Program {
    /// Builds a vertex and a fragment shader. The vertex shader's input is `corner`.
    pub fn new(gl: Gl, sources: [String; 2]) -> Result<Self> {
        let name = gl.create_program()?;
        let program = Self { gl, name };
        for (stage, source) in [gl::VERTEX_SHADER, gl::FRAGMENT_SHADER].into_iter().zip(sources) {
            let shader = gl.create_shader(stage)?;
            gl.attach_shader(name, shader)?;
            // It goes when the program does.
            gl.delete_shader(shader)?;
            // SAFETY: one text is passed, with its length.
            unsafe {
                gl.shader_source(shader, 1, &source.as_ptr().cast(), &(source.len() as GLint))
            }?;
            gl.compile_shader(shader)?;
        }
        // SAFETY: the name is a C string.
        unsafe { gl.bind_attribute(name, 0, c"corner".as_ptr()) }?;
        gl.link_program(name)?;

        if gl.program_parameter(name, gl::LINK_STATUS)? == 0 {
            let (mut log, mut length) = ([0u8; 1024], 0);
            // SAFETY: GL is told how long `log` is.
            unsafe { gl.get_program_log(name, 1024, &mut length, log.as_mut_ptr().cast()) }?;
            let log = String::from_utf8_lossy(log.get(..length as usize).unwrap_or_default());
            let message = format!("this GL cannot build our shader: {}", log.trim());
            return Err(Error::new(ErrorKind::Shader, message));
        }
        Ok(program)
    }

    /// GL's name for it.
    pub fn name(&self) -> GLuint {
        self.name
    }

    /// The location of a uniform, or -1.
    #[track_caller]
    pub fn uniform(&self, name: &CStr) -> Result<GLint> {
        // SAFETY: the name is a C string.
        unsafe { self.gl.get_uniform_location(self.name, name.as_ptr()) }
    }
}

/// A triangle that covers the viewport, as vertex attribute 0, until it is dropped.
pub struct Triangle {
    gl: Gl,
    // Dropped in this order.
    _borrowed: Option<Attribute>,
    _state: State,
    _array: Option<Owned>,
    _buffer: Owned,
}

impl Triangle {
    /// Sets it up in a vertex array of its own. GLES 2 has none, so there it borrows the caller's.
    pub fn new(gl: Gl) -> Result<Self> {
        const CORNERS: [f32; 6] = [-1.0, -1.0, 3.0, -1.0, -1.0, 3.0];
        let buffer = Owned::new(gl, Kind::Buffer)?;
        let array = gl.since(30, 30).then(|| Owned::new(gl, Kind::VertexArray)).transpose()?;
        let mut state = State::new(gl);
        let borrowed = match &array {
            Some(array) => state.set(Setting::VertexArray, array.name()).map(|()| None),
            None => Attribute::save(gl).map(Some),
        }?;
        state.set(Setting::ARRAY_BUFFER, buffer.name())?;
        gl.define_buffer(gl::ARRAY_BUFFER, bytemuck::bytes_of(&CORNERS), gl::STATIC_DRAW)?;
        // SAFETY: with a buffer bound, null is an offset into it.
        unsafe { gl.attribute_pointer(0, 2, gl::FLOAT, gl::FALSE, 0, std::ptr::null()) }?;
        gl.enable_attribute(0)?;
        Ok(Self { gl, _borrowed: borrowed, _state: state, _array: array, _buffer: buffer })
    }

    /// Draws it with a [`Program`], which must be in use.
    #[track_caller]
    pub fn draw(&self) -> Result<()> {
        // SAFETY: our programs read attribute 0 alone, whose buffer holds three vertices.
        unsafe { self.gl.draw_arrays(gl::TRIANGLES, 0, 3) }
    }
}

/// The caller's vertex attribute 0, put back on drop.
struct Attribute {
    gl: Gl,
    values: [GLint; 6],
    pointer: *const c_void,
}

impl Attribute {
    fn save(gl: Gl) -> Result<Self> {
        const PARTS: [GLenum; 6] = [
            gl::VERTEX_ATTRIB_ARRAY_ENABLED,
            gl::VERTEX_ATTRIB_ARRAY_BUFFER_BINDING,
            gl::VERTEX_ATTRIB_ARRAY_SIZE,
            gl::VERTEX_ATTRIB_ARRAY_TYPE,
            gl::VERTEX_ATTRIB_ARRAY_NORMALIZED,
            gl::VERTEX_ATTRIB_ARRAY_STRIDE,
        ];
        let (mut values, mut pointer) = ([0; 6], std::ptr::null());
        for (value, part) in values.iter_mut().zip(PARTS) {
            *value = gl.attribute_parameter(0, part)?;
        }
        // SAFETY: the answer is one pointer.
        unsafe { gl.get_attribute_pointer(0, gl::VERTEX_ATTRIB_ARRAY_POINTER, &mut pointer) }?;
        Ok(Self { gl, values, pointer })
    }

    fn restore(&self) -> Result<()> {
        let (gl, [enabled, buffer, size, ty, normalized, stride]) = (self.gl, self.values);
        if enabled == 0 {
            gl.disable_attribute(0)?;
        }
        let mut state = State::new(gl);
        state.set(Setting::ARRAY_BUFFER, buffer as GLuint)?;
        // SAFETY: this is the pointer that the caller had set, and it is not followed here.
        unsafe {
            gl.attribute_pointer(0, size, ty as GLenum, normalized as u8, stride, self.pointer)
        }
    }
}

impl Drop for Attribute {
    fn drop(&mut self) {
        // GL accepted these values once already.
        let _ = self.restore();
    }
}
