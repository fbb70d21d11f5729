//! Sleep. Dynamic bodies that touch form an island, which sleeps and wakes as one.

use super::pair::Pair;
use super::state::State;
use crate::mesh::Parts;

/// Only an island that touches something immovable sleeps, so a body adrift keeps even the least velocity.
pub(super) fn settle(states: &mut [State], touching: &[&mut Pair]) {
    let is_dynamic: Vec<_> = states.iter().map(State::is_dynamic).collect();
    let mut islands = Parts::of(states.len(), []);
    for [a, b] in touching.iter().map(|pair| pair.bodies()).filter(|&[a, b]| is_dynamic[a] && is_dynamic[b]) {
        islands.join(&[a as u32, b as u32]);
    }
    let mut island_of = |body: usize| islands.find(body as u32) as usize;
    let (mut is_held, mut is_restless) = (vec![false; states.len()], vec![false; states.len()]);
    for [a, b] in touching.iter().map(|pair| pair.bodies()).filter(|&[a, b]| is_dynamic[a] != is_dynamic[b]) {
        let (body, ground) = if is_dynamic[a] { (a, b) } else { (b, a) };
        is_held[island_of(body)] = true;
        if states[ground].is_awake {
            states[body].stillness = 0.0;
        }
    }
    for (body, state) in states.iter().enumerate() {
        is_restless[island_of(body)] |= state.stillness < 1.0;
    }
    for (body, state) in states.iter_mut().enumerate().filter(|&(body, _)| is_dynamic[body]) {
        let island = island_of(body);
        match (state.is_awake, is_restless[island] || !is_held[island]) {
            (false, true) => state.wake(),
            (true, false) => state.sleep(),
            _ => {}
        }
    }
}
