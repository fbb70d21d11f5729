//! The twin of `hues.wgsl`: the sums by which density keeps values.
//!
//! A sample's sums are three fields of one word, so a stroke adds to all of them with one multiplication. The top
//! bit of a field is its carry, which moves at once to the same field of a second word. Few samples ever need that.

use std::f32::consts::{FRAC_1_SQRT_2, LOG2_E};

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16, i32x8};

use super::pose::Pose;
use crate::accel::MOST_STORED;
use crate::accel::clusters::CLUSTER_VERTICES;
use crate::mesh::Color;
use crate::plan::{CLASS_COLORS, ColorMapping, NO_DATA, PAIRS, Ramp};

/// The bits of an addition's weight. Its hue lies above them.
pub(super) const WEIGHT_BITS: u32 = 5;
/// Where the fields start. A quantity's place takes the first two as one, and no data the third.
const FIELDS: [u32; 3] = [0, 21, 42];
const CARRY: u32 = 20;
/// No sum has carried while its sample's count is below this.
const LEAST_TO_CARRY: u32 = (1 << CARRY) / 256;
/// A place is kept in 24 bits, as (place + `PLACE_REACH`) * `PLACE_STEPS`. The next bit stands for no data.
const PLACE_REACH: f32 = 1024.0;
const PLACE_STEPS: f32 = 8192.0;
const PLACE_BITS: u32 = 24;

/// One task's, laid out as its counts are. Only where those are not zero is anything written, read or cleared.
#[derive(Default)]
pub(super) struct HueSums {
    low: Vec<u64>,
    carries: Vec<u64>,
}

impl HueSums {
    /// `counts` are still those of the last frame.
    pub fn clear(&mut self, counts: &[u32], samples: usize) {
        if samples != self.low.len() {
            *self = Self { low: vec![0; samples], carries: vec![0; samples] };
            return;
        }
        let lines = self.low.as_chunks_mut::<16>().0.iter_mut().zip(self.carries.as_chunks_mut::<16>().0);
        for ((low, carries), counts) in lines.zip(counts.as_chunks::<16>().0) {
            match counts.iter().fold(0, |any, count| any | count) {
                0 => {}
                1..LEAST_TO_CARRY => *low = [0; 16],
                _ => (*low, *carries) = ([0; 16], [0; 16]),
            }
        }
    }

    pub fn len(&self) -> usize {
        self.low.len()
    }
}

/// Adds to one task's sums.
pub(super) struct HueAdder<'a> {
    sums: &'a mut HueSums,
    /// What each slot adds, if there are classes.
    classes: Option<[u64; 256]>,
}

impl<'a> HueAdder<'a> {
    pub fn new(sums: &'a mut HueSums, colors: &ColorMapping) -> Self {
        let in_fields = |slot: usize| {
            let Color(channels) = Ramp(colors.ramp).colors()[slot];
            FIELDS.iter().zip(channels).map(|(field, channel)| u64::from(channel) << field).sum()
        };
        Self { sums, classes: (colors.class_slots != 0).then(|| std::array::from_fn(in_fields)) }
    }

    /// Each addition is a weight, and above [`WEIGHT_BITS`] what [`hues_of`] gave.
    #[inline(always)]
    pub fn add(&mut self, counts: &mut [u32], samples: &[i32], additions: &[i32]) {
        let carry_bits = FIELDS.map(|field| 1 << (field + CARRY));
        match &self.classes {
            Some(classes) => {
                let terms = |slot: u32| classes[usize::from(slot as u8)];
                add_terms(self.sums, counts, [samples, additions], carry_bits.iter().sum(), terms);
            }
            None => {
                let terms = |hue: u32| if hue >> PLACE_BITS == 0 { hue.into() } else { 1 << FIELDS[2] };
                add_terms(self.sums, counts, [samples, additions], carry_bits[1] + carry_bits[2], terms);
            }
        }
    }
}

#[inline(always)]
fn add_terms(
    sums: &mut HueSums,
    counts: &mut [u32],
    [samples, additions]: [&[i32]; 2],
    carry_bits: u64,
    terms: impl Fn(u32) -> u64,
) {
    let (low, carries) = (&mut sums.low[..counts.len()], &mut sums.carries[..counts.len()]);
    for (&sample, &addition) in samples.iter().zip(additions) {
        let (sample, weight) = (sample as u32 as usize, addition as u32 % (1 << WEIGHT_BITS));
        counts[sample] = counts[sample].saturating_add(weight);
        // The carries keep this in range.
        let sum = low[sample].wrapping_add(terms(addition as u32 >> WEIGHT_BITS).wrapping_mul(weight.into()));
        low[sample] = sum;
        if sum & carry_bits != 0 {
            std::hint::cold_path();
            carries[sample] = carries[sample].wrapping_add((sum & carry_bits) >> CARRY);
            low[sample] = sum & !carry_bits;
        }
    }
}

