//! Cavities in a cell.
//!
//! The pieces of a cell are filled on their own, as a compound needs. The exception is a piece whose
//! faces are all listed facing inward, wholly within one whose faces all face outward: that is a
//! cavity, as in the end cap of a hollow solid's extrusion.

use std::cell::OnceCell;

use glam::DVec4;
use rayon::prelude::*;

use super::rays::bounding_box;
use super::{Rule, Shell, Simplex};
use crate::error::{Result, in_order};
use crate::math::polygon::fan;
use crate::mesh::Mesh4;

/// Keeps a ray from meeting an edge exactly where a cavity shares its host's symmetry.
const NUDGE: DVec4 = DVec4::new(0.0, 1.37e-9, 0.71e-9, 0.0);

impl Shell {
    /// The pieces whose vertices lie on both sides of a hyperplane, in order. An error names the first cell
    /// that has no inside, wherever it lies.
    pub fn straddling(mesh: &Mesh4, straddles: impl Fn(&[u32]) -> bool + Sync) -> Result<Vec<Self>> {
        let (data, is_sound) = (mesh.data(), mesh.has_sound_cells.get().is_some());
        let is_needed = |&cell: &usize| {
            data.cells[cell].iter().any(|&face| straddles(&data.faces[face as usize]))
                || !(is_sound || Simplex::of(mesh, cell).is_some())
        };
        let of_cell = |cell| {
            let pieces = Self::of_cell(mesh, cell)?.into_iter();
            Ok(pieces.filter(|shell| straddles(&shell.vertices)).collect::<Box<_>>())
        };
        let cells = in_order((0..data.cells.len()).into_par_iter().filter(is_needed).map(of_cell))?;
        _ = mesh.has_sound_cells.set(());
        Ok(cells.into_iter().flatten().collect())
    }

    /// The pieces of a cell, with their cavities.
    pub(super) fn of_cell(mesh: &Mesh4, cell: usize) -> Result<Vec<Self>> {
        Ok(absorb_cavities(mesh, Self::pieces_of(mesh, cell)?))
    }
}

/// Makes each cavity part of the smallest piece around it.
fn absorb_cavities(mesh: &Mesh4, mut pieces: Vec<Shell>) -> Vec<Shell> {
    if pieces.len() < 2 {
        return pieces;
    }
    for (cavity, host) in cavities(mesh, &pieces) {
        let (faces, vertices) = (std::mem::take(&mut pieces[cavity].faces), pieces[cavity].vertices.clone());
        pieces[host].faces.extend(faces);
        pieces[host].vertices.extend(vertices);
    }
    pieces.retain(|piece| !piece.faces.is_empty());
    pieces
}

/// Each cavity with its host.
fn cavities(mesh: &Mesh4, pieces: &[Shell]) -> Vec<(usize, usize)> {
    let Some(frame) = pieces.iter().map(|piece| piece.frame).find(|frame| frame.spans(3)) else {
        return Vec::new();
    };
    let position = |vertex: u32| mesh.in_units(vertex);
    let local = |vertex: u32| frame.in_space(position(vertex));
    let volume_as_listed = |piece: &Shell| {
        if piece.rule != Rule::NonZero || piece.faces.iter().any(|&(_, forward)| !forward) {
            return 0.0;
        }
        let triangles = piece.faces.iter().flat_map(|&(face, _)| fan(&mesh.data().faces[face as usize]));
        triangles.map(|corners| corners.map(local)).map(|[a, b, c]| a.dot(b.cross(c))).sum()
    };
    let volumes: Vec<f64> = pieces.iter().map(volume_as_listed).collect();
    let mut by_size: Vec<usize> = (0..pieces.len()).filter(|&piece| volumes[piece] != 0.0).collect();
    by_size.sort_by(|&a, &b| volumes[a].abs().total_cmp(&volumes[b].abs()));
    // The largest piece is no cavity, so it tells which way is outward.
    let outward = by_size.last().map_or(0.0, |&largest| volumes[largest]);
    let (solids, inward): (Vec<usize>, Vec<usize>) =
        by_size.iter().partition(|&&p| volumes[p] * outward > 0.0);

    let boxed = |piece: &Shell| bounding_box(piece.vertices.iter().map(|&vertex| local(vertex).extend(0.0)));
    let boxes: Vec<[DVec4; 2]> = pieces.iter().map(boxed).collect();
    let skins: Vec<_> = pieces.iter().map(|_| OnceCell::new()).collect();
    let holds = |outer: usize, inner: usize| {
        let is_inside = |&vertex: &u32| {
            let probe = pieces[outer].frame.in_space(position(vertex)).extend(0.0) + NUDGE;
            skins[outer].get_or_init(|| pieces[outer].skin(mesh)).winding(probe) != 0
        };
        (boxes[outer][0].cmplt(boxes[inner][0]) & boxes[inner][1].cmplt(boxes[outer][1])).bitmask() == 0b0111
            && pieces[inner].vertices.iter().all(is_inside)
    };
    inward
        .into_iter()
        .filter_map(|inner| Some((inner, *solids.iter().find(|&&outer| holds(outer, inner))?)))
        .collect()
}
