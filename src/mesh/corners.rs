//! Sets of corners, such as the edges and triangles that neighbouring elements share.

use rayon::prelude::*;

/// Neighbours repeat each other's sides, so runs of this many are thinned while they are in the cache.
const RUN: usize = 1 << 14;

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

/// Each set of up to four corners once, [`sorted`] and in rising order.
pub(crate) fn distinct<const N: usize>(elements: impl ParallelIterator<Item = [u32; N]>) -> Vec<[u32; N]> {
    let key = |corners: &[u32; N]| corners.iter().fold(0, |key, &corner| key << 32 | u128::from(corner));
    let gather = |(mut thinned, mut run): (Vec<_>, Vec<_>), corners| {
        run.push(sorted(corners));
        if run.len() == RUN {
            run.sort_unstable_by_key(key);
            run.dedup();
            thinned.append(&mut run);
        }
        (thinned, run)
    };
    let parts = elements.fold(Default::default, gather).flat_map_iter(<[Vec<_>; 2]>::from);
    let mut all = parts.collect::<Vec<_>>().concat();
    all.par_sort_by_key(key);
    all.dedup();
    all
}
