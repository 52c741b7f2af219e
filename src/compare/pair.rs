//! The two sides of a comparison.

use clgl_core::format::{Field, Tolerance};

use super::image::Image;
use crate::{Error, Result};

/// Two images of one shape, and the rule for their texels.
pub struct Pair<'a> {
    pub expected: Image<'a>,
    pub actual: Image<'a>,
    pub fields: Vec<Field>,
    pub tolerance: Tolerance,
}

impl<'a> Pair<'a> {
    #[track_caller]
    pub fn new(expected: Image<'a>, actual: Image<'a>, tolerance: Tolerance) -> Result<Self> {
        let fields = Field::all(expected.layout)?;
        if expected.bytes.is_empty()
            || expected.size != actual.size
            || fields != Field::all(actual.layout)?
        {
            return Err(Error::invalid(format!("cannot compare {expected} with {actual}")));
        }
        Ok(Self { expected, actual, fields, tolerance })
    }

    pub fn texels_match(&self, a: &[u8], b: &[u8]) -> bool {
        a == b || self.fields.iter().all(|field| field.matches(a, field, b, self.tolerance))
    }

    /// Whether two runs of texels match as far as the shorter goes.
    pub fn runs_match(&self, a: &[u8], b: &[u8]) -> bool {
        let texel = self.expected.texel_bytes;
        a == b
            || a.chunks_exact(texel)
                .zip(b.chunks_exact(texel))
                .all(|(a, b)| self.texels_match(a, b))
    }
}
