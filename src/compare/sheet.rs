//! One picture for people: several images side by side, enlarged and with captions.

use clgl_core::picture::Colour;
use font8x8::legacy::BASIC_LEGACY;

const PAPER: Colour = [255; 4];
const INK: Colour = [0, 0, 0, 255];
/// A small image is enlarged until its longer side is about this long.
const SIDE: usize = 320;
/// The side of a letter, which is also the gap between slices.
const LETTER: usize = 8;
const MARGIN: usize = 2 * LETTER;

struct Canvas {
    width: usize,
    colours: Vec<Colour>,
}

impl Canvas {
    fn fill(&mut self, [left, top]: [usize; 2], [width, height]: [usize; 2], colour: Colour) {
        for row in self.colours.chunks_exact_mut(self.width).skip(top).take(height) {
            row[left..][..width].fill(colour);
        }
    }

    fn write(&mut self, [left, top]: [usize; 2], text: &str) {
        for (place, letter) in text.bytes().enumerate() {
            let rows = BASIC_LEGACY[usize::from(letter & 127)].into_iter().enumerate();
            for (y, bits) in rows {
                for x in (0..LETTER).filter(|x| bits >> x & 1 == 1) {
                    self.fill([left + place * LETTER + x, top + y], [1, 1], INK);
                }
            }
        }
    }
}

/// The width and the colours of a sheet that has `panels` of `size` texels, above `notes`.
pub fn compose(
    panels: &[(&str, Vec<Colour>)],
    [width, height, depth]: [usize; 3],
    notes: impl Iterator<Item = String>,
) -> (usize, Vec<Colour>) {
    let scale = (SIDE / width.max(height * depth)).max(1);
    // A single row or column would be too thin to see.
    let texel = [width, height * depth].map(|side| scale.max(MARGIN / side));
    let slice = height * texel[1] + if height > 1 && depth > 1 { LETTER / 2 } else { 0 };
    let captions = panels.iter().map(|(caption, _)| caption.len() * LETTER);
    let column = captions.fold(width * texel[0], usize::max) + MARGIN;
    let notes: Vec<_> = notes.collect();
    let lines = notes.iter().map(|note| note.len() * LETTER + MARGIN);
    let sheet_width = MARGIN + lines.fold(panels.len() * column, usize::max);
    let below = 3 * MARGIN + depth * slice;
    let colours = vec![PAPER; sheet_width * (below + notes.len() * MARGIN + LETTER)];
    let mut canvas = Canvas { width: sheet_width, colours };

    for (place, (caption, colours)) in panels.iter().enumerate() {
        let left = MARGIN + place * column;
        canvas.write([left, MARGIN], caption);
        for (index, &[r, g, b, alpha]) in colours.iter().enumerate() {
            let (x, y, z) = (index % width, index / width % height, index / width / height);
            let on_grey = |level| (128 + (i32::from(level) - 128) * i32::from(alpha) / 255) as u8;
            let at = [left + x * texel[0], 2 * MARGIN + z * slice + y * texel[1]];
            canvas.fill(at, texel, [on_grey(r), on_grey(g), on_grey(b), 255]);
        }
    }
    for (line, note) in notes.iter().enumerate() {
        canvas.write([MARGIN, below + line * MARGIN], note);
    }
    (canvas.width, canvas.colours)
}
