use half::f16;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::{Format, Generator, Layout, Random};

const SIZE: [usize; 3] = [5, 4, 2];

fn noise(bytes: usize) -> Vec<u8> {
    let mut generator = rand_mt::Mt::new(7);
    // Small enough that no float is a NaN.
    (0..bytes).map(|_| generator.next_u32() as u8 & 0x3b).collect()
}

fn run<T: bytemuck::Pod>(layout: Layout, size: [usize; 3], a: &[T], b: &[T]) -> Option<Mismatch> {
    let image = |data| Image::new(layout, size, data).unwrap();
    compare(image(a), image(b), Tolerance::EXACT).unwrap()
}

fn near<T: bytemuck::Pod>(layout: Layout, a: T, b: T, tolerance: Tolerance) -> bool {
    let (a, b) = ([a], [b]);
    let image = |data| Image::new(layout, [1; 3], data).unwrap();
    compare(image(&a), image(&b), tolerance).unwrap().is_none()
}

fn cause_of(spoil: impl Fn(&[u8]) -> Vec<u8>) -> Option<Cause> {
    let expected = noise(160);
    run(Format::RGBA8.layout, SIZE, &expected, &spoil(&expected)).unwrap().cause
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 1024, ..Config::default() })]

    #[test]
    fn one_wrong_bit_is_located_in_every_format(
        format in prop::sample::select(Format::ALL), x in 0..5_usize, y in 0..4_usize, z in 0..2_usize, bit in 0..128_usize
    ) {
        let step = format.layout.texel_bytes().unwrap();
        // The last three bytes of that format are padding.
        let bit = bit % (8 * if format == Format::DEPTH32F_STENCIL8 { 5 } else { step });
        let expected = vec![0x15_u8; 40 * step];
        let mut actual = expected.clone();
        actual[((z * 4 + y) * 5 + x) * step + bit / 8] ^= 1 << (bit % 8);
        let found = run(format.layout, SIZE, &expected, &actual).unwrap();
        prop_assert_eq!((found.count, found.min, found.max, found.cause), (1, [x, y, z], [x, y, z], None));
    }
}

#[test]
fn ulps_count_in_the_channels_own_type_and_across_zero() {
    let (single, half) = (Format::R32F.layout, Format::R16F.layout);
    let tiny = f32::from_bits(1);
    for (ulps, enough) in [(1, false), (2, true)] {
        let tolerance = Tolerance::ulps(ulps);
        assert_eq!(near(single, 1.0, 1.0 + 2.0 * f32::EPSILON, tolerance), enough);
        assert_eq!(near(single, -tiny, tiny, tolerance), enough);
        assert_eq!(near(half, f16::ONE, f16::ONE + f16::EPSILON + f16::EPSILON, tolerance), enough);
    }
    assert!(!near(single, 0.0, tiny, Tolerance::steps(9)));
}

#[test]
fn nan_matches_only_nan_and_infinity_only_itself() {
    let (layout, any) = (Format::R32F.layout, Tolerance::ulps(u32::MAX));
    assert!(near(layout, f32::NAN, f32::from_bits(0xffc0_0001), Tolerance::EXACT));
    assert!(near(layout, 0.0_f32, -0.0, Tolerance::EXACT));
    for (a, b) in [(f32::NAN, 1.0), (f32::INFINITY, f32::NAN), (f32::MAX, f32::INFINITY)] {
        assert!(!near(layout, a, b, any) && !near(layout, b, a, any));
    }
}

#[test]
fn steps_apply_to_each_packed_field_but_not_to_stencil() {
    let one = Tolerance::steps(1);
    assert!(near(Format::RGB565.layout, 0_u16, 1 << 11 | 1 << 5 | 1, one));
    assert!(!near(Format::RGB565.layout, 31_u16, 32, one));
    assert!(near(Format::DEPTH24_STENCIL8.layout, 0_u32, 1 << 8, one));
    assert!(!near(Format::DEPTH24_STENCIL8.layout, 0_u32, 1, one));
    assert!(near(Format::DEPTH32F_STENCIL8.layout, [0_u32, 7], [0, 0xab07], Tolerance::EXACT));
}

