//! An order in which a pen can draw every edge once, lifted as seldom as possible.
//!
//! Vertices of odd degree are paired by phantom edges, which makes every degree even. Hierholzer's
//! method then finds a circuit of each connected piece in linear time, and taking the phantoms out
//! again leaves one stroke for each pair: the fewest there can be.

use crate::error::Result;
use crate::memory::{bytes_of, ensure_room};

/// The edges in drawing order, each from where the pen comes to where it goes.
pub(crate) fn strokes(vertex_count: usize, edges: &[[u32; 2]]) -> Result<Vec<[u32; 2]>> {
    ensure_room(
        bytes_of::<[u32; 8]>(vertex_count) + bytes_of::<[u32; 10]>(edges.len()),
        "ordering the edges",
    )?;
    let mut starts = vec![0usize; vertex_count + 1];
    edges.iter().flatten().for_each(|&vertex| starts[vertex as usize] += 1);
    let odd: Vec<u32> = (0..vertex_count as u32).filter(|&vertex| starts[vertex as usize] % 2 == 1).collect();
    odd.iter().for_each(|&vertex| starts[vertex as usize] += 1);
    let phantoms = odd.as_chunks::<2>().0;
    let ends_of = |edge: usize| edges.get(edge).unwrap_or_else(|| &phantoms[edge - edges.len()]);

    // The edges at each vertex. Filling the lists from their ends leaves `starts` at their starts.
    let edge_count = edges.len() + phantoms.len();
    for vertex in 0..vertex_count {
        starts[vertex + 1] += starts[vertex];
    }
    let mut incident = vec![0u32; 2 * edge_count];
    for edge in (0..edge_count).rev() {
        for &vertex in ends_of(edge) {
            starts[vertex as usize] -= 1;
            incident[starts[vertex as usize]] = edge as u32;
        }
    }

    let (mut next, mut used) = (starts.clone(), vec![false; edge_count]);
    let mut drawn = Vec::with_capacity(edges.len());
    // Each step of the walk: the edge taken, and its ends in the direction taken.
    let mut walk: Vec<(u32, [u32; 2])> = Vec::new();
    for root in 0..vertex_count {
        let (piece, mut after_lift) = (drawn.len(), 0);
        let mut here = root;
        loop {
            if next[here] < starts[here + 1] {
                let edge = incident[next[here]];
                next[here] += 1;
                if !std::mem::replace(&mut used[edge as usize], true) {
                    let [a, b] = *ends_of(edge as usize);
                    let there = a ^ b ^ here as u32;
                    walk.push((edge, [here as u32, there]));
                    here = there as usize;
                }
            } else if let Some((edge, [from, to])) = walk.pop() {
                // Backing out of dead ends traces the circuit in reverse.
                match (edge as usize) < edges.len() {
                    true => drawn.push([to, from]),
                    false => after_lift = drawn.len() - piece,
                }
                here = from as usize;
            } else {
                break;
            }
        }
        // Start at a lift, or the circuit's own start would cut one stroke in two.
        drawn[piece..].rotate_left(after_lift);
    }
    Ok(drawn)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shapes;

    fn sorted(edges: &[[u32; 2]]) -> Vec<[u32; 2]> {
        let mut edges: Vec<_> = edges.iter().map(|&[a, b]| [a.min(b), a.max(b)]).collect();
        edges.sort_unstable();
        edges
    }

    fn lifts(drawn: &[[u32; 2]]) -> usize {
        drawn.windows(2).filter(|pair| pair[0][1] != pair[1][0]).count()
    }

    #[test]
    fn the_tesseract_is_one_closed_stroke() {
        let mesh = shapes::tesseract();
        let drawn = strokes(16, mesh.edges()).unwrap();
        assert_eq!(sorted(&drawn), sorted(mesh.edges()));
        assert_eq!((lifts(&drawn), drawn[0][0]), (0, drawn[31][1]));
    }

    #[test]
    fn random_graphs_take_the_fewest_strokes() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..500 {
            let count = rng.u32(1..30);
            let edges: Vec<_> = (0..rng.usize(1..40)).map(|_| [rng.u32(..count), rng.u32(..count)]).collect();
            let mut piece: Vec<u32> = (0..count).collect();
            for &[a, b] in &edges {
                let (from, to) = (piece[a as usize], piece[b as usize]);
                piece.iter_mut().filter(|label| **label == from).for_each(|label| *label = to);
            }
            let degree = |vertex| edges.iter().flatten().filter(|&&end| end == vertex).count();
            let fewest = (0..count).map(|label| {
                let degrees: Vec<_> =
                    (0..count).filter(|&v| piece[v as usize] == label).map(degree).collect();
                (degrees.iter().filter(|&&d| d % 2 == 1).count() / 2)
                    .max(usize::from(degrees.iter().any(|&d| d > 0)))
            });
            let drawn = strokes(count as usize, &edges).unwrap();
            assert_eq!(sorted(&drawn), sorted(&edges));
            assert_eq!(lifts(&drawn) + 1, fewest.sum::<usize>(), "{edges:?}");
        }
    }
}
