//! Recognising the usual faults. Each must explain the whole image, not merely resemble it.

use std::fmt;

use super::{Image, Pair};
use crate::format::{CUBE_FACES, name};
use crate::random::{Generator, Order, Recipe};

/// Drivers pad a row to a power of two or to a page at most.
const PADDING: usize = 4096;

/// A fault that turns the expected image into the actual one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// Every byte is zero: nothing was written, or the wrong object was read.
    AllZeros,
    /// The channels are in this order instead, such as `BGRA`.
    SwappedChannels(String),
    /// The rows are in reverse order.
    FlippedRows,
    /// The rows were written or read this many bytes apart.
    RowPitch(usize),
    /// It is the data that `CLGL_STRICT=1` puts on this face of a cube map that is made for another.
    WrongCubeFace(u32),
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AllZeros => {
                write!(f, "all zeros: nothing was written, or the wrong object was read")
            }
            Self::SwappedChannels(order) => write!(f, "swapped channels: the order is {order}"),
            Self::FlippedRows => write!(f, "flipped rows: the image is upside down"),
            Self::WrongCubeFace(face) => {
                write!(f, "the wrong cube face: this is the data of {}", name(*face))
            }
            Self::RowPitch(bytes) => write!(f, "a wrong row pitch: rows went {bytes} bytes apart"),
        }
    }
}

impl Cause {
    /// The cause of `count` differing texels.
    pub(super) fn find(pair: &Pair<'_>, count: usize) -> Option<Self> {
        let Pair { expected, actual, .. } = *pair;
        if actual.rows().flatten().all(|&byte| byte == 0) {
            return Some(Self::AllZeros);
        }
        // A wrong pitch spoils most of an image, and padding could explain away any small blemish.
        let widespread = count >= expected.size.iter().product::<usize>() / 4;
        let wrong_pitch =
            || pitch(pair, expected, actual).or_else(|| pitch(pair, actual, expected));
        (channel_order(pair).map(Self::SwappedChannels))
            .or_else(|| is_flipped(pair).then_some(Self::FlippedRows))
            .or_else(|| cube_face(pair).map(Self::WrongCubeFace))
            .or_else(|| widespread.then(wrong_pitch)?.map(Self::RowPitch))
    }
}

/// For each actual channel, a different expected one that it equals everywhere.
fn channel_order(pair: &Pair<'_>) -> Option<String> {
    let holds = |to: usize, from: usize| {
        let (to, from) = (&pair.fields[to], &pair.fields[from]);
        let mut texels = pair.expected.texels().zip(pair.actual.texels());
        to.is_like(from) && texels.all(|(a, b)| from.matches(a, to, b, pair.tolerance))
    };
    let mut order: Vec<_> = pair.fields.iter().map(|field| field.name).collect();
    let moved: Vec<_> = (0..order.len()).filter(|&channel| !holds(channel, channel)).collect();
    let mut unused = moved.clone();
    for to in moved {
        let from = unused.remove(unused.iter().position(|&from| holds(to, from))?);
        order[to] = pair.fields[from].name;
    }
    Some(order.into_iter().collect())
}

fn is_flipped(pair: &Pair<'_>) -> bool {
    let height = pair.expected.size[1];
    pair.actual.rows().enumerate().all(|(index, row)| {
        let y = index % height;
        pair.runs_match(pair.expected.row(index - y + (height - 1 - y)), row)
    })
}

/// Strict mode seeds the data of each other face with that face's own enum.
fn cube_face(pair: &Pair<'_>) -> Option<u32> {
    let Image { layout, size: [side, height, depth], .. } = pair.actual;
    let row_bytes = pair.actual.row_bytes();
    if (height, depth) != (side, 1) || row_bytes * side < 4 {
        return None;
    }
    let recipe = Recipe::natural(layout, Order::Plain);
    let starts_as = |face, rows: usize| {
        recipe.draw(rows * row_bytes, &mut Generator::new(face)).is_ok_and(|data| {
            data.chunks(row_bytes).zip(pair.actual.rows()).all(|(a, b)| pair.runs_match(a, b))
        })
    };
    CUBE_FACES.into_iter().find(|&face| starts_as(face, 1) && starts_as(face, side))
}

/// The pitch, other than its own, at which `memory` holds the rows of `image` as far as it goes.
fn pitch(pair: &Pair<'_>, image: Image<'_>, memory: Image<'_>) -> Option<usize> {
    let (texel, row_bytes) = (image.texel_bytes, image.row_bytes());
    let second = image.rows().nth(1)?;
    // Flat colour is found at every pitch.
    let flat = second.len() > texel && second.chunks(texel).all(|one| one == &second[..texel]);
    if flat || second == image.row(0) {
        return None;
    }
    // Rows that overlap keep only their starts.
    let fits = |pitch: usize, (y, row): (usize, &[u8])| {
        let found = memory.bytes.get(y.saturating_mul(pitch)..).unwrap_or_default();
        pair.runs_match(&row[..row_bytes.min(pitch)], found)
    };
    // Less than this of the second row could match by chance.
    let evidence = texel.max(4).min(row_bytes);
    let widest = (2 * row_bytes + PADDING).min(memory.bytes.len() - evidence);
    (evidence..=widest)
        .filter(|&pitch| pitch != memory.row_pitch && fits(pitch, (1, second)))
        .take(8)
        .find(|&pitch| image.rows().enumerate().all(|row| fits(pitch, row)))
}
