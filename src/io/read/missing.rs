//! Rows of a table that lack a coordinate or a value.

use super::draft::Draft;
use crate::error::{Result, ensure};

/// Removes the vertices that lack a coordinate, and the elements that use them.
pub(super) fn leave_out(draft: &mut Draft) -> Result<()> {
    if let Some(first) = draft.first_gap.take() {
        let data = &mut draft.data;
        let kept: Vec<bool> = match draft.dimension {
            ..=4 => data.vertices.iter().map(|vertex| !vertex.is_nan()).collect(),
            width => draft.coordinates.chunks(width).map(|row| !row.iter().any(|x| x.is_nan())).collect(),
        };
        let mut places = 0..;
        let renumbered: Vec<_> = kept.iter().map(|keep| keep.then(|| places.next()).flatten()).collect();
        data.skipped_rows = skipped(&kept);
        retain(&mut data.vertices, 1, &kept);
        retain(&mut data.values, 1, &kept);
        data.fields.iter_mut().for_each(|field| retain(&mut field.values, 1, &kept));
        retain(&mut draft.coordinates, draft.dimension, &kept);
        ensure!(!data.vertices.is_empty(), Invalid, "every row lacks a coordinate; {}", first.marked());

        let edges = renumber(&mut data.edges, &renumbered);
        data.skipped_edges = skipped(&edges);
        // Only a table has gaps, and its faces are triangles.
        let mut triangles: Vec<[u32; 3]> = data.faces.as_flattened().as_chunks().0.into();
        let faces = renumber(&mut triangles, &renumbered);
        (data.faces, data.skipped_faces) = (triangles.into_iter().collect(), skipped(&faces));
        let tetrahedra = renumber(&mut data.tetrahedra, &renumbered);
        let pentatopes = renumber(&mut data.pentatopes, &renumbered);
        (data.skipped_tetrahedra, data.skipped_pentatopes) = (skipped(&tetrahedra), skipped(&pentatopes));
        retain(&mut draft.attributes, 1, &pentatopes);

        let lost = |kept: &[bool]| kept.iter().filter(|&&keep| !keep).count();
        let mut count = format!("{} of {} rows", lost(&kept), kept.len());
        for (name, kept) in
            [("edges", &edges), ("faces", &faces), ("tetrahedra", &tetrahedra), ("pentatopes", &pentatopes)]
        {
            if let lost @ 1.. = lost(kept) {
                count += &format!(" and {lost} of {} {name}", kept.len());
            }
        }
        draft.warnings.push(warning!(LeftOut, "a missing coordinate leaves out {count}; {}", first.marked()));
    }
    count_values(draft)
}

/// Tells of the vertices that lack a value, and fails if all do.
pub(super) fn count_values(draft: &mut Draft) -> Result<()> {
    if let count @ 1.. = draft.data.values.iter().filter(|value| value.is_nan()).count() {
        let all = draft.data.values.len();
        ensure!(count < all, Invalid, "every value is missing");
        draft
            .warnings
            .push(warning!(Assumed, "no value for {count} of {all} vertices, which take the no-data colour"));
    }
    Ok(())
}

fn skipped(kept: &[bool]) -> Vec<u32> {
    (0..).zip(kept).filter(|(_, keep)| !**keep).map(|(row, _)| row).collect()
}

/// Keeps some rows of `width` cells.
fn retain<T>(cells: &mut Vec<T>, width: usize, kept: &[bool]) {
    let mut cell = 0..;
    cells.retain(|_| cell.next().is_some_and(|cell| kept[cell / width]));
}

/// Tells which elements are kept.
fn renumber<const CORNERS: usize>(
    elements: &mut Vec<[u32; CORNERS]>,
    renumbered: &[Option<u32>],
) -> Vec<bool> {
    let is_whole =
        |corners: &[u32; CORNERS]| corners.iter().all(|&corner| renumbered[corner as usize].is_some());
    let kept: Vec<_> = elements.iter().map(is_whole).collect();
    retain(elements, 1, &kept);
    elements
        .as_flattened_mut()
        .iter_mut()
        .for_each(|corner| *corner = renumbered[*corner as usize].unwrap_or_default());
    kept
}
