//! Recognising the usual faults. Each must explain the whole image, not merely resemble it.

use std::fmt;

use clgl_core::format::{CUBE_FACES, Field};
use clgl_core::random::{Order, Recipe};
use clgl_core::sys::memory::PATTERN;
use clgl_core::texture::create::seed_of_other_face;

use super::image::Image;
use super::pair::Pair;
use crate::format::name;
use crate::random::Generator;

/// Drivers pad a row to a power of two or to a page at most.
const PADDING: usize = 4096;

/// The longest shift that is looked for along each axis.
const FARTHEST: usize = 16;

/// Fewer bytes than this could match by chance.
const EVIDENCE: usize = 4;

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
    /// It is the data of this other face: as given, or as `CLGL_STRICT=1` puts it there.
    WrongCubeFace(u32),
    /// Every byte is the pattern `0xCD`, which the helpers put where a driver is to write.
    Unwritten,
    /// Each texel has moved by this much in x, y and z.
    Shifted([isize; 3]),
    /// The slices are these ones of the expected image, in this order.
    SliceOrder(Vec<usize>),
    /// It starts with the data of this mip level.
    WrongMipLevel(u32),
    /// It is what the object held before.
    PreviousFrame,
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
            Self::Unwritten => write!(f, "nothing was written: this is the pattern 0xCD"),
            Self::Shifted([x, y, 0]) => write!(f, "shifted by ({x}, {y}) texels"),
            Self::Shifted([x, y, z]) => write!(f, "shifted by ({x}, {y}, {z}) texels"),
            Self::SliceOrder(order) => {
                let more = if order.len() > 16 { " and so on" } else { "" };
                write!(f, "slices in the wrong order: {:?}{more}", &order[..order.len().min(16)])
            }
            Self::WrongMipLevel(level) => {
                write!(f, "the wrong mip level: this is the data of level {level}")
            }
            Self::PreviousFrame => write!(f, "the previous frame's data"),
        }
    }
}