#[test]
fn the_two_lowest_codes_match_only_when_normalised() {
    assert!(near(Format::R8_SNORM.layout, -128_i8, -127, Tolerance::EXACT));
    assert!(!near(Format::R8I.layout, -128_i8, -127, Tolerance::EXACT));
}

#[test]
fn packed_texels_are_reported_by_channel() {
    let values = |format, ty, word: u32| {
        run(Layout::new(format, ty), [1; 3], &[word], &[0]).unwrap().first.remove(0).expected
    };
    let (ten, shared) = (gl::UNSIGNED_INT_2_10_10_10_REV, gl::UNSIGNED_INT_5_9_9_9_REV);
    assert_eq!(values(gl::RGBA, ten, 1 | 2 << 10 | 1023 << 20 | 3 << 30), [1.0, 2.0, 1023.0, 3.0]);
    assert_eq!(values(gl::BGRA, gl::UNSIGNED_INT_8_8_8_8, 0x0102_0304), [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(values(gl::RGB, shared, 256 | 128 << 9 | 16 << 27), [1.0, 0.5, 0.0]);
    let floats = 15 << 6 | 16 << 17 | 14 << 27;
    assert_eq!(values(gl::RGB, gl::UNSIGNED_INT_10F_11F_11F_REV, floats), [1.0, 2.0, 0.5]);
}

#[test]
fn the_usual_faults_are_named() {
    assert_eq!(cause_of(|_| vec![0; 160]), Some(Cause::AllZeros));
    let rotated = |e: &[u8]| e.chunks(4).flat_map(|t| [t[3], t[0], t[1], t[2]]).collect();
    assert_eq!(cause_of(rotated), Some(Cause::SwappedChannels("ARGB".into())));
    let flipped = |e: &[u8]| e.chunks(80).flat_map(|s| s.rchunks(20)).flatten().copied().collect();
    assert_eq!(cause_of(flipped), Some(Cause::FlippedRows));
}

#[test]
fn a_wrong_pitch_is_measured_whether_rows_were_written_or_read_with_it() {
    for pitch in [16, 23, 32] {
        let written = |expected: &[u8]| {
            let mut memory = vec![0; 400];
            expected
                .chunks(20)
                .enumerate()
                .for_each(|(y, row)| memory[y * pitch..][..20].copy_from_slice(row));
            memory[..160].to_vec()
        };
        let read =
            |e: &[u8]| (0..160).map(|i| *e.get(i / 20 * pitch + i % 20).unwrap_or(&0)).collect();
        assert_eq!(cause_of(written), Some(Cause::RowPitch(pitch)));
        assert_eq!(cause_of(read), Some(Cause::RowPitch(pitch)));
    }
}

#[test]
fn a_shift_is_measured_whatever_fills_the_edges() {
    for [dx, dy] in [[1, 0], [-2, 0], [0, 1], [1, -1]] {
        let shifted = |e: &[u8]| {
            let byte = |i: isize| {
                let (x, y) = (i / 4 % 5 - dx, i / 20 % 4 - dy);
                let inside = (0..5).contains(&x) && (0..4).contains(&y);
                if inside { e[(i - 4 * dx - 20 * dy) as usize] } else { 7 }
            };
            (0..160).map(byte).collect()
        };
        assert_eq!(cause_of(shifted), Some(Cause::Shifted([dx, dy, 0])));
    }
    // In flat colour, any shift would push a blemish over the edge.
    let blemished = [vec![9; 4], vec![1_u8; 156]].concat();
    assert_eq!(run(Format::RGBA8.layout, SIZE, &[1; 160], &blemished).unwrap().cause, None);
}

#[test]
fn slices_in_another_order_and_the_pattern_are_named() {
    let swapped = |e: &[u8]| [&e[80..], &e[..80]].concat();
    assert_eq!(cause_of(swapped), Some(Cause::SliceOrder(vec![1, 0])));
    assert_eq!(cause_of(|e| [&e[..80], &e[..80]].concat()), None);
    assert_eq!(cause_of(|_| vec![0xCD; 160]), Some(Cause::Unwritten));
}

#[test]
fn another_level_or_frame_is_named_only_if_it_is_there() {
    let data = noise(1000);
    let image =
        |side: usize, data| Image::new(Format::RGBA8.layout, [side, side, 1], data).unwrap();
    let (large, expected, small, old) =
        (&data[..256], &data[256..320], &data[320..336], &data[336..400]);
    let cause = |actual: Vec<u8>| {
        let actual = Image::new(Format::RGBA8.layout, [4, 4, 1], &actual).unwrap();
        let comparison = Comparison::new(image(4, expected), actual).previous_frame(image(4, old));
        let comparison = comparison.mip_level(0, image(8, large)).mip_level(2, image(2, small));
        comparison.run().unwrap().unwrap().cause
    };
    assert_eq!(cause(old.to_vec()), Some(Cause::PreviousFrame));
    let corner = large.chunks(32).take(4).flat_map(|row| row[..16].to_vec()).collect();
    assert_eq!(cause(corner), Some(Cause::WrongMipLevel(0)));
    assert_eq!(cause(large[..64].to_vec()), Some(Cause::WrongMipLevel(0)));
    assert_eq!(cause([small, &[0; 48]].concat()), Some(Cause::WrongMipLevel(2)));
    assert_eq!(cause([&old[..60], &[1; 4]].concat()), None);
}

#[test]
fn no_cause_is_invented() {
    assert_eq!(cause_of(|_| noise(320).split_off(160)), None);
    assert_eq!(cause_of(|e| [&e[..80], &[0; 80]].concat()), None);
    assert_eq!(cause_of(|e| [&e[..20], &[0; 140]].concat()), None);
    assert_eq!(cause_of(|e| e.chunks(4).flat_map(|t| [t[0], t[0], t[2], t[3]]).collect()), None);
}

#[test]
fn the_data_that_strict_mode_puts_on_another_face_is_named() {
    let face = gl::TEXTURE_CUBE_MAP_NEGATIVE_Z;
    let expected = Generator::new(1).data::<f32>(36);
    let mut actual = Generator::new(gl::TEXTURE_CUBE_MAP).data(36);
    let cause =
        |actual: &[f32]| run(Format::RGBA32F.layout, [3, 3, 1], &expected, actual).unwrap().cause;
    assert_eq!(cause(&actual), None);
    Generator::new(face).fill(&mut actual[..12]);
    assert_eq!(cause(&actual), Some(Cause::WrongCubeFace(face)));
    actual[35] += 0.5;
    assert_eq!(cause(&actual), None);
}

#[test]
fn pictures_share_a_scale_and_mark_what_differs() {
    let image = |data| Image::new(Format::R32F.layout, [1, 1, 3], data).unwrap();
    let (expected, actual) = (image(&[0.0_f32, 1.0, 5.0]), image(&[0.0, 1e9, f32::NAN]));
    let folder = std::env::temp_dir().join(format!("clgl-pictures-{}", std::process::id()));
    let found = Comparison::new(expected, actual).pictures("x", Some(&folder)).run().unwrap();
    let decode = |path| {
        let file = std::io::Cursor::new(std::fs::read(path).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut colours = vec![[0_u8; 4]; reader.output_buffer_size().unwrap() / 4];
        (reader.next_frame(colours.as_flattened_mut()).unwrap().width as usize, colours)
    };
    let (widths, mut pictures): (Vec<_>, Vec<_>) =
        found.unwrap().pictures.into_iter().map(decode).unzip();
    std::fs::remove_dir_all(folder).unwrap();
    assert_eq!(widths[1..], [1; 3]);
    // On the sheet each texel is 106 pixels square, and a row passes through all three images.
    let sheet = pictures.remove(0);
    let runs = sheet.chunks(widths[0]).nth(32 + 106).unwrap().chunk_by(|a, b| a == b);
    let panels: Vec<_> = runs.filter(|run| run.len() == 106).map(|run| run[0]).collect();
    assert_eq!(panels, [pictures[0][1], pictures[2][1]], "the second is as white as the paper");
    let grey = |level| [level, level, level, 255];
    assert_eq!(pictures[0], [0, 51, 255].map(grey));
    assert_eq!(pictures[1], [grey(0), grey(255), [255, 0, 255, 255]]);
    assert_eq!(pictures[2], [grey(32), [255, 204, 0, 255], [255, 255, 0, 255]]);
}

#[test]
fn padding_is_not_compared() {
    let layout = Format::R8.layout;
    let padded =
        Image::with_pitches(layout, [1, 2, 2], [2, 5], &[1_u8, 9, 2, 9, 9, 3, 9, 4]).unwrap();
    check(Image::new(layout, [1, 2, 2], &[1_u8, 2, 3, 4]).unwrap(), padded, Tolerance::EXACT)
        .unwrap();
}

#[test]
fn a_failed_check_says_where_and_what_at_the_callers_line() {
    let image = |data| Image::new(Format::RG32F.layout, [1, 2, 1], data).unwrap();
    let (expected, actual) =
        (image(&[0.5_f32, 1.0, 0.1, 2.0]), image(&[0.5, 1.0, 0.10000001, f32::NAN]));
    let (error, line) = (check(expected, actual, Tolerance::EXACT).unwrap_err(), line!());
    assert_eq!((error.kind(), error.location().line()), (ErrorKind::Mismatch, line));
    let text = "1 of 2 texels differ in 1 x 2 of GL_RG : GL_FLOAT
  within (0, 1) to (0, 1)
  at (0, 1): expected [0.1, 2.0], got [0.10000001, NaN]
  largest difference: R 1 ULP, G NaN or infinite";
    assert!(error.message().starts_with(text), "{error}");
}

#[test]
fn images_that_make_no_sense_are_refused() {
    let (layout, data) = (Format::RGBA8.layout, [0_u8; 16]);
    let image = |layout, size| Image::new(layout, size, &data);
    let versus =
        |a: Result<Image<'_>>, b: Result<Image<'_>>| compare(a?, b?, Tolerance::EXACT).map(drop);
    let odd = || image(Layout::new(gl::RG, gl::UNSIGNED_SHORT_5_6_5), [8, 1, 1]);
    for (result, cause) in [
        (image(layout, [3, 2, 1]).map(drop), "takes 24 bytes, not 16"),
        (image(layout, [1, 2, 1]).map(drop), "takes 8 bytes, not 16"),
        (image(layout, [4, 1, 0]).map(drop), "is empty"),
        (Image::with_pitches(layout, [2, 2, 1], [7, 0], &data).map(drop), "row pitch of 7"),
        (Image::with_pitches(layout, [2, 2, 1], [usize::MAX, 0], &data).map(drop), "can address"),
        (versus(image(layout, [2, 2, 1]), image(layout, [4, 1, 1])), "cannot compare 2 x 2"),
        (versus(odd(), odd()), "no valid pixel format"),
    ] {
        let error = result.unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn a_square_of_one_byte_packed_texels_is_compared() {
    let layout = Layout::new(gl::RGB, gl::UNSIGNED_BYTE_3_3_2);
    let found = run(layout, [3, 3, 1], &[1_u8; 9], &[1, 1, 1, 1, 2, 1, 1, 1, 1]).unwrap();
    assert_eq!((found.count, found.cause), (1, None));
}

#[test]
fn a_long_buffer_gets_no_sheet() {
    for (length, has_sheet) in [(64, true), (16_385, false)] {
        let (zeros, ones) = (vec![0_u8; length], vec![1_u8; length]);
        let image = |data| Image::new(Format::R8.layout, [length, 1, 1], data).unwrap();
        let comparison = Comparison::new(image(&zeros), image(&ones));
        assert_eq!(comparison.sheet(&comparison.run().unwrap().unwrap()).is_some(), has_sheet);
    }
}
