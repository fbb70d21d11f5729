//! The polygons of cells and loose tetrahedra, welded and turned outward.

use rayon::prelude::*;

use super::cells::CutShell;
use super::posed::{Cut, Posed};
use super::welder::Welder;
use crate::error::Result;
use crate::math::polygon::sides;
use crate::memory::ensure_room;
use crate::mesh::fill::{Contact, Joined, Shell};
use crate::mesh::repair::Polygons;
use crate::mesh::{Color, IndexLists, Mesh3};

/// About what each corner of a polygon takes while a section is welded and turned.
const CORNER_BYTES: f64 = 100.0;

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

    let corners = shells.iter().map(|shell| shell.region.polygons.as_flattened().len()).sum::<usize>()
        + 4 * tetrahedra.len();
    ensure_room(CORNER_BYTES * corners as f64, "the section")?;

    if data.is_level_set && shells.is_empty() {
        return of_level_set(posed, &tetrahedra).map_or_else(|| section(&posed.beside()), Ok);
    }
    let mut surface = Surface {
        welder: Welder::new(posed),
        polygons: IndexLists::default(),
        owners: Vec::new(),
        colors: Vec::new(),
        cells: Vec::new(),
        vertices: Vec::new(),
        contacts: Vec::new(),
        crosses_itself: false,
    };
    for shell in shells {
        surface.add_shell(posed, &shell);
    }
    for tetrahedron in tetrahedra.iter().flatten() {
        surface.add_tetrahedron(tetrahedron, data.cell_colors.get(tetrahedron.cell).copied().flatten());
    }
    Ok(surface.finish(posed))
}

/// It is welded already, and keeps the way that it faces. `None` if vertices on the hyperplane pinch it.
fn of_level_set(posed: &Posed, tetrahedra: &[Option<CutTetrahedron>]) -> Option<Mesh3> {
    let (mut welder, mut polygons) = (Welder::new(posed), IndexLists::default());
    let kept: Vec<_> = tetrahedra.iter().flatten().filter(|cut| cut.corners().count() >= 3).collect();
    kept.iter().for_each(|cut| polygons.push(cut.corners().map(|corner| welder.vertex(corner))));
    let cells: Vec<u32> = kept.iter().map(|cut| cut.cell as u32).collect();
    let colors = &posed.mesh.data().cell_colors;
    let colors: Vec<_> = kept.iter().filter_map(|cut| colors.get(cut.cell).copied()).collect();
    let points = welder.finish();
    let polygons = Polygons::new(&points.vertices, polygons, (0..kept.len() as u32).collect());
    let has_ties = kept.iter().any(|cut| cut.cuts.iter().any(|[from, to]| from == to));
    let is_reversed = |patch: u32| kept[patch as usize].is_reversed;
    (!has_ties || !polygons.is_pinched()).then(|| polygons.into_mesh(&points, (&colors, &cells), is_reversed))
}

/// The section of a loose tetrahedron, which turns either way.
struct CutTetrahedron {
    cell: usize,
    /// The edges that are cut, each from above to below, in order round the polygon. A triangle repeats one.
    edges: [[u32; 2]; 4],
    cuts: [Cut; 4],
    /// Whether that order faces against the tetrahedron as it is listed.
    is_reversed: bool,
}

impl CutTetrahedron {
    /// None for one with a repeated corner, whose neighbours adjoin each other directly.
    fn of(posed: &Posed, cell: usize, corners: [u32; 4]) -> Option<Self> {
        let mut keys = corners.map(|corner| (!posed.is_above(corner), corner));
        let swaps: usize =
            (1..4).map(|k| keys[..k].iter().filter(|&&earlier| earlier > keys[k]).count()).sum();
        let is_reversed = (swaps % 2 == 1) != posed.is_mirrored;
        keys.sort_unstable();
        let [a, b, c, d] = keys.map(|(_, corner)| corner);
        let edges = match (posed.is_above(b), posed.is_above(c)) {
            (false, _) => [[a, b], [a, c], [a, d], [a, d]],
            (true, false) => [[a, c], [a, d], [b, d], [b, c]],
            (true, true) => [[a, d], [b, d], [c, d], [c, d]],
        };
        (a != b && b != c && c != d).then(|| Self {
            cell,
            edges,
            cuts: edges.map(|edge| posed.cut(edge)),
            is_reversed,
        })
    }

    /// Each point of the polygon once.
    fn corners(&self) -> impl Iterator<Item = Cut> {
        sides(&self.cuts).filter(|[from, to]| from != to).map(|[from, _]| from)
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
    /// The cell of each patch.
    cells: Vec<u32>,
    /// A vertex of the mesh for each patch.
    vertices: Vec<u32>,
    contacts: Vec<Contact<Border>>,
    crosses_itself: bool,
}

impl Surface<'_> {
    fn add_shell(&mut self, posed: &Posed, shell: &CutShell) {
        let CutShell { cell, vertex, borders, cuts, region } = shell;
        self.vertices.push(*vertex);
        self.cells.push(*cell as u32);
        self.crosses_itself |= !region.crossings.is_empty();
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
                        self.welder.between(crossing.side.map(|end| cuts[end as usize]), crossing.share)
                    }),
                },
            ));
        }
    }

    fn add_tetrahedron(&mut self, tetrahedron: &CutTetrahedron, color: Option<Color>) {
        let patch = self.colors.len() as u32;
        self.colors.push(color);
        self.cells.push(tetrahedron.cell as u32);
        self.vertices.push(tetrahedron.edges[0][0]);
        for [from, to] in sides(&tetrahedron.edges).filter(|[from, to]| from != to) {
            let mut triangle = [from[0], from[1], if from[0] == to[0] { to[1] } else { to[0] }];
            triangle.sort_unstable();
            self.contacts.push(Contact { border: Border::Triangle(triangle), patch, forward: from < to });
        }
        if tetrahedron.corners().count() >= 3 {
            self.owners.push(patch);
            self.polygons.push(tetrahedron.corners().map(|cut| self.welder.vertex(cut)));
        }
    }

    fn finish(self, posed: &Posed) -> Mesh3 {
        let Self { welder, polygons, owners, colors, cells, vertices, contacts, crosses_itself } = self;
        let points = welder.finish();
        let mut polygons = Polygons::new(&points.vertices, polygons, owners);
        let mut joined = Joined::of(colors.len(), contacts);
        let needs_repair = !joined.on_rim.is_empty() && !crosses_itself;
        // What only its positions hold together is in no part of the mesh.
        let is_mended = needs_repair && polygons.close_rims();
        if needs_repair {
            polygons.part_solids(&mut joined);
        }
        let flips = polygons.outward_flips(&mut joined, |patches| {
            is_mended || posed.mesh.nesting().hollows(patches.map(|patch| vertices[patch as usize]))
        });
        let mut section = polygons.into_mesh(&points, (&colors, &cells), |patch| flips[patch as usize]);
        if section.face_colors.iter().all(Option::is_none) {
            section.face_colors = Vec::new();
        }
        section
    }
}
