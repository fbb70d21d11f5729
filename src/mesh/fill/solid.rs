//! One piece of a cell as tetrahedra.
//!
//! A convex piece is coned from its lowest vertex. Since its faces are fanned from theirs, neighbours
//! agree on every triangle (a pulling triangulation). A piece that its centre sees whole is coned from
//! there. Any other is carved into convex parts.

use std::f64::consts::PI;

use glam::{DMat3, DVec3, DVec4};
use rustc_hash::FxHashMap;

use super::carve::{Fragment, carve};
use super::polyhedron::THICKNESS;
use super::shell::directed;
use super::{AddedVertex, Faces, Rule, Shell};
use crate::error::Result;
use crate::math::polygon::fan;
use crate::math::solid_angle;
use crate::mesh::Mesh4;
use crate::progress::Meter;

/// The most that a face's triangles may stray from one plane and still split space as one, as a share of
/// the cell's thickness.
const MOST_SLACK: f64 = 1e-3;

/// The inside of a shell. The tetrahedra turn so that their boundary is the shell.
#[derive(Default)]
pub(super) struct Solid {
    /// Corners past the mesh's vertices number [`Self::added`].
    pub tetrahedra: Vec<[u32; 4]>,
    pub added: Vec<AddedVertex>,
}

impl Solid {
    /// None for a piece that must be [carved](Self::carved).
    pub fn coned(mesh: &Mesh4, shell: &Shell, faces: &Faces) -> Option<Self> {
        if shell.frame.spans(3) { Piece { mesh, shell, faces }.coned() } else { Some(Self::default()) }
    }

    pub fn carved(mesh: &Mesh4, shell: &Shell, faces: &Faces, meter: &Meter) -> Result<Self> {
        Piece { mesh, shell, faces }.carved(meter)
    }
}

struct Piece<'a> {
    mesh: &'a Mesh4,
    shell: &'a Shell,
    faces: &'a Faces,
}

impl Piece<'_> {
    fn local(&self, vertex: u32) -> DVec3 {
        self.shell.frame.in_space(self.mesh.in_units(vertex))
    }

    /// The point at these coordinates of the frame, as a blend of the four vertices that span it.
    fn blend(&self, point: DVec3) -> AddedVertex {
        let [b, c, d, _] = self.shell.frame.farthest;
        let vertices = [0, b, c, d].map(|corner| self.shell.vertices[corner]);
        let [_, b, c, d] = vertices.map(|vertex| self.local(vertex));
        let share = DMat3::from_cols(b, c, d).inverse() * point;
        AddedVertex { vertices, weights: DVec4::from((1.0 - share.element_sum(), share)) }
    }

    fn coned(&self) -> Option<Solid> {
        let Shell { faces, vertices, frame, rule, .. } = self.shell;
        if *rule == Rule::EvenOdd || faces.iter().any(|&(face, _)| !self.faces.model(face).0.is_simple()) {
            return None;
        }
        let of_face = |&(face, forward): &(u32, bool)| {
            self.faces.model(face).0.triangles().iter().map(move |&triangle| directed(triangle, forward))
        };
        let triangles: Vec<[u32; 3]> = faces.iter().flat_map(of_face).collect();
        let corners: Vec<[DVec3; 3]> = triangles.iter().map(|t| t.map(|vertex| self.local(vertex))).collect();

        // Cones that all turn one way cover each point as often as the shell winds round it, and that is
        // once if they fill the sphere of directions once.
        let center = vertices.iter().map(|&vertex| self.local(vertex)).sum::<DVec3>() / vertices.len() as f64;
        let turns =
            corners.iter().map(|t| solid_angle(t.map(|corner| corner - center))).sum::<f64>() / (4.0 * PI);
        let sees_all = |apex: DVec3, least_depth: f64| {
            corners.iter().all(|&[a, b, c]| {
                let normal = (b - a).cross(c - a);
                normal.dot(a - apex) * turns >= least_depth * normal.length()
            })
        };
        let noise = frame.noise_in(3);
        if (turns.abs() - 1.0).abs() > 0.25 || !sees_all(center, noise) {
            return None;
        }
        let (apex, added) = if sees_all(self.local(vertices[0]), -noise) {
            (vertices[0], Vec::new())
        } else {
            (self.mesh.vertices().len() as u32, vec![self.blend(center)])
        };
        let bases = triangles.into_iter().filter(|triangle| !triangle.contains(&apex));
        Some(Solid { tetrahedra: bases.map(|[a, b, c]| [apex, a, b, c]).collect(), added })
    }

    fn carved(&self, meter: &Meter) -> Result<Solid> {
        let Shell { cell, faces, vertices, frame, rule, .. } = self.shell;
        let mut fragments = Vec::new();
        for &(face, forward) in faces {
            let filled = self.faces.model(face).0;
            let slack = (4.0 * filled.warp() / frame.extents[2]).min(MOST_SLACK);
            let fragment = |t| Fragment::new(directed(t, forward).map(|vertex| self.local(vertex)), slack);
            // A plain fan winds round a point as often as its face does.
            match filled.is_simple() {
                true => fragments.extend(filled.triangles().iter().copied().filter_map(fragment)),
                false => fragments.extend(fan(&self.mesh.data().faces[face as usize]).filter_map(fragment)),
            }
        }

        let key = |point: DVec3| (point / THICKNESS).round().as_ivec3();
        let mut known: FxHashMap<_, u32> = vertices.iter().map(|&v| (key(self.local(v)), v)).collect();
        let mut solid = Solid::default();
        for (part, sense) in carve(fragments, *rule, *cell, meter)? {
            for corners in part.tetrahedra() {
                let [a, b, c, d] = corners.map(|corner| {
                    *known.entry(key(corner)).or_insert_with(|| {
                        solid.added.push(self.blend(corner));
                        (self.mesh.vertices().len() + solid.added.len() - 1) as u32
                    })
                });
                solid.tetrahedra.push(if sense > 0 { [a, b, c, d] } else { [a, b, d, c] });
            }
        }
        Ok(solid)
    }
}
