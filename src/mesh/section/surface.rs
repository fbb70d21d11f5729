//! The polygons of cells and loose tetrahedra, welded and turned outward.

use rayon::prelude::*;

use super::cells::CutShell;
use super::posed::{Cut, Posed};
use super::welder::Welder;
use crate::error::Result;
use crate::math::polygon::{fan, sides};
use crate::mesh::fill::{Contact, Shell, outward_flips};
use crate::mesh::{Color, IndexLists, Mesh3};

/// What two cells share. Polygons are joined by this and not by their own sides, since it survives where
/// a side shrinks to a point or more than two polygons meet along one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Border {
    Face(u32),
    Triangle([u32; 3]),
}

pub(super) fn section(posed: &Posed) -> Result<Mesh3> {
    let (mesh, data) = (posed.mesh, posed.mesh.data());
    let cut = Shell::straddling(mesh, |vertices| posed.straddles(vertices))?;
    let shells: Vec<_> =
        cut.into_par_iter().map(|shell| CutShell::of(posed, &shell)).collect::<Result<_>>()?;
    let tetrahedra = posed.straddling(&data.tetrahedra, |number, corners| {
        CutTetrahedron::of(posed, data.cells.len() + number, corners)
    });

    let mut surface = Surface {
        welder: Welder::new(posed),
        polygons: IndexLists::default(),
        owners: Vec::new(),
        colors: Vec::new(),
        contacts: Vec::new(),
    };
    for shell in shells {
        surface.add_shell(posed, &shell);
    }
    for tetrahedron in tetrahedra.iter().flatten() {
        surface.add_tetrahedron(tetrahedron, data.cell_colors.get(tetrahedron.cell).copied().flatten());
    }
    Ok(surface.finish())
}

/// The section of a loose tetrahedron, which turns either way.
struct CutTetrahedron {
    cell: usize,
    /// The edges that are cut, each from above to below, in order round the polygon. A triangle repeats one.
    edges: [[u32; 2]; 4],
    cuts: [Cut; 4],
}

impl CutTetrahedron {
    /// None for one with a repeated corner, whose neighbours adjoin each other directly.
    fn of(posed: &Posed, cell: usize, mut corners: [u32; 4]) -> Option<Self> {
        corners.sort_unstable_by_key(|&corner| (!posed.is_above(corner), corner));
        let [a, b, c, d] = corners;
        let edges = match (posed.is_above(b), posed.is_above(c)) {
            (false, _) => [[a, b], [a, c], [a, d], [a, d]],
            (true, false) => [[a, c], [a, d], [b, d], [b, c]],
            (true, true) => [[a, d], [b, d], [c, d], [c, d]],
        };
        (a != b && b != c && c != d).then(|| Self { cell, edges, cuts: edges.map(|edge| posed.cut(edge)) })
    }
}

/// Polygons in patches, one for each piece of a cell, that flip as a whole.
struct Surface<'a> {
    welder: Welder<'a>,
    polygons: IndexLists,
    /// The patch of each polygon.
    owners: Vec<u32>,
    /// The colour of each patch.
    colors: Vec<Option<Color>>,
    contacts: Vec<Contact<Border>>,
}

impl Surface<'_> {
    fn add_shell(&mut self, posed: &Posed, shell: &CutShell) {
        let CutShell { cell, borders, cuts, region } = shell;
        let patch = self.colors.len() as u32;
        self.colors.push(Some(posed.mesh.cell_color(*cell)));
        let contact = |&(face, forward): &(u32, bool)| Contact { border: Border::Face(face), patch, forward };
        self.contacts.extend(borders.iter().map(contact));

        let mut crossings = vec![None; region.crossings.len()];
        for polygon in region.polygons.iter() {
            self.owners.push(patch);
            self.polygons.push(polygon.iter().map(
                |&corner| match (corner as usize).checked_sub(cuts.len()) {
                    None => self.welder.vertex(cuts[corner as usize]),
                    Some(number) => *crossings[number].get_or_insert_with(|| {
                        let crossing = region.crossings[number];
                        let [from, to] = crossing.side.map(|end| posed.sample(cuts[end as usize]));
                        self.welder.add(from.lerp(to, crossing.share))
                    }),
                },
            ));
        }
    }

    fn add_tetrahedron(&mut self, tetrahedron: &CutTetrahedron, color: Option<Color>) {
        let patch = self.colors.len() as u32;
        self.colors.push(color);
        for [from, to] in sides(&tetrahedron.edges).filter(|[from, to]| from != to) {
            let mut triangle = [from[0], from[1], if from[0] == to[0] { to[1] } else { to[0] }];
            triangle.sort_unstable();
            self.contacts.push(Contact { border: Border::Triangle(triangle), patch, forward: from < to });
        }
        let corners = || sides(&tetrahedron.cuts).filter(|[from, to]| from != to).map(|[from, _]| from);
        if corners().count() >= 3 {
            self.owners.push(patch);
            self.polygons.push(corners().map(|cut| self.welder.vertex(cut)));
        }
    }

    fn finish(self) -> Mesh3 {
        let Self { welder, polygons, owners, colors, contacts } = self;
        let fans =
            polygons.iter().zip(&owners).flat_map(|(polygon, &patch)| fan(polygon).map(move |t| (t, patch)));
        let (triangles, triangle_owners): (Vec<[u32; 3]>, Vec<u32>) = fans.unzip();
        let middle = welder.mean();
        let flips = outward_flips(colors.len(), contacts, &triangle_owners, |triangle| {
            triangles[triangle].map(|corner| (welder.position(corner) - middle).extend(0.0))
        });

        let turned = polygons.iter().zip(&owners).map(|(polygon, &patch)| {
            // The first corner stays first, because the fan from it is known to be right.
            let (count, flip) = (polygon.len(), flips[patch as usize]);
            (0..count).map(move |corner| polygon[if flip { (count - corner) % count } else { corner }])
        });
        let mut face_colors: Vec<_> = owners.iter().map(|&patch| colors[patch as usize]).collect();
        if face_colors.iter().all(Option::is_none) {
            face_colors = Vec::new();
        }
        let (vertices, values) = welder.finish();
        Mesh3 { vertices, faces: turned.collect(), segments: Vec::new(), face_colors, values }
    }
}
