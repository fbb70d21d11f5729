//! The twin of `slice.wgsl`.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16};
use glam::{Vec3, Vec4, Vec4Swizzles};

use super::cull::{cut_clusters, intersects_hyperplane};
use super::pose::Pose;
use super::transform::sides;
use crate::accel::clusters::{Cluster, Group};
use crate::math::cross;
use crate::mesh::Color;
use crate::plan::{SectionVertex, ViewUniforms};

/// In clusters.
const PREFETCH_AHEAD: usize = 3;

/// Appends the section of a group's primitives, which have this many corners.
pub(super) fn slice_group(
    level: Level,
    view: &ViewUniforms,
    pose: &Pose,
    group: &Group,
    corners: usize,
    out: &mut Vec<SectionVertex>,
) {
    if !intersects_hyperplane(view, pose, group.bounds()) {
        return;
    }
    match corners {
        2 => dispatch!(level, simd => slice_clusters::<_, 2>(simd, view, pose, group, out)),
        3 => dispatch!(level, simd => slice_clusters::<_, 3>(simd, view, pose, group, out)),
        _ => dispatch!(level, simd => slice_clusters::<_, 4>(simd, view, pose, group, out)),
    }
}

#[inline(always)]
fn slice_clusters<S: Simd, const CORNERS: usize>(
    simd: S,
    view: &ViewUniforms,
    pose: &Pose,
    group: &Group,
    out: &mut Vec<SectionVertex>,
) {
    let live = cut_clusters(simd, pose, group);
    // The pass is bound by memory, and live clusters lie too far apart for the processor to foresee.
    let mut ahead = live.clone().map(Cluster::sliced_rows);
    ahead.by_ref().take(PREFETCH_AHEAD).for_each(|rows| prefetch(simd, rows));
    for cluster in live {
        prefetch(simd, ahead.next().unwrap_or_default());
        let above = corner_sides::<S, CORNERS>(simd, sides(simd, pose, cluster), cluster);
        let mut cut = above.iter().fold(0, |cut, &corner| cut | (corner ^ above[0]));
        while cut != 0 {
            let primitive = cut.trailing_zeros() as usize;
            let case = (0..CORNERS).fold(0, |case, corner| case | (above[corner] >> primitive & 1) << corner);
            cut_primitive::<CORNERS>(view, pose, cluster, primitive, case as u32, out);
            cut &= cut - 1;
        }
    }
}

#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn prefetch<S: Simd>(simd: S, rows: &[Vec4]) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn prefetch_lines(sse2: Sse2, rows: &[Vec4]) {
                rows.iter()
                    .step_by(4)
                    .for_each(|line| _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(line).cast()));
            }
        );
        prefetch_lines(sse2, rows);
    }
}

/// For each corner, a bit for each primitive whose corner is above the hyperplane.
#[inline(always)]
fn corner_sides<S: Simd, const CORNERS: usize>(simd: S, sides: u128, cluster: Cluster) -> [u64; CORNERS] {
    let words: [u32; 4] = bytemuck::cast(sides);
    let packed: &[u32] = bytemuck::cast_slice(cluster.corners());
    let mut above = [0; CORNERS];
    for (run, sixteen) in packed.as_chunks::<16>().0.iter().enumerate() {
        for (corner, above) in above.iter_mut().enumerate() {
            let vertex = u32x16::from_slice(simd, sixteen) >> (8 * corner as u32);
            let even = (vertex & 32).simd_eq(0);
            let low = even.select(u32x16::splat(simd, words[0]), u32x16::splat(simd, words[1]));
            let high = even.select(u32x16::splat(simd, words[2]), u32x16::splat(simd, words[3]));
            let word = (vertex & 64).simd_eq(0).select(low, high);
            *above |= ((word >> (vertex & 31)) & 1).simd_eq(1).to_bitmask() << (16 * run);
        }
    }
    above
}

/// A point in view space whose w is its height above the hyperplane, and its value.
type Corner = (Vec4, f32);

/// Each end has a weight of its own, so every primitive on an edge finds the same point, and a far end costs
/// no digits. The shader picks the nearer end instead, because its division may be inexact at a tie.
#[inline(always)]
fn crossing(a: Corner, b: Corner, a_is_below: bool) -> (Vec3, f32) {
    let (gap_a, gap_b) = (a.0.wwww().abs(), b.0.wwww().abs());
    let span = gap_a + gap_b;
    if span.x == 0.0 {
        let below = if a_is_below { a } else { b };
        return (below.0.xyz(), below.1);
    }
    let (of_a, of_b) = (gap_b / span, gap_a / span);
    ((a.0 * of_a + b.0 * of_b).xyz(), a.1 + (b.1 - a.1) * of_b.x)
}

