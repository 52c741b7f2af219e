use half::f16;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand_mt::Mt;

use super::convert::{unit_float, unit_half};
use super::twister::{State, WORDS, temper};
use super::{Generator, Order, Rounding, Source, Stream};
use crate::format::Element;
use crate::sys::memory::Block;
use crate::sys::simd::Path;

fn float(number: u32) -> f32 {
    (f64::from(number) / 4_294_967_295.0) as f32
}

/// What the originals give, one number at a time.
fn slowly(
    oracle: &mut Mt,
    order: Order,
    element: Element,
    rounding: Rounding,
    count: usize,
) -> Vec<u8> {
    let bytes = element.bytes();
    let mut number = if order == Order::Packed { oracle.next_u32() } else { 0 };
    if order != Order::Plain && element == Element::F32 {
        (0..count).for_each(|_| _ = oracle.next_u32());
    }
    let shares_numbers = order == Order::Packed && bytes < 4;
    let mut out = Vec::new();
    for at in (0..count).map(|index| index * bytes) {
        if !shares_numbers || (at > 0 && at % 4 == 0) {
            number = oracle.next_u32();
        }
        let part = number >> (at % 4 * 8);
        let value = match element {
            Element::I8 if shares_numbers => part.wrapping_sub(127),
            Element::I16 if shares_numbers => part.wrapping_sub(32767),
            _ if shares_numbers => part,
            Element::F32 => float(number).to_bits(),
            Element::F16 => rounding.half(float(number)).into(),
            _ => number,
        };
        out.extend(&value.to_le_bytes()[..bytes]);
    }
    out
}

fn advanced(seed: u32, position: usize) -> (Generator, Mt) {
    let (mut generator, mut oracle) = (Generator::new(seed), Mt::new(seed));
    (0..position).for_each(|_| assert_eq!(generator.next_u32(), oracle.next_u32()));
    (generator, oracle)
}

/// Checks the data, the cache and the later numbers of every vector path.
fn check(
    (start, mut oracle): (Generator, Mt),
    order: Order,
    element: Element,
    rounding: Rounding,
    count: usize,
) {
    let expected = slowly(&mut oracle, order, element, rounding, count);
    let next = oracle.next_u32();
    for (name, path) in Path::available() {
        let mut generator = start.clone();
        let mut cache = generator.words.map(temper);
        let mut out = Block::zeroed(expected.len()).unwrap();
        let state = State {
            words: &mut generator.words,
            next: &mut generator.next,
            cache: Some(&mut cache),
        };
        Stream { source: Source::State(state, path), rounding }.fill(order, element, &mut out);
        let case = format!("{name}: {count} of {element:?}, {order:?}, from {}", start.next);
        assert!(*out == expected, "data of {case}");
        assert!(cache == generator.words.map(temper), "cache of {case}");
        assert_eq!(generator.next_u32(), next, "later number of {case}");
    }
}

#[test]
fn every_path_matches_the_oracle_from_every_position() {
    for position in 0..=WORDS {
        let (start, left) = (advanced(7, position), WORDS - position);
        for count in [0, 1, left.saturating_sub(1), left, left + 1, left + WORDS, left + WORDS + 1]
        {
            check(start.clone(), Order::Plain, Element::U32, Rounding::NearestEven, count);
        }
    }
}

#[test]
fn every_path_matches_the_oracle_for_every_length_up_to_past_two_blocks() {
    let start = advanced(11, 5);
    for count in 0..=2 * WORDS + 40 {
        let element = Element::ALL[count % 8];
        check(start.clone(), Order::Plain, element, Rounding::NearestEven, count);
        check(start.clone(), Order::Packed, element, Rounding::NearestEven, count);
    }
}

fn orders() -> impl Strategy<Value = Order> {
    prop::sample::select(&[Order::Plain, Order::FloatsTwice, Order::Packed][..])
}

fn elements() -> impl Strategy<Value = Element> {
    prop::sample::select(&Element::ALL[..])
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_data_matches_the_oracle(
        seed: u32, position in 0..=WORDS, order in orders(), element in elements(), nearest: bool, count in 0..9 * WORDS,
    ) {
        let rounding = if nearest { Rounding::NearestEven } else { Rounding::TowardZero };
        check(advanced(seed, position), order, element, rounding, count);
    }

    #[test]
    fn skipping_takes_the_numbers_of_filling(seed: u32, order in orders(), element in elements(), count in 0..5 * WORDS) {
        use super::Numbers;
        let (mut generator, mut oracle) = advanced(seed, 3);
        generator.stream(count).skip(order, element, count);
        // Unwanted floats are generated once, as integers are.
        let generated = if element == Element::F32 { Element::U32 } else { element };
        slowly(&mut oracle, order, generated, Rounding::NearestEven, count);
        prop_assert_eq!(generator.next_u32(), oracle.next_u32());
    }
}

#[test]
fn conversions_are_exact_at_the_ends_and_around_ties() {
    let ties = (8..32)
        .flat_map(|bit| (0..64u32).map(move |step| (1u32 << bit) + (step << (bit.max(14) - 14))));
    let near_ties =
        ties.flat_map(|tie| (0..260).map(move |offset| (tie - 130).wrapping_add(offset)));
    for number in (0..1 << 19).chain(u32::MAX - 70_000..=u32::MAX).chain(near_ties) {
        let exact = float(number);
        assert_eq!(unit_float(number), exact, "{number:#x}");
        assert_eq!(unit_half::<true>(number), f16::from_f32(exact).to_bits(), "{number:#x}");
        let below = unit_half::<false>(number);
        assert!(
            f16::from_bits(below).to_f32() <= exact && exact < f16::from_bits(below + 1).to_f32(),
            "{number:#x}"
        );
    }
}

#[test]
#[ignore = "takes seconds even with --release"]
fn every_number_gives_the_exact_float() {
    assert_eq!((0..=u32::MAX).filter(|&number| unit_float(number) != float(number)).count(), 0);
}

#[test]
fn a_hosts_rounding_is_recognised_or_else_called() {
    extern "C" fn nearest(value: f32) -> u16 {
        f16::from_f32(value).to_bits()
    }
    extern "C" fn toward_zero(value: f32) -> u16 {
        Rounding::TowardZero.half(value)
    }
    extern "C" fn upward(value: f32) -> u16 {
        let below = toward_zero(value);
        below + u16::from(f16::from_bits(below).to_f32() < value)
    }
    assert!(matches!(Rounding::of(nearest), Rounding::NearestEven));
    assert!(matches!(Rounding::of(toward_zero), Rounding::TowardZero));
    assert!(matches!(Rounding::of(upward), Rounding::Other(_)));
    check(advanced(1, 0), Order::Plain, Element::F16, Rounding::of(upward), 1000);
}
