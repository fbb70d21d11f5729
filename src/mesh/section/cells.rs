//! Faces into segments, and the pieces of cells into polygons.

use glam::DVec4;

use super::posed::{Cut, Posed};
use crate::error::Result;
use crate::math::polygon::sides;
use crate::mesh::fill::{Frame, Region, Shell};

/// A directed part of the line in which the hyperplane meets a face.
pub(super) struct Span {
    pub ends: [Cut; 2],
    /// How often the face winds round it.
    winding: u32,
}

/// None for a face that lies on one side. One that only touches the hyperplane may give no span.
pub(super) fn cut_face(posed: &Posed, face: &[u32]) -> Option<Vec<Span>> {
    if !posed.straddles(face) {
        return None;
    }
    // The winding number changes where a side crosses. It does not at a vertex that merely touches, but a
    // span must still end there, because the spans of other faces do.
    let mut stops: Vec<(Cut, i32)> = Vec::new();
    for [from, to] in sides(face) {
        match i32::from(posed.is_above(to)) - i32::from(posed.is_above(from)) {
            0 => stops.extend(posed.is_tied(from).then(|| (posed.cut([from; 2]), 0))),
            change => stops.push((posed.cut([from, to]), change)),
        }
    }
    if stops.len() > 2 {
        let position = |stop: &(Cut, i32)| in_units(posed, stop.0, face[0]);
        let start = position(&stops[0]);
        let offsets = stops.iter().map(|stop| position(stop) - start);
        let direction = offsets.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
        let along = |stop: &(Cut, i32)| (position(stop) - start).dot(direction);
        stops.sort_by(|a, b| along(a).total_cmp(&along(b)).then(a.cmp(b)));
    }
    let mut winding = 0;
    let spans = stops.array_windows().filter_map(|&[(from, change), (to, _)]| {
        winding += change;
        let ends = if winding > 0 { [from, to] } else { [to, from] };
        (winding != 0 && from != to).then_some(Span { ends, winding: winding.unsigned_abs() })
    });
    Some(spans.collect())
}

/// Where a point lies in the mesh, in its units and measured from one of its vertices. Unlike view
/// coordinates, these do not depend on the units of any axis or on the pose.
fn in_units(posed: &Posed, cut: Cut, origin: u32) -> DVec4 {
    let [origin, from, to] = [origin, cut[0], cut[1]].map(|vertex| posed.mesh.vertices()[vertex as usize]);
    (from - origin + (to - from) * posed.share(cut)) / posed.mesh.units()
}

/// The section of one piece of a cell.
pub(super) struct CutShell {
    pub cell: usize,
    /// One of the shell's vertices.
    pub vertex: u32,
    /// The shell's faces that straddle the hyperplane.
    pub borders: Vec<(u32, bool)>,
    /// The points that the corners of `region` number.
    pub cuts: Vec<Cut>,
    pub region: Region,
}

impl CutShell {
    pub fn of(posed: &Posed, shell: &Shell) -> Result<Self> {
        let (mut borders, mut outline) = (Vec::new(), Vec::new());
        for &(face, forward) in &shell.faces {
            let Some(spans) = cut_face(posed, &posed.mesh.data().faces[face as usize]) else { continue };
            borders.push((face, forward));
            for Span { ends: [from, to], winding } in spans {
                outline.extend((0..winding).map(|_| if forward { [from, to] } else { [to, from] }));
            }
        }
        let mut cuts: Vec<Cut> = outline.as_flattened().to_vec();
        cuts.sort_unstable();
        cuts.dedup();
        let number = |cut: Cut| cuts.partition_point(|&other| other < cut) as u32;
        let outline: Vec<[u32; 2]> = outline.into_iter().map(|side| side.map(number)).collect();
        let points: Vec<DVec4> = cuts.iter().map(|&cut| in_units(posed, cut, shell.vertices[0])).collect();
        let name = format_args!("the section of cell {}", shell.cell);
        let region = Region::of(&points, &Frame::of(&points), &outline, shell.rule, name)?;
        Ok(Self { cell: shell.cell as usize, vertex: shell.vertices[0], borders, cuts, region })
    }
}