impl Cause {
    /// Why `count` texels from the corner `min` on differ. `others` are the images that each of their causes would give.
    pub(super) fn find(
        pair: &Pair<'_>,
        count: usize,
        min: [usize; 3],
        others: &[(Self, Image<'_>)],
    ) -> Option<Self> {
        let Pair { expected, actual, .. } = pair;
        let (expected, actual) = (*expected, *actual);
        for (cause, filling) in [(Self::AllZeros, 0), (Self::Unwritten, PATTERN)] {
            if actual.rows().flatten().all(|&byte| byte == filling) {
                return Some(cause);
            }
        }
        if let Some((cause, _)) = others.iter().find(|&&(_, other)| starts_as(pair, other, count)) {
            return Some(cause.clone());
        }
        // A wrong pitch spoils most of an image, and padding could explain away any small blemish.
        let widespread = count >= expected.size.iter().product::<usize>() / 4;
        let wrong_pitch =
            || pitch(pair, expected, actual).or_else(|| pitch(pair, actual, expected));
        (channel_order(pair).map(Self::SwappedChannels))
            .or_else(|| is_flipped(pair).then_some(Self::FlippedRows))
            .or_else(|| cube_face(pair).map(Self::WrongCubeFace))
            .or_else(|| slice_order(pair).map(Self::SliceOrder))
            .or_else(|| shift(pair, count, min).map(Self::Shifted))
            .or_else(|| widespread.then(wrong_pitch)?.map(Self::RowPitch))
    }
}

/// Whether the actual image, of which `count` texels differ, is `other` as far as both go: row by
/// row from the origin, or else as one run of texels.
fn starts_as(pair: &Pair<'_>, other: Image<'_>, count: usize) -> bool {
    let actual = pair.actual;
    let [width, height, depth] = [0, 1, 2].map(|axis| actual.size[axis].min(other.size[axis]));
    let (common, all) = (width * height * depth, actual.size.iter().product::<usize>());
    // What it covers must itself differ from the expected image.
    let tells = count > all - common && common * actual.texel_bytes >= EVIDENCE;
    let row = |image: Image<'_>, index| index / height * image.size[1] + index % height;
    let same_row = |i| pair.runs_match(actual.row(row(actual, i)), other.row(row(other, i)));
    let same_run = || actual.texels().zip(other.texels()).all(|(a, b)| pair.texels_match(a, b));
    tells
        && Field::all(other.layout).is_ok_and(|fields| fields == pair.fields)
        && ((0..height * depth).all(same_row) || same_run())
}

/// For each actual slice, a different expected one that it equals.
fn slice_order(pair: &Pair<'_>) -> Option<Vec<usize>> {
    let [_, height, depth] = pair.expected.size;
    let holds = |to: usize, from: usize| {
        let rows = |y| (pair.expected.row(from * height + y), pair.actual.row(to * height + y));
        (0..height).map(rows).all(|(a, b)| pair.runs_match(a, b))
    };
    permutation(depth, holds)
}

/// An order of `count` things in which each place `holds` its thing, with the fewest moved.
fn permutation(count: usize, holds: impl Fn(usize, usize) -> bool) -> Option<Vec<usize>> {
    let mut order: Vec<_> = (0..count).collect();
    let moved: Vec<_> = (0..count).filter(|&place| !holds(place, place)).collect();
    let mut unused = moved.clone();
    for to in moved {
        order[to] = unused.remove(unused.iter().position(|&from| holds(to, from))?);
    }
    Some(order)
}

/// The shortest move that gives the actual image, but for the edges that it uncovers.
fn shift(pair: &Pair<'_>, count: usize, min: [usize; 3]) -> Option<[isize; 3]> {
    let Image { size, texel_bytes, .. } = pair.expected;
    let [xs, ys, zs] = size.map(|side| (side / 2).min(FARTHEST) as isize).map(|far| -far..=far);
    let fits = |&[dx, dy, dz]: &[isize; 3]| {
        let by = [dx, dy, dz];
        let [width, height, depth] = [0, 1, 2].map(|axis| size[axis] - by[axis].unsigned_abs());
        let (from, to) = (by.map(|by| (-by).max(0) as usize), by.map(|by| by.max(0) as usize));
        let same_row = |index: usize| {
            let [a, b] = [(pair.expected, from), (pair.actual, to)].map(|(image, [x, y, z])| {
                let row = image.row((z + index / height) * size[1] + y + index % height);
                &row[x * texel_bytes..][..width * texel_bytes]
            });
            pair.runs_match(a, b)
        };
        // Most of what differs must be explained, and not merely lie on those edges.
        let (kept, rows) = (width * height * depth, height * depth);
        let first = min[2] * height + min[1];
        count >= 2 * (size.iter().product::<usize>() - kept)
            && kept * texel_bytes >= 2 * EVIDENCE
            && (first..first + rows).all(|index| same_row(index % rows))
    };
    let mut moves = Vec::new();
    for z in zs {
        moves.extend(ys.clone().flat_map(|y| xs.clone().map(move |x| [x, y, z])));
    }
    moves.sort_by_key(|by| by.map(isize::unsigned_abs).iter().sum::<usize>());
    moves.into_iter().skip(1).find(fits)
}

/// For each actual channel, a different expected one that it equals everywhere.
fn channel_order(pair: &Pair<'_>) -> Option<String> {
    let holds = |to: usize, from: usize| {
        let (to, from) = (&pair.fields[to], &pair.fields[from]);
        let mut texels = pair.expected.texels().zip(pair.actual.texels());
        to.is_like(from) && texels.all(|(a, b)| from.matches(a, to, b, pair.tolerance))
    };
    Some(permutation(pair.fields.len(), holds)?.into_iter().map(|i| pair.fields[i].name).collect())
}

fn is_flipped(pair: &Pair<'_>) -> bool {
    let height = pair.expected.size[1];
    pair.actual.rows().enumerate().all(|(index, row)| {
        let y = index % height;
        pair.runs_match(pair.expected.row(index - y + (height - 1 - y)), row)
    })
}

/// The face on which strict mode puts this data.
fn cube_face(pair: &Pair<'_>) -> Option<u32> {
    let Image { layout, size: [side, height, depth], .. } = pair.actual;
    let row_bytes = pair.actual.row_bytes();
    if (height, depth) != (side, 1) || row_bytes * side < 4 {
        return None;
    }
    let recipe = Recipe::natural(layout, Order::Plain);
    let has_rows = |face, rows: std::ops::Range<usize>| {
        let mut generator = Generator::new(seed_of_other_face(face, rows.start));
        recipe.generate(rows.end * row_bytes, &mut generator).is_ok_and(|data| {
            let mut pairs = data.chunks(row_bytes).zip(pair.actual.rows()).skip(rows.start);
            pairs.all(|(a, b)| pair.runs_match(a, b))
        })
    };
    CUBE_FACES.into_iter().find(|&face| has_rows(face, 0..1) && has_rows(face, 1..side))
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
    let evidence = texel.max(EVIDENCE).min(row_bytes);
    let widest = (2 * row_bytes + PADDING).min(memory.bytes.len() - evidence);
    // Its own pitch explains nothing, and that plus whole slices only a repeated slice.
    let is_own =
        |pitch| (0..memory.size[2]).any(|z| pitch == memory.row_pitch + z * memory.slice_pitch);
    (evidence..=widest)
        .filter(|&pitch| !is_own(pitch) && fits(pitch, (1, second)))
        .take(8)
        .find(|&pitch| image.rows().enumerate().all(|row| fits(pitch, row)))
}
