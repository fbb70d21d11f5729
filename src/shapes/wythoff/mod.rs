//! Uniform polychora by Wythoff's construction.
//!
//! One vertex is placed half an edge from each ringed mirror and on the others, and the reflection
//! group carries it to the rest. Two or three of the mirrors make a face or a cell in the same way, and
//! its copies are the cosets of the subgroup that keeps it in place. So the structure comes from the
//! group alone, and no vertices are ever compared.

mod diagram;
mod group;

use glam::{DMat4, DVec4};

use self::diagram::{Diagram, Nodes};
use self::group::Group;
use crate::error::{Error, Result, ensure};
use crate::mesh::{Mesh4, MeshData};

/// The uniform polychoron of a Coxeter diagram, with unit edges and centred on the origin.
///
/// `x` is a ringed node and `o` a plain one. A mark of 2 or a space leaves two nodes unjoined, and `*b`
/// branches from the second node, as in `x3o3o *b3o`. A fraction makes a star, as in `x5/2o5o3o`.
///
/// ```
/// let omnitruncated_120_cell = hyperslice::shapes::wythoff("x5x3x3x")?;
/// assert_eq!(omnitruncated_120_cell.cell_count(), 2640);
/// # Ok::<(), hyperslice::Error>(())
/// ```
pub fn wythoff(diagram: &str) -> Result<Mesh4> {
    let (text, diagram) = (diagram, Diagram::parse(diagram)?);
    let infinite = || Error::Invalid(message!("the group of {text} is infinite, so it makes no polychoron"));
    let mirrors = diagram.mirrors().ok_or_else(infinite)?;
    ensure!(
        diagram.spans(Nodes::ALL),
        Invalid,
        "{text} is flat: each connected part of the diagram needs a ringed node (x)"
    );
    let group = Group::new(&mirrors).ok_or_else(infinite)?;
    let mut data = MeshData::default();

    let corners = group.cosets(Nodes::matching(|node| !diagram.ringed.contains(node)));
    let distances =
        DVec4::from([0, 1, 2, 3].map(|node| if diagram.ringed.contains(node) { 0.5 } else { 0.0 }));
    let first = mirrors.transpose().inverse() * distances;
    data.vertices = corners.members.iter().map(|coset| image(first, coset[0], &group, &mirrors)).collect();

    let mut face_kinds = Vec::new();
    for kind in diagram.kinds(2) {
        let (copies, first_face) = (group.cosets(diagram.stabilizer(kind)), data.faces.len() as u32);
        for coset in &copies.members {
            let elements = polygon(&group, coset[0], kind);
            let mut face: Vec<u32> = elements.map(|element| corners.of_element[element as usize]).collect();
            face.dedup();
            face.pop();
            data.faces.push(face);
        }
        face_kinds.push((kind, first_face, copies.of_element));
    }
    for kind in diagram.kinds(3) {
        for coset in group.cosets(diagram.stabilizer(kind)).members {
            let mut cell = Vec::new();
            for (_, first_face, copy) in face_kinds.iter().filter(|(face, ..)| kind.includes(*face)) {
                cell.extend(coset.iter().map(|&element| first_face + copy[element as usize]));
            }
            cell.sort_unstable();
            cell.dedup();
            data.cells.push(cell);
        }
    }
    Mesh4::new(data)
}

/// The elements met by taking two mirrors in turn, from `start` round to `start` again.
fn polygon(group: &Group, start: u32, mirrors: Nodes) -> impl Iterator<Item = u32> {
    let mut turns = mirrors.iter().cycle();
    let onward = move |&at: &u32| Some(group.times(at, turns.next()?)).filter(|&next| next != start);
    std::iter::successors(Some(start), onward).chain([start])
}

/// Where an element takes a point: its word is undone, last mirror first.
fn image(mut point: DVec4, mut element: u32, group: &Group, mirrors: &DMat4) -> DVec4 {
    while let Some(mirror) = (0..4).find(|&mirror| group.times(element, mirror) < element) {
        point = point.reflect(mirrors.col(mirror));
        element = group.times(element, mirror);
    }
    // Written out, a zero should read as one.
    DVec4::select(point.abs().cmplt(DVec4::splat(1e-13 * point.length())), DVec4::ZERO, point)
}
