//! The one way to make a texture.

use gl::types::{GLenum, GLint, GLuint};

use crate::format::{CUBE_FACES, Format, Target};
use crate::random::{Generator, Numbers, Order, Recipe};
use crate::sys::gl::{Gl, Kind, NEVER, Owned, Region, Setting, State};
use crate::sys::memory::Block;
use crate::{Result, settings, trace};

/// From this many bytes up, a GPU copies or clears an image faster than it takes an upload.
const WORTH_THE_DEVICE: usize = 1 << 20;

/// What to make.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// The target; for a cube map, the face that the caller cares about.
    pub target: GLenum,
    /// Which of `glTexImage1D`, `2D` and `3D` defines it.
    pub dimensions: usize,
    /// Its sides; 1 beyond `dimensions`.
    pub size: [usize; 3],
    /// Its format, and the layout of the data.
    pub format: Format,
    /// Rows of the data start at multiples of this.
    pub alignment: usize,
}

/// A new texture, which is bound. Dropping this deletes it and restores the caller's binding.
pub struct Made {
    binding: State,
    texture: Owned,
    buffer: Option<Owned>,
}

impl Made {
    /// A texture without an image.
    pub fn bind_new(gl: Gl, target: &'static Target) -> Result<Self> {
        let texture = Owned::new(gl, Kind::Texture)?;
        let mut binding = State::new(gl);
        binding.set(Setting::Texture(target), texture.name())?;
        Ok(Self { binding, texture, buffer: None })
    }

    /// GL's name for the texture.
    pub fn name(&self) -> GLuint {
        self.texture.name()
    }

    /// The names of the texture and of its buffer (or 0), for a C caller to delete. They stay
    /// bound, except in strict mode, where a driver must go by the name that it is given.
    pub fn hand_over(self) -> [GLuint; 2] {
        if !settings::strict() {
            self.binding.keep();
        }
        [self.texture.release(), self.buffer.map_or(0, Owned::release)]
    }

    /// The texture and its buffer, with the caller's binding restored.
    pub fn unbind(self) -> (Owned, Option<Owned>) {
        (self.texture, self.buffer)
    }
}

/// Refuses a size above the driver's limit. A target that the driver lacks is left for it to refuse.
pub fn check_limits(gl: Gl, target: GLenum, size: [usize; 3]) -> Result<()> {
    // Every GL takes 64, so small textures need no query.
    let sides = size.into_iter().zip(Target::find(target).map_or(&[][..], |target| target.limits));
    sides.filter(|&(side, _)| side > 64).try_for_each(|(side, &limit)| gl.check_limit(side, limit))
}

/// Makes a texture of random data, and returns that too if it is `wanted`. If not, the numbers are
/// still made, and cube, 2D array and 3D textures hold zeros.
pub fn create_random(
    gl: Gl,
    request: &Request,
    recipe: Recipe,
    random: &mut dyn Numbers,
    wanted: bool,
) -> Result<(Made, Option<Block>)> {
    let length = recipe.length(request.size, request.format.layout)?;
    // GL uses as much of a long buffer as it can, without complaint.
    if request.target != gl::TEXTURE_BUFFER {
        check_limits(gl, request.target, request.size)?;
    }
    let is_cube =
        Target::find(request.target).is_ok_and(|target| target.base == gl::TEXTURE_CUBE_MAP);
    let data = if wanted || (recipe.order == Order::Plain && !is_cube) {
        Some(recipe.generate(length, random)?)
    } else {
        recipe.skip(length, random);
        None
    };
    let made = create(gl, request, data.as_deref())?;
    if settings::strict() && CUBE_FACES.contains(&request.target) {
        vary_other_faces(gl, request, made.name(), recipe, data.is_some())?;
    }
    Ok((made, data.filter(|_| wanted)))
}

/// Makes a texture that holds `data`, or else zeros; a cube map, on every face.
pub fn create(gl: Gl, request: &Request, data: Option<&[u8]>) -> Result<Made> {
    let Request { target, size, format, .. } = *request;
    let kind = Target::find(target)?;
    let mut made = Made::bind_new(gl, kind)?;
    if target == gl::TEXTURE_BUFFER {
        let buffer = made.buffer.insert(Owned::new(gl, Kind::Buffer)?).name();
        // The query for the buffer has the target's own name.
        made.binding.set(Setting::Buffer(target, target), buffer)?;
        match data {
            Some(data) => gl.define_buffer(target, data, gl::DYNAMIC_DRAW),
            None => gl.define_buffer(
                target,
                &Block::zeroed(format.layout.image_bytes(size)?)?,
                gl::DYNAMIC_DRAW,
            ),
        }?;
        gl.tex_buffer(target, format.internal, buffer)?;
    } else {
        for filter in [gl::TEXTURE_MIN_FILTER, gl::TEXTURE_MAG_FILTER] {
            gl.tex_parameter(kind.base, filter, gl::NEAREST as GLint)?;
        }
        let faces = if kind.base == gl::TEXTURE_CUBE_MAP { CUBE_FACES } else { target..=target };
        define_images(gl, request, made.name(), faces, data)?;
    }
    if let Some(data) = data {
        trace::image(
            ["glTexImage1D", "glTexImage2D", "glTexImage3D"][request.dimensions - 1],
            target,
            format,
            size,
            data,
        );
    }
    Ok(made)
}

