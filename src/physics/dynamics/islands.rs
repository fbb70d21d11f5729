//! Sleep. Dynamic bodies that touch form an island, which sleeps and wakes as one.

use super::pair::Pair;
use super::state::State;

/// An island sleeps once all of it has been still for this many seconds.
const PATIENCE_S: f64 = 0.5;

/// Only an island that touches something immovable sleeps, so a body adrift keeps even the least velocity.
pub(super) fn settle(states: &mut [State], touching: &[&mut Pair]) {
    let mut parents: Vec<usize> = (0..states.len()).collect();
    let is_dynamic: Vec<_> = states.iter().map(State::is_dynamic).collect();
    for [a, b] in touching.iter().map(|pair| pair.bodies()).filter(|&[a, b]| is_dynamic[a] && is_dynamic[b]) {
        let [a, b] = [a, b].map(|body| root(&mut parents, body));
        parents[a.max(b)] = a.min(b);
    }
    let (mut is_held, mut is_restless) = (vec![false; states.len()], vec![false; states.len()]);
    for [a, b] in touching.iter().map(|pair| pair.bodies()).filter(|&[a, b]| is_dynamic[a] != is_dynamic[b]) {
        let (body, ground) = if is_dynamic[a] { (a, b) } else { (b, a) };
        let island = root(&mut parents, body);
        is_held[island] = true;
        if states[ground].is_awake {
            states[body].still_s = 0.0;
        }
    }
    for (body, state) in states.iter().enumerate() {
        is_restless[root(&mut parents, body)] |= state.still_s < PATIENCE_S;
    }
    for (body, state) in states.iter_mut().enumerate().filter(|&(body, _)| is_dynamic[body]) {
        let island = root(&mut parents, body);
        match (state.is_awake, is_restless[island] || !is_held[island]) {
            (false, true) => state.wake(),
            (true, false) => state.sleep(),
            _ => {}
        }
    }
}

fn root(parents: &mut [usize], mut body: usize) -> usize {
    while parents[body] != body {
        parents[body] = parents[parents[body]];
        body = parents[body];
    }
    body
}
