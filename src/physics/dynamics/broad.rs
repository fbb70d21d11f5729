//! The broad phase. Each part has a loose box, and looks for neighbours only when it has left that.

use rayon::prelude::*;

use super::pair::Pair;
use super::state::State;
use super::tree::Tree;

/// Leaves the pairs of parts whose boxes meet, in rising order.
pub(super) fn renew_pairs(pairs: &mut Vec<Pair>, states: &mut [State]) {
    if !states.iter().flat_map(|state| &state.boxes).any(|&(_, is_new)| is_new) {
        return;
    }
    let mut leaves = Vec::with_capacity(states.len());
    for (body, state) in (0..).zip(&mut *states) {
        let is_dynamic = state.is_dynamic();
        for (part, (bounds, is_new)) in (0..).zip(&mut state.boxes) {
            leaves.push((*bounds, ((body, part), is_dynamic, std::mem::take(is_new))));
        }
    }
    let tree = Tree::new(&mut leaves);
    let bounds = |(body, part): (u32, u32)| &states[body as usize].boxes[part as usize].0;
    pairs.retain(|pair| bounds(pair.ends[0]).meets(bounds(pair.ends[1])));

    leaves.retain(|&(_, (.., is_new))| is_new);
    let found = leaves.par_iter().with_min_len(32).flat_map_iter(|&(bounds, (own, is_dynamic, _))| {
        let others = tree.meeting(bounds).filter(move |&(other, other_is_dynamic, is_new)| {
            other.0 != own.0 && (is_dynamic || other_is_dynamic) && (!is_new || own < other)
        });
        let all = others.map(move |(other, ..)| [own.min(other), own.max(other)]);
        all.filter(|ends| pairs.binary_search_by_key(ends, |pair| pair.ends).is_err())
    });
    let mut fresh: Vec<_> = found.collect();
    fresh.sort_unstable();
    pairs.extend(fresh.into_iter().map(Pair::new));
    pairs.sort_by_key(|pair| pair.ends);
}
