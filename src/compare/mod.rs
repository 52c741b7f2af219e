//! Comparing expected and actual pixels, with failures that explain themselves.
//!
//! ```
//! use clgl_helpers::compare::{Cause, Image, Tolerance, compare};
//! use clgl_helpers::format::Format;
//!
//! let layout = Format::RGBA8.layout;
//! let expected = Image::new(layout, [2, 1, 1], &[1u8, 2, 3, 4, 5, 6, 7, 8])?;
//! let actual = Image::new(layout, [2, 1, 1], &[3u8, 2, 1, 4, 7, 6, 5, 8])?;
//! let mismatch = compare(expected, actual, Tolerance::EXACT)?.expect("they differ");
//! assert_eq!(mismatch.count, 2);
//! assert_eq!(mismatch.cause, Some(Cause::SwappedChannels("BGRA".into())));
//! # Ok::<(), clgl_helpers::Error>(())
//! ```

mod cause;
mod image;
mod kernel;
mod mismatch;
mod pair;
mod picture;
mod sheet;
#[cfg(test)]
mod tests;

use std::panic::Location;
use std::path::{Path, PathBuf};

use clgl_core::settings;

use crate::{Error, ErrorKind, Result};
use pair::Pair;

pub use cause::Cause;
pub use clgl_core::format::Tolerance;
pub use image::Image;
pub use kernel::{check_read, check_written, kernel_values};
pub use mismatch::{Mismatch, Texel};

/// A comparison that can be told of other images which the actual one might be, and where to put pictures.
///
/// ```
/// use clgl_helpers::Format;
/// use clgl_helpers::compare::{Cause, Comparison, Image};
///
/// let image = |data| Image::new(Format::R32F.layout, [2, 1, 1], data);
/// let (old, new) = (image(&[1.0_f32, 2.0])?, image(&[3.0, 4.0])?);
/// let mismatch = Comparison::new(new, old).previous_frame(old).run()?.expect("they differ");
/// assert_eq!(mismatch.cause, Some(Cause::PreviousFrame));
/// # Ok::<(), clgl_helpers::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Comparison<'a> {
    expected: Image<'a>,
    actual: Image<'a>,
    tolerance: Tolerance,
    has_cts_allowance: bool,
    others: Vec<(Cause, Image<'a>)>,
    label: Option<String>,
    folder: Option<PathBuf>,
}

impl<'a> Comparison<'a> {
    /// An exact comparison that writes no pictures.
    pub fn new(expected: impl Into<Image<'a>>, actual: impl Into<Image<'a>>) -> Self {
        let (expected, actual, tolerance) = (expected.into(), actual.into(), Tolerance::EXACT);
        let (has_cts_allowance, others) = (false, Vec::new());
        Self { expected, actual, tolerance, has_cts_allowance, others, label: None, folder: None }
    }

    /// Allows that much difference.
    pub fn tolerance(self, tolerance: Tolerance) -> Self {
        Self { tolerance, ..self }
    }

    /// What the object held before, for [`Cause::PreviousFrame`].
    pub fn previous_frame(mut self, image: impl Into<Image<'a>>) -> Self {
        self.others.push((Cause::PreviousFrame, image.into()));
        self
    }

    /// What another level of the texture holds, for [`Cause::WrongMipLevel`].
    pub fn mip_level(mut self, level: u32, image: impl Into<Image<'a>>) -> Self {
        self.others.push((Cause::WrongMipLevel(level), image.into()));
        self
    }

    /// What another face of the cube map holds, for [`Cause::WrongCubeFace`].
    pub fn cube_face(mut self, face: u32, image: impl Into<Image<'a>>) -> Self {
        self.others.push((Cause::WrongCubeFace(face), image.into()));
        self
    }

    /// Writes pictures of a mismatch, named after `label`, into `folder`; without one, into
    /// `CLGL_DUMP_DIR` or else `CLGL_MISMATCH_DIR`, if one is set.
    pub fn pictures(self, label: &str, folder: Option<&Path>) -> Self {
        let folder = folder.or(settings::dump_dir()).map(Path::to_owned);
        let folder = folder.or_else(|| settings::text("CLGL_MISMATCH_DIR").map(PathBuf::from));
        Self { label: Some(label.to_owned()), folder, ..self }
    }

    /// How the actual image differs from the expected one, or `None` if it does not. Images that
    /// differ in size or layout are an error.
    #[track_caller]
    pub fn run(&self) -> Result<Option<Mismatch>> {
        let mut pair = Pair::new(self.expected, self.actual, self.tolerance)?;
        if self.has_cts_allowance {
            pair.fields.iter_mut().for_each(|field| *field = field.with_cts_allowance());
        }
        let Some(mut mismatch) = Mismatch::find(&pair) else { return Ok(None) };
        mismatch.cause = Cause::find(&pair, mismatch.count, mismatch.min, &self.others);
        if let (Some(label), Some(folder)) = (&self.label, &self.folder) {
            mismatch.pictures = picture::of_mismatch(folder, label, &pair, &mismatch);
        }
        Ok(Some(mismatch))
    }

    #[track_caller]
    fn check(self) -> Result<()> {
        let caller = Location::caller();
        let file = Path::new(caller.file()).file_stem().unwrap_or_default();
        match self.pictures(&format!("{}-{}", file.display(), caller.line()), None).run()? {
            None => Ok(()),
            Some(mismatch) => Err(Error::new(ErrorKind::Mismatch, mismatch.to_string())),
        }
    }

    /// The sheet for a `mismatch` that [`run`](Self::run) gave, as the bytes of a PNG file. An image
    /// with a side above 16,384 has none.
    pub fn sheet(&self, mismatch: &Mismatch) -> Option<Vec<u8>> {
        picture::sheet_of(&Pair::new(self.expected, self.actual, self.tolerance).ok()?, mismatch)
    }
}

/// How `actual` differs from `expected`, or `None` if it does not. Images that differ in size or
/// layout are an error.
#[track_caller]
pub fn compare<'a>(
    expected: impl Into<Image<'a>>,
    actual: impl Into<Image<'a>>,
    tolerance: Tolerance,
) -> Result<Option<Mismatch>> {
    Comparison::new(expected, actual).tolerance(tolerance).run()
}

/// The assertion for a test: a mismatch is an error that describes it. Under `CLGL_DUMP_DIR` it
/// also writes the expected, the actual and their difference as PNG.
#[track_caller]
pub fn check<'a>(
    expected: impl Into<Image<'a>>,
    actual: impl Into<Image<'a>>,
    tolerance: Tolerance,
) -> Result<()> {
    Comparison::new(expected, actual).tolerance(tolerance).check()
}
