//! The pictures of a mismatch.

use std::path::{Path, PathBuf};

use clgl_core::picture::{Allowance, Colour, Palette, encode, next_number, save};

use super::mismatch::Mismatch;
use super::pair::Pair;
use super::sheet;

/// Mismatches have an allowance of their own, which the helpers' many pictures cannot use up.
static FOR_MISMATCHES: Allowance = Allowance::new();

/// Beyond this side nobody could read a sheet, and that of a long buffer would take gigabytes.
const LONGEST_ON_A_SHEET: usize = 16_384;

fn fits_a_sheet([width, height, depth]: [usize; 3]) -> bool {
    width.max(height * depth) <= LONGEST_ON_A_SHEET
}

/// Writes the sheet, and then the expected, the actual and their difference alone.
pub(super) fn of_mismatch(
    folder: &Path,
    label: &str,
    pair: &Pair<'_>,
    mismatch: &Mismatch,
) -> Vec<PathBuf> {
    // The sheet counts as the three that it shows.
    if !FOR_MISMATCHES.spend(pair.expected.size, 6) {
        return Vec::new();
    }
    let (number, label) = (next_number(), label.chars().take(80).collect::<String>());
    let saved = pictures(pair, mismatch).map(|(which, width, colours)| {
        save(&FOR_MISMATCHES, folder, number, &format!("{label}-{which}"), width, &colours)
    });
    saved.map_while(|path| path).collect()
}

/// The sheet alone, as the bytes of a PNG file.
pub(super) fn sheet_of(pair: &Pair<'_>, mismatch: &Mismatch) -> Option<Vec<u8>> {
    if !fits_a_sheet(pair.expected.size) {
        return None;
    }
    let ((_, width, colours), mut png) = (pictures(pair, mismatch).next()?, Vec::new());
    encode(&mut png, width, &colours).ok().map(|()| png)
}

/// The name, width and colours of the sheet, and of each image on it.
fn pictures(
    pair: &Pair<'_>,
    mismatch: &Mismatch,
) -> impl Iterator<Item = (&'static str, usize, Vec<Colour>)> {
    let Pair { expected, actual, .. } = *pair;
    let palette = Palette::new(&pair.fields, &[expected.texels(), actual.texels()]);
    let difference = |(a, b)| {
        let wanted = palette.colour(a);
        if pair.texels_match(a, b) {
            let dim = 32 + wanted[0] / 8 + wanted[1] / 8 + wanted[2] / 8;
            return [dim, dim, dim, 255];
        }
        // Red shows the smallest error, and shading to yellow keeps the shape of a large one.
        let errors = wanted.into_iter().zip(palette.colour(b)).map(|(a, b)| a.abs_diff(b));
        [255, errors.max().unwrap_or(0), 0, 255]
    };
    let panels: [(_, Vec<Colour>); 3] = [
        ("expected", expected.texels().map(|texel| palette.colour(texel)).collect()),
        ("actual", actual.texels().map(|texel| palette.colour(texel)).collect()),
        ("difference", expected.texels().zip(actual.texels()).map(difference).collect()),
    ];
    let headline = mismatch.to_string().lines().next().map(str::to_owned);
    let cause = mismatch.cause.as_ref().map(|cause| format!("likely cause: {cause}"));
    let sheet = fits_a_sheet(expected.size)
        .then(|| sheet::compose(&panels, expected.size, headline.into_iter().chain(cause)));
    let alone = panels.map(|(which, colours)| (which, expected.size[0], colours));
    sheet.map(|(width, colours)| ("sheet", width, colours)).into_iter().chain(alone)
}
