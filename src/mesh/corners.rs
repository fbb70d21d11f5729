//! Sets of corners, such as the edges and triangles that neighbouring elements share.

use rayon::prelude::*;

/// Neighbours repeat each other's sides, so a table of two to this power of recent ones thins them out.
const RECENT_BITS: u32 = 13;

pub(crate) fn sorted<const N: usize>(mut corners: [u32; N]) -> [u32; N] {
    for end in (1..N).rev() {
        for k in 0..end {
            (corners[k], corners[k + 1]) = (corners[k].min(corners[k + 1]), corners[k].max(corners[k + 1]));
        }
    }
    corners
}

pub(crate) fn edges_of([a, b, c, d]: [u32; 4]) -> [[u32; 2]; 6] {
    [[a, b], [a, c], [a, d], [b, c], [b, d], [c, d]]
}

/// The triangle opposite each corner. Any two run along their shared edge in opposite directions.
pub(crate) fn triangles_of([a, b, c, d]: [u32; 4]) -> [[u32; 3]; 4] {
    [[b, c, d], [a, d, c], [a, b, d], [a, c, b]]
}

/// Whether a triangle goes round in the same direction as when it is [`sorted`].
pub(crate) fn turns_as_sorted([a, b, c]: [u32; 3]) -> bool {
    (a < b) ^ (a < c) ^ (b < c)
}

/// The tetrahedra in which a pentatope with corners on both sides is cut, as the edges that their corners lie on.
///
/// The cut is a tetrahedron or a triangular prism. With the corners of both sides in rising order, every monotone path
/// through the grid of edges between them is a tetrahedron, and neighbours agree on their diagonals.
pub(crate) fn staircase(mut corners: [u32; 5], is_above: impl Fn(u32) -> bool) -> [Option<[[u32; 2]; 4]>; 3] {
    let above = corners.iter().filter(|&&corner| is_above(corner)).count();
    corners.sort_unstable_by_key(|&corner| (is_above(corner) == (above > 2), corner));
    let (few, many) = corners.split_at(above.min(5 - above));
    // The path steps from the first of the few to the second after corner `turn`.
    [0, 1, 2].map(|turn| {
        let turn = if few.len() == 2 { turn } else { (turn == 0).then_some(3)? };
        Some([0, 1, 2, 3].map(|step| {
            let row = usize::from(step > turn);
            [few[row], many[step - row]]
        }))
    })
}

/// Each set of up to four corners that some elements have, once, [`sorted`] and in rising order.
pub(crate) fn distinct<const N: usize, Sets: IntoIterator<Item = [u32; N]>>(
    elements: impl ParallelIterator<Item = Sets>,
) -> Vec<[u32; N]> {
    let fresh = || (Vec::new(), vec![None; 1 << RECENT_BITS]);
    let gather = |(mut kept, mut recent): (Vec<_>, Vec<Option<[u32; N]>>), sets: Sets| {
        for corners in sets.into_iter().map(sorted) {
            let hash = corners.iter().fold(0u32, |hash, &corner| (hash ^ corner).wrapping_mul(0x9e37_79b1));
            if recent[(hash >> (32 - RECENT_BITS)) as usize].replace(corners) != Some(corners) {
                kept.push(corners);
            }
        }
        (kept, recent)
    };
    let mut all = elements.fold(fresh, gather).map(|(kept, _)| kept).collect::<Vec<_>>().concat();
    all.par_sort_unstable_by_key(packed);
    all.dedup();
    all
}

/// Compares as the corners do, without branching.
#[inline(always)]
pub(crate) fn packed<const N: usize>(corners: &[u32; N]) -> u128 {
    (0..N).fold(0, |packed, corner| packed << 32 | u128::from(corners[corner]))
}
