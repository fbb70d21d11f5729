//! The twin of `measure.wgsl`: the range of W, and the spread of density counts.

use glam::{Vec2, Vec4};
use rayon::prelude::*;

use super::cull::live_clusters;
use super::work::Work;
use crate::accel::clusters::Box4;
use crate::plan::ViewUniforms;

/// W depth is x * w + y. Only clusters that could pass the extremes so far are scanned.
pub(super) fn w_depth(view: &ViewUniforms, work: &Work) -> Vec2 {
    // The greatest w, and the greatest of its negative.
    let mut found = vec![Vec2::MIN; rayon::current_num_threads()];
    work.for_each(&mut found, |found, pose, group| {
        let known = *found;
        let w = |position: Vec4| Vec2::new(1.0, -1.0) * (pose.normal.dot(position) + pose.offset.w);
        let could_pass =
            |bounds: Box4, _| (w(bounds.center) + pose.normal.abs().dot(bounds.extent)).cmpgt(known).any();
        let positions = live_clusters(group, could_pass).flat_map(|cluster| cluster.positions());
        *found = positions.fold(known, |found, &position| found.max(w(position)));
    });
    let [high, negated_low] = found.into_iter().fold(Vec2::MIN, Vec2::max).to_array();
    if high + negated_low > view.flat_w {
        Vec2::new(1.0, negated_low) / (high + negated_low)
    } else {
        Vec2::new(0.0, 0.75)
    }
}

/// The place of a count on the density ramp is y * log2(1 + x * count).
pub(super) fn density(counts: &[u32]) -> Vec2 {
    let join = |a: [u64; 3], b: [u64; 3]| [a[0].max(b[0]), a[1] + b[1], a[2] + b[2]];
    let of_count =
        |&count: &u32| [count, (count != 0).into(), u32::BITS - count.leading_zeros()].map(u64::from);
    let [densest, covered, log_sum] = counts
        .par_chunks(1 << 14)
        .map(|run| run.iter().map(of_count).fold([0; 3], join))
        .reduce(|| [0; 3], join);
    let typical = (log_sum as f32 / covered.max(1) as f32).exp2();
    let greatest = (densest as f32).clamp(typical, 24.0 * typical);
    Vec2::new(typical.recip(), (1.0 + greatest / typical).log2().recip())
}