/// The mix of the classes at a sample, or the colour of the mean of the values that there are.
#[inline(always)]
pub(super) fn hue_at(
    colors: &ColorMapping,
    ramp: &[Color],
    tasks: &[HueSums],
    sample: usize,
    count: u32,
) -> Color {
    let fields = |word: u64| FIELDS.map(|field| word >> field & ((2 << CARRY) - 1));
    let mut sums = [0u64; 3];
    for task in tasks {
        let (low, high) = (task.low[sample], if count < LEAST_TO_CARRY { 0 } else { task.carries[sample] });
        sums = std::array::from_fn(|k| sums[k] + fields(low)[k] + (fields(high)[k] << CARRY));
    }
    if colors.class_slots != 0 {
        let per_count = (count as f32).recip();
        let [red, green, blue] = sums.map(|sum| (sum as i64 as f32 * per_count + 0.5) as u8);
        return Color::rgb(red, green, blue);
    }
    let (sum, known) = ((sums[0] + (sums[1] << FIELDS[1])) as i64, i64::from(count) - sums[2] as i64);
    let place = sum as f32 / known as f32 / PLACE_STEPS - PLACE_REACH;
    ramp[if known > 0 { usize::from((place * 255.0 + 0.5) as u8) } else { ramp.len() - 1 }]
}

/// The slot of each value's class, or else its place on the ramp. What has no value counts as no data.
#[inline(always)]
pub(super) fn hues_of<S: Simd>(colors: &ColorMapping, values: f32x8<S>) -> i32x8<S> {
    if colors.class_slots != 0 {
        let (code, slots) = (values.max(0.0) * PAIRS, colors.class_slots as f32);
        let pair = code.floor();
        let first = ((pair + 0.5) * slots.recip()).floor();
        return (code - pair).simd_lt(0.5).select(first, pair - first * slots).to_int();
    }
    let (scaled, [y, z]) = (values * colors.place.x, [colors.place.y, colors.place.z]);
    let place = if colors.is_log() { log2(scaled.max(1e-37)) * z } else { scaled };
    let no_data = f32x8::splat(values.simd, (1 << PLACE_BITS) as f32);
    let steps = (place * PLACE_STEPS + (y + PLACE_REACH) * PLACE_STEPS).max(0.0).min(no_data - 1.0);
    (values - 0.5).abs().simd_lt(1.0).select(steps, no_data).to_int()
}

/// Of normal numbers, to within 0.0001, and less near 1: the exponent, and two terms of the series of atanh for the rest.
#[inline(always)]
fn log2<S: Simd>(numbers: f32x8<S>) -> f32x8<S> {
    let bits: i32x8<S> = numbers.bitcast();
    let exponent = (bits - FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let rest: f32x8<S> = (bits - (exponent << 23)).bitcast();
    let ratio = (rest - 1.0) / (rest + 1.0);
    let series = ratio * (ratio * ratio * (2.0 / 3.0 * LOG2_E) + 2.0 * LOG2_E);
    series + exponent.to_float::<f32x8<S>>()
}

/// [`Pose::value_of`] for each vertex of a cluster.
#[inline(always)]
pub(super) fn vertex_values<S: Simd>(
    simd: S,
    colors: &ColorMapping,
    pose: &Pose,
    stored: &[f32],
    values: &mut [f32; CLUSTER_VERTICES],
) {
    for (stored, values) in stored.as_chunks::<8>().0.iter().zip(values.as_chunks_mut::<8>().0) {
        let excess = f32x8::load_array_ref(simd, stored) + pose.value_offset;
        let is_known =
            excess.simd_le(MOST_STORED) & excess.simd_gt(if colors.is_log() { 0.0 } else { f32::MIN });
        let encoded = if colors.class_slots != 0 {
            let (class, count) = ((excess + 0.5).floor(), CLASS_COLORS as f32);
            let slot = class - ((class + 0.5) * count.recip()).floor() * count + 1.0;
            (is_known.select(slot, f32x8::splat(simd, 0.0)) * (colors.class_slots + 1) as f32 + 0.5)
                * PAIRS.recip()
        } else {
            is_known.select((excess * colors.value_scale).max(0.0).min(1.0), f32x8::splat(simd, NO_DATA))
        };
        *values = encoded.to_array();
    }
}

/// [`ColorMapping::stroke_values`] for sixteen strokes.
#[inline(always)]
pub(super) fn stroke_values<S: Simd>(colors: &ColorMapping, [a, b]: [f32x16<S>; 2]) -> [f32x16<S>; 2] {
    if colors.class_slots != 0 {
        let slots = colors.class_slots as f32;
        let middle = (a * slots + b) * (slots + 1.0).recip();
        return [middle - 0.25 / PAIRS, middle + 0.25 / PAIRS];
    }
    let (greater, is_known) = (a.max(b), a.max(b).simd_le(1.0));
    [is_known.select(a, greater), is_known.select(b, greater)]
}