/// The corners in an order that starts with those on the lonelier side (above, if neither is), and
/// whose parity makes the section of a tetrahedron face outward.
#[inline(always)]
fn corner_order<const CORNERS: usize>(above: u32, inverted: bool, mirrored: bool) -> [u32; 4] {
    let every = (1 << CORNERS) - 1;
    let minority = if inverted { every ^ above } else { above };
    let i = minority.trailing_zeros();
    let j = if minority.count_ones() == 2 { minority ^ (1 << i) } else { every ^ minority }.trailing_zeros();
    let rest: u32 = 15 ^ (1 << i) ^ (1 << j);
    let (k, l) = (rest.trailing_zeros(), (rest | 1).ilog2());
    let odd = (i + j + u32::from(j > i)) % 2 == 1;
    if CORNERS == 4 && odd ^ inverted ^ mirrored { [i, j, l, k] } else { [i, j, k, l] }
}

#[inline(always)]
fn cut_primitive<const CORNERS: usize>(
    view: &ViewUniforms,
    pose: &Pose,
    cluster: Cluster,
    primitive: usize,
    above: u32,
    out: &mut Vec<SectionVertex>,
) {
    let inverted = CORNERS > 2 && 2 * above.count_ones() > CORNERS as u32;
    let order = corner_order::<CORNERS>(above, inverted, pose.mirrored);
    let (vertices, values) = (u32::from_le_bytes(cluster.corners()[primitive]), cluster.values());
    let offset = pose.offset - Vec4::W * view.at;
    let load = |corner: usize| -> Corner {
        let vertex = (vertices >> (8 * order[corner])) as u8;
        let point = pose.matrix * cluster.positions()[usize::from(vertex)] + offset;
        (
            point.with_w(if point.w.abs() <= pose.band { 0.0 } else { point.w }),
            pose.value_of(view, values, vertex),
        )
    };
    let (instance, source) = (pose.instance, cluster.sources()[primitive]);
    let vertex =
        |(position, value), normal, color| SectionVertex { position, value, normal, color, instance, source };

    let (a, b) = (load(0), load(1));
    if CORNERS == 2 {
        return out.push(vertex(crossing(a, b, false), [0; 4], pose.tint));
    }
    let c = load(2);
    if CORNERS == 3 {
        return out.extend_from_slice(&[
            vertex(crossing(a, b, inverted), [0; 4], pose.tint),
            vertex(crossing(a, c, inverted), [0; 4], pose.tint),
        ]);
    }
    let d = load(3);

    // The tetrahedron's normal stays sound however thin its section is.
    let a_is_far = a.0.abs().cmpgt(256.0 * (b.0.abs() + c.0.abs() + d.0.abs())).any();
    let base = if a_is_far { d.0 } else { a.0 };
    let turned = cross((b.0 - base).as_dvec4(), (c.0 - base).as_dvec4(), (d.0 - a.0).as_dvec4());
    let outward =
        (turned * (if inverted { -1.0 } else { 1.0 } / turned.abs().max_element().max(1e-300))).as_vec4();
    // The factor keeps the squares in range where the normal lies nearly along w.
    let normal =
        ((outward.with_w(0.0) * 1e18).normalize_or_zero() * 127.0).round().to_array().map(|part| part as i8);
    let color = match (pose.tint, values, cluster.color(primitive)) {
        (Color([.., 1..=255]), ..) => pose.tint,
        (_, Some(_), _) => Color::default(),
        (.., own @ Color([.., 1..=255])) => own,
        _ => color_of_normal(pose.matrix.transpose_mul_vec4(outward) * pose.semi_axes),
    };
    let (ac, ad) =
        (vertex(crossing(a, c, inverted), normal, color), vertex(crossing(a, d, inverted), normal, color));
    if above.count_ones() == 2 {
        let (bd, bc) =
            (vertex(crossing(b, d, false), normal, color), vertex(crossing(b, c, false), normal, color));
        out.extend_from_slice(&[ac, ad, bd, ac, bd, bc]);
    } else {
        out.extend_from_slice(&[vertex(crossing(a, b, inverted), normal, color), ac, ad]);
    }
}

/// The colour of a tetrahedron that has none. Those that lie in one hyperplane share it, whichever way
/// they face.
#[inline(always)]
fn color_of_normal(bulk_normal: Vec4) -> Color {
    let n = (bulk_normal / bulk_normal.abs().max_element()).normalize_or_zero();
    let tint = (0.26 * n + Vec4::new(0.2, -0.04, -0.2, 0.0) * n.w) * n.dot(Vec4::new(0.9, -0.7, 0.7, 0.9));
    Color::from_vec4((Vec4::new(0.62, 0.74, 0.76, 0.0) + tint).with_w(1.0))
}
