//! The broad phase. Each part has a loose box, and looks for neighbours only when it has left that.

use rayon::prelude::*;

use super::pair::Pair;
use super::state::State;
use super::tree::Tree;
use crate::mesh::corners::packed;

/// Leaves the pairs of parts whose boxes meet, in rising order.
pub(super) fn renew_pairs(pairs: &mut Vec<Pair>, states: &mut [State]) {
    if !states.iter().flat_map(|state| &state.boxes).any(|&(_, is_new)| is_new) {
        return;
    }
    let (mut leaves, mut first_leaves) = (Vec::with_capacity(states.len()), Vec::with_capacity(states.len()));
    for (body, state) in (0..).zip(states) {
        let is_dynamic = state.is_dynamic();
        first_leaves.push(leaves.len());
        for (part, (bounds, is_new)) in (0..).zip(&mut state.boxes) {
            leaves.push((*bounds, ((body, part), is_dynamic, std::mem::take(is_new))));
        }
    }
    let are_new: Vec<_> = leaves.iter().map(|&(_, (.., is_new))| is_new).collect();
    let is_new = |&(body, part): &(u32, u32)| are_new[first_leaves[body as usize] + part as usize];
    let tree = Tree::new(&mut leaves);

    leaves.retain(|&(_, (.., is_new))| is_new);
    let found = leaves.par_iter().with_min_len(32).flat_map_iter(|&(bounds, (own, is_dynamic, _))| {
        let others = tree.meeting(bounds).filter(move |&(other, other_is_dynamic, is_new)| {
            other.0 != own.0 && (is_dynamic || other_is_dynamic) && (!is_new || own < other)
        });
        others.map(move |(other, ..)| [own.min(other), own.max(other)])
    });
    let mut found: Vec<_> = found.collect();
    found.par_sort_unstable_by_key(|ends| packed(&[ends[0].0, ends[0].1, ends[1].0, ends[1].1]));

    // A pair with a new box stays if it was found again.
    let mut found = found.into_iter().peekable();
    let room = Vec::with_capacity(pairs.len() + found.len());
    for pair in std::mem::replace(pairs, room) {
        pairs.extend(std::iter::from_fn(|| found.next_if(|ends| *ends < pair.ends)).map(Pair::new));
        if found.next_if_eq(&pair.ends).is_some() || !pair.ends.iter().any(is_new) {
            pairs.push(pair);
        }
    }
    pairs.extend(found.map(Pair::new));
}
