//! Finding and describing a difference.

use std::fmt;
use std::path::PathBuf;

use clgl_core::format::Field;

use super::{Cause, Pair};

/// Texels that a mismatch lists.
const LISTED: usize = 5;

/// A texel that differs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Texel {
    /// Its x, y and z, with row 0 first in memory.
    pub position: [usize; 3],
    /// The expected channels in the layout's order: stored integers, or floats.
    pub expected: Vec<f64>,
    /// The actual ones.
    pub actual: Vec<f64>,
}

/// How two images differ. `Display` gives all of it, for people.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mismatch {
    /// The number of texels that differ.
    pub count: usize,
    /// The lowest x, y and z among them.
    pub min: [usize; 3],
    /// The highest x, y and z among them.
    pub max: [usize; 3],
    /// The first few.
    pub first: Vec<Texel>,
    /// A fault that would give exactly this picture, if one is recognised.
    pub cause: Option<Cause>,
    /// The pictures that were written: the sheet, then the expected, the actual and the difference alone.
    pub pictures: Vec<PathBuf>,
    pub(super) description: Description,
}

/// What only the text needs.
#[derive(Clone, Debug)]
pub struct Description {
    image: String,
    size: [usize; 3],
    /// Each channel, and its largest difference if it is out of tolerance anywhere.
    channels: Vec<(Field, Option<u64>)>,
}

/// Stands for the distance between a number and a NaN or an infinity.
const NOT_FINITE: u64 = u64::MAX;

impl Mismatch {
    pub(super) fn find(pair: &Pair<'_>) -> Option<Self> {
        let Pair { expected, actual, fields, tolerance } = pair;
        let (size, step) = (expected.size, expected.texel_bytes);
        let mut channels: Vec<_> = fields.iter().map(|&field| (field, None)).collect();
        let (mut count, mut min, mut max, mut first) = (0, size, [0; 3], Vec::new());
        for (row, (a, b)) in
            expected.rows().zip(actual.rows()).enumerate().filter(|(_, (a, b))| a != b)
        {
            let texels = a.chunks_exact(step).zip(b.chunks_exact(step)).enumerate();
            for (x, (a, b)) in texels.filter(|(_, (a, b))| !pair.texels_match(a, b)) {
                let position = [x, row % size[1], row / size[1]];
                count += 1;
                min = std::array::from_fn(|axis| min[axis].min(position[axis]));
                max = std::array::from_fn(|axis| max[axis].max(position[axis]));
                for (field, largest) in &mut channels {
                    if !field.matches(a, field, b, *tolerance) {
                        *largest = (*largest).max(field.distance(a, field, b).or(Some(NOT_FINITE)));
                    }
                }
                if first.len() < LISTED {
                    let values = |texel| fields.iter().map(|field| field.value(texel)).collect();
                    first.push(Texel { position, expected: values(a), actual: values(b) });
                }
            }
        }
        (count > 0).then(|| {
            let description = Description { image: expected.to_string(), size, channels };
            Self { count, min, max, first, cause: None, pictures: Vec::new(), description }
        })
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Description { image, size, channels } = &self.description;
        let point = |at: [usize; 3]| match size[2] {
            1 => format!("({}, {})", at[0], at[1]),
            _ => format!("({}, {}, {})", at[0], at[1], at[2]),
        };
        let values = |values: &[f64]| {
            let show = |(&value, (field, _)): (&f64, &(Field, _))| match field.is_float() {
                true => format!("{:?}", value as f32),
                false => value.to_string(),
            };
            values.iter().zip(channels).map(show).collect::<Vec<_>>().join(", ")
        };
        let total: usize = size.iter().product();
        write!(f, "{} of {total} texels differ in {image}", self.count)?;
        write!(f, "\n  within {} to {}", point(self.min), point(self.max))?;
        for Texel { position, expected, actual } in &self.first {
            let (expected, actual) = (values(expected), values(actual));
            write!(f, "\n  at {}: expected [{expected}], got [{actual}]", point(*position))?;
        }
        let largest = channels.iter().filter_map(|&(field, largest)| match largest? {
            NOT_FINITE => Some(format!("{} NaN or infinite", field.name)),
            n => {
                let unit = if field.is_float() { "ULP" } else { "step" };
                Some(format!("{} {n} {unit}{}", field.name, if n == 1 { "" } else { "s" }))
            }
        });
        write!(f, "\n  largest difference: {}", largest.collect::<Vec<_>>().join(", "))?;
        if let Some(cause) = &self.cause {
            write!(f, "\n  likely cause: {cause}")?;
        }
        self.pictures.iter().try_for_each(|path| write!(f, "\n  see {}", path.display()))
    }
}