impl Request {
    fn region(&self, target: GLenum) -> Region {
        Region { target, level: 0, dimensions: self.dimensions, origin: [0; 3], size: self.size }
    }
}

fn define_images(
    gl: Gl,
    request: &Request,
    texture: GLuint,
    faces: std::ops::RangeInclusive<GLenum>,
    data: Option<&[u8]>,
) -> Result<()> {
    let Request { size, format, .. } = *request;
    let (first, alignment) =
        (request.region(*faces.start()), data.map_or(1, |_| request.alignment));
    let define_all = |data| gl.define_images(faces.clone(), first, format, data, alignment);
    // We cannot tell how much GL would read of an unknown layout. If it refuses that, its verdict stands.
    let length =
        format.layout.image_bytes(size).or_else(|unknown| define_all(None).and(Err(unknown)))?;

    let is_possible = match data {
        Some(_) => faces.start() != faces.end() && gl.since(43, 32),
        None => gl.since(44, NEVER),
    };
    if is_possible && device_helps(gl, length) {
        define_all(None)?;
        let filled = match data {
            Some(data) => (gl.update_image(first, format.layout, data, alignment)).and_then(|()| {
                copy_face(gl, texture, size[0], first.target, faces.clone().skip(1))
            }),
            None => gl.zero_texture(texture, format.layout),
        };
        // Drivers refuse both for some formats, such as unsized ones.
        if filled.is_ok() {
            return Ok(());
        }
    }
    match data {
        Some(data) => define_all(Some(data)),
        None => define_all(Some(&Block::zeroed(length)?)),
    }
}

fn device_helps(gl: Gl, length: usize) -> bool {
    length >= WORTH_THE_DEVICE && !gl.driver().is_software()
}

fn copy_face(
    gl: Gl,
    texture: GLuint,
    side: usize,
    from: GLenum,
    to: impl IntoIterator<Item = GLenum>,
) -> Result<()> {
    let (cube, side) = (gl::TEXTURE_CUBE_MAP, side as GLint);
    let layer = |face: GLenum| (face - CUBE_FACES.start()) as GLint;
    to.into_iter().try_for_each(|to| {
        let (from, to) = (layer(from), layer(to));
        gl.copy_image_sub_data(
            texture, cube, 0, 0, 0, from, texture, cube, 0, 0, 0, to, side, side, 1,
        )
    })
}

/// The seed of a row of a face that strict mode varies. The first row tells the faces apart, and the
/// rest is the same on all of them, so that it is made and uploaded once.
pub fn seed_of_other_face(face: GLenum, row: usize) -> u32 {
    if row == 0 { face } else { gl::TEXTURE_CUBE_MAP }
}

/// Gives the other faces of the bound cube map other data, without advancing the caller's generator.
/// Unless the caller's face `has_data`, they get only their first rows.
fn vary_other_faces(
    gl: Gl,
    request: &Request,
    texture: GLuint,
    recipe: Recipe,
    has_data: bool,
) -> Result<()> {
    let Request { size, format: Format { layout, .. }, alignment, .. } = *request;
    let others = Vec::from_iter(CUBE_FACES.filter(|&face| face != request.target));
    let generate =
        |size, seed| recipe.generate(recipe.length(size, layout)?, &mut Generator::new(seed));
    let upload = |face, size, data: &[u8]| {
        gl.update_image(Region { size, ..request.region(face) }, layout, data, alignment)
    };
    if has_data {
        let (first, rest) = (others[0], &others[1..]);
        let data = generate(size, seed_of_other_face(first, 1))?;
        upload(first, size, &data)?;
        let is_copied = gl.since(43, 32)
            && device_helps(gl, layout.image_bytes(size)?)
            && copy_face(gl, texture, size[0], first, rest.iter().copied()).is_ok();
        if !is_copied {
            rest.iter().try_for_each(|&face| upload(face, size, &data))?;
        }
    }
    let row = [size[0], 1, 1];
    others
        .iter()
        .try_for_each(|&face| upload(face, row, &generate(row, seed_of_other_face(face, 0))?))
}
