//! The PNG files under `CLGL_DUMP_DIR`.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use crate::format::{Field, Layout};
use crate::{Result, debug, log, settings};

/// Red, green, blue and alpha.
pub type Colour = [u8; 4];

const NAN: Colour = [255, 0, 255, 255];

static FOR_HELPERS: Allowance = Allowance::new();

/// Writes a picture of what a helper created or read, if `CLGL_DUMP_DIR` is set. A failure is
/// logged and changes no test's verdict.
pub fn dump(label: &str, layout: Layout, size: [usize; 3], bytes: &[u8]) {
    let Some(folder) = settings::dump_dir() else { return };
    let draw = || -> Result<()> {
        let (fields, texel_bytes) = (Field::all(layout)?, layout.image_bytes([1; 3])?);
        let image = bytes.get(..layout.image_bytes(size)?).unwrap_or_default();
        if !image.is_empty() && FOR_HELPERS.spend(size, 1) {
            let texels = image.chunks_exact(texel_bytes);
            let palette = Palette::new(&fields, std::slice::from_ref(&texels));
            let colours: Vec<_> = texels.map(|texel| palette.colour(texel)).collect();
            save(&FOR_HELPERS, folder, next_number(), label, size[0], &colours);
        }
        Ok(())
    };
    draw().unwrap_or_else(|error| debug!("No picture of {label}: {}", error.message()));
}

/// How much one process may still write.
#[derive(Default)]
pub struct Allowance {
    spent: AtomicUsize,
    warned: AtomicBool,
}

impl Allowance {
    /// What the smallest file counts as, which bounds the number of files too.
    const SMALLEST: usize = 64 << 10;

    /// One of `CLGL_DUMP_LIMIT` MiB.
    pub const fn new() -> Self {
        Self { spent: AtomicUsize::new(0), warned: AtomicBool::new(false) }
    }

    /// Whether there is room for that many more `pictures` of `size`, which then count as written.
    pub fn spend(&self, size: [usize; 3], pictures: usize) -> bool {
        static MEBIBYTES: LazyLock<usize> = LazyLock::new(|| {
            let text = settings::text("CLGL_DUMP_LIMIT");
            let unreadable =
                |_: &_| log!("Warning: ignoring CLGL_DUMP_LIMIT: it takes a number of MiB");
            text.and_then(|text| text.parse().inspect_err(unreadable).ok()).unwrap_or(256)
        });
        let bytes = size.into_iter().fold(size_of::<Colour>(), usize::saturating_mul);
        let cost = bytes.max(Self::SMALLEST).saturating_mul(pictures);
        let limit = MEBIBYTES.saturating_mul(1 << 20);
        let add = |spent: usize| spent.checked_add(cost).filter(|&total| total <= limit);
        let allowed = self.spent.fetch_update(Relaxed, Relaxed, add).is_ok();
        if !allowed && !self.warned.swap(true, Relaxed) {
            let limit = *MEBIBYTES;
            log!(
                "Warning: pictures beyond CLGL_DUMP_LIMIT={limit} MiB are left out; raise it, or run fewer tests"
            );
        }
        allowed
    }
}

/// Turns texels into colours, on one scale for all the images that are shown side by side.
pub struct Palette<'a> {
    /// Each channel with its values for black and white.
    scales: Vec<(&'a Field, (f64, f64))>,
}

impl<'a> Palette<'a> {
    /// The first image sets the scale, so that garbage in the second cannot flatten it.
    pub fn new<'t, T: Iterator<Item = &'t [u8]> + Clone>(
        fields: &'a [Field],
        images: &[T],
    ) -> Self {
        let measured = |field: &Field| {
            // Red, green and blue share a scale, or hues would shift.
            let group = fields.iter().filter(|other| {
                (other.name == 'A') == (field.name == 'A') && other.range().is_none()
            });
            let values = group.flat_map(|field| images[0].clone().map(|texel| field.value(texel)));
            let values = values.filter(|value| value.is_finite());
            values.fold((0.0, 1.0), |(low, high): (f64, f64), v| (low.min(v), high.max(v)))
        };
        let scale = |field: &'a Field| (field, field.range().unwrap_or_else(|| measured(field)));
        let mut scales: Vec<_> = fields.iter().map(scale).collect();
        // Many kernels leave alpha at 0, and a blank picture tells nothing.
        scales.retain(|&(field, range)| {
            let shows = |image: &T| image.clone().any(|t| level(field.value(t), range) >= 16);
            field.name != 'A' || fields.len() == 1 || images.iter().all(shows)
        });
        Self { scales }
    }

    /// The colour of one texel.
    pub fn colour(&self, texel: &[u8]) -> Colour {
        let mut colour = [0, 0, 0, 255];
        for &(field, range) in &self.scales {
            let value = field.value(texel);
            if value.is_nan() {
                return NAN;
            }
            let shown = match field.name {
                _ if self.scales.len() == 1 => 0..3,
                'R' | 'D' => 0..1,
                'G' | 'S' => 1..2,
                'B' => 2..3,
                _ => 3..4,
            };
            colour[shown].fill(level(value, range));
        }
        colour
    }
}

fn level(value: f64, (black, white): (f64, f64)) -> u8 {
    ((value - black) / (white - black) * 255.0 + 0.5) as u8
}

/// The number for the next picture, or set of pictures.
pub fn next_number() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(1);
    NEXT.fetch_add(1, Relaxed)
}

/// Writes `PID-NUMBER-label.png`, so that tests in parallel processes can share the folder.
pub fn save(
    allowance: &Allowance,
    folder: &Path,
    number: usize,
    label: &str,
    width: usize,
    colours: &[Colour],
) -> Option<PathBuf> {
    let words = label.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let mut name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    name.truncate(160);
    // Each of our libraries in a process counts by itself, and containers reuse process ids.
    let suffixes = std::iter::once(String::new()).chain((2..).map(|copy| format!(".{copy}")));
    let mut paths = suffixes.map(|suffix| {
        folder.join(format!("{}-{number:04}-{name}{suffix}.png", std::process::id()))
    });
    let path = paths.find(|path| !path.exists())?;
    let file = fs::create_dir_all(folder).and_then(|()| File::create(&path));
    let Err(cause) = file.and_then(|file| encode(file, width, colours)) else { return Some(path) };
    if !allowance.warned.swap(true, Relaxed) {
        log!("Warning: cannot write {} for CLGL_DUMP_DIR: {cause}", path.display());
    }
    None
}

/// Writes rows of `width` colours as a PNG file.
pub fn encode(file: impl io::Write, width: usize, colours: &[Colour]) -> io::Result<()> {
    let side = |texels: usize| u32::try_from(texels).map_err(io::Error::other);
    let mut encoder =
        png::Encoder::new(BufWriter::new(file), side(width)?, side(colours.len() / width)?);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(colours.as_flattened())?;
    Ok(writer.finish()?)
}
