//! The size of a scene, in words.

use super::Shot;
use crate::mesh::Mesh4;

/// Finding the edges of more faces and tetrahedra than this would hold a host up, and a section needs none.
const MOST_SEARCHED: usize = 1 << 18;

impl Shot {
    /// How many elements the visible instances have, such as `16 vertices, 32 edges, 24 faces, 8 cells`. Edges are
    /// left out where it would take long to find them.
    pub fn describe(&self) -> String {
        let meshes = self.visible().filter_map(|(_, instance)| self.scene.mesh(instance.mesh).ok());
        let elements = describe(meshes.map(|mesh| &**mesh));
        match self.visible().count() {
            ..=1 => elements,
            count => format!("{} instances, {elements}", grouped(count as u64)),
        }
    }
}

pub(super) fn describe<'a>(meshes: impl Iterator<Item = &'a Mesh4>) -> String {
    let (mut totals, mut knows_edges) = ([0; 4], true);
    for mesh in meshes {
        let data = mesh.data();
        knows_edges &= data.faces.len() + data.tetrahedra.len() <= MOST_SEARCHED;
        let edges = if knows_edges { mesh.edges().len() } else { 0 };
        let own = [data.vertices.len(), edges, data.faces.len(), mesh.cell_count()];
        totals.iter_mut().zip(own).for_each(|(total, own)| *total += own as u64);
    }
    totals[1] *= u64::from(knows_edges);
    let names = [["vertex", "vertices"], ["edge", "edges"], ["face", "faces"], ["cell", "cells"]];
    let present = totals.into_iter().zip(names).filter(|&(total, name)| total > 0 || name == names[0]);
    let words = present.map(|(total, name)| format!("{} {}", grouped(total), name[usize::from(total != 1)]));
    Vec::from_iter(words).join(", ")
}

/// With a comma between thousands.
fn grouped(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}
