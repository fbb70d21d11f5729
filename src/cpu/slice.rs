//! The twin of `slice.wgsl`.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16};
use glam::{Vec3, Vec4, Vec4Swizzles};

use super::cull::{cut_clusters, intersects_hyperplane};
use super::normals::Normals;
use super::pose::Pose;
use super::smooth::{Polygon, SmoothSection};
use super::transform::sides;
use crate::accel::clusters::{Cluster, Group};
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
    if group.is_bounded && !intersects_hyperplane(view, pose, group.bounds()) {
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
    let mut ahead = live.clone();
    ahead.by_ref().take(PREFETCH_AHEAD).for_each(|cluster| cluster.prefetch(true));
    let (mut normals, mut smooth) = (Normals::new(out.len()), None);
    for cluster in live {
        ahead.next().into_iter().for_each(|cluster| cluster.prefetch(true));
        let above = corner_sides::<S, CORNERS>(simd, sides(simd, pose, cluster), cluster);
        let mut cut = above.iter().fold(0, |cut, &corner| cut | (corner ^ above[0]));
        if CORNERS == 2 && view.crossing != 0.0 {
            cut &= above[usize::from(view.crossing > 0.0)];
        }
        let cases = std::iter::from_fn(
            #[inline(always)]
            move || {
                let primitive = (cut != 0).then(|| cut.trailing_zeros() as usize)?;
                cut &= cut - 1;
                Some((
                    primitive,
                    (0..CORNERS).fold(0, |case, corner| case | (above[corner] >> primitive & 1) << corner),
                ))
            },
        );
        if CORNERS == 4
            && let Some(own) = cluster.normals()
        {
            let polygons = &POLYGONS[usize::from(pose.mirrored)];
            let tetrahedra = cases.map(|(tetrahedron, case)| (tetrahedron, polygons[case as usize]));
            smooth.get_or_insert_with(SmoothSection::new).cut(
                simd,
                (view, pose),
                (cluster, own),
                tetrahedra,
                out,
            );
            continue;
        }
        for (primitive, case) in cases {
            cut_primitive::<CORNERS>(view, pose, cluster, primitive, case as u32, out, &mut normals);
            if CORNERS == 4 && normals.is_full() {
                normals.finish(simd, pose, out);
            }
        }
    }
    if CORNERS == 4 {
        normals.finish(simd, pose, out);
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
fn crossing(a: Corner, b: Corner, a_is_below: bool, discrete: bool) -> (Vec3, f32) {
    let (gap_a, gap_b) = (a.0.wwww().abs(), b.0.wwww().abs());
    let span = gap_a + gap_b;
    if span.x == 0.0 {
        let below = if a_is_below { a } else { b };
        return (below.0.xyz(), below.1);
    }
    let (of_a, of_b) = (gap_b / span, gap_a / span);
    let value = match discrete {
        true if gap_a.x < gap_b.x || (gap_a.x == gap_b.x && a_is_below) => a.1,
        true => b.1,
        false => a.1 + (b.1 - a.1) * of_b.x,
    };
    ((a.0 * of_a + b.0 * of_b).xyz(), value)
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

/// For a pose that does not mirror and one that does, and for each set of corners that are above.
static POLYGONS: LazyLock<[[Polygon; 16]; 2]> = LazyLock::new(|| {
    let polygon = |above: u32, mirrored| {
        let [a, b, c, d] =
            corner_order::<4>(above, above.count_ones() > 2, mirrored).map(|corner| corner as u8);
        match above.count_ones() {
            1 => [[a, b], [a, c], [a, d], [a, d]],
            2 => [[a, c], [a, d], [b, d], [b, c]],
            _ => [[b, a], [c, a], [d, a], [d, a]],
        }
    };
    [false, true].map(|mirrored| std::array::from_fn(|above| polygon(above.clamp(1, 14) as u32, mirrored)))
});

#[inline(always)]
fn cut_primitive<const CORNERS: usize>(
    view: &ViewUniforms,
    pose: &Pose,
    cluster: Cluster,
    primitive: usize,
    above: u32,
    out: &mut Vec<SectionVertex>,
    normals: &mut Normals,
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
        |(position, value), color| SectionVertex { position, value, normal: [0; 4], color, instance, source };

    let (a, b, discrete) = (load(0), load(1), view.colors.discrete != 0);
    if CORNERS == 2 {
        return out.push(vertex(crossing(a, b, false, discrete), pose.tint));
    }
    let c = load(2);
    if CORNERS == 3 {
        return out.extend_from_slice(&[
            vertex(crossing(a, b, inverted, discrete), pose.tint),
            vertex(crossing(a, c, inverted, discrete), pose.tint),
        ]);
    }
    let d = load(3);

    let color = match (pose.tint, values) {
        (Color([.., 1..=255]), _) => pose.tint,
        (_, Some(_)) => Color::default(),
        _ => cluster.color(primitive),
    };
    let (ac, ad) = (
        vertex(crossing(a, c, inverted, discrete), color),
        vertex(crossing(a, d, inverted, discrete), color),
    );
    if above.count_ones() == 2 {
        let (bd, bc) =
            (vertex(crossing(b, d, false, discrete), color), vertex(crossing(b, c, false, discrete), color));
        out.extend_from_slice(&[ac, ad, bd, ac, bd, bc]);
    } else {
        out.extend_from_slice(&[vertex(crossing(a, b, inverted, discrete), color), ac, ad]);
    }

    // The tetrahedron's normal stays sound however thin its section is.
    let a_is_far = a.0.abs().cmpgt(256.0 * (b.0.abs() + c.0.abs() + d.0.abs())).any();
    let base = if a_is_far { d.0 } else { a.0 };
    let sides = [b.0 - base, c.0 - base, (d.0 - a.0) * (1.0 - 2.0 * f32::from(inverted))];
    normals.push(sides, color.0[3] == 0 && values.is_none(), out);
}
