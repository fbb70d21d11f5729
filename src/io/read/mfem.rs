//! MFEM's meshes of pentatopes.

use super::content::reserve;
use super::scanner::{Scanner, each};
use super::{Draft, Format};
use crate::error::{Result, ensure};

/// The geometry codes of a pentatope: today's, and those of older files.
const PENTATOPE: [usize; 3] = [8, 7, 6];

/// Reads from just before the first line.
pub(super) fn read(mut text: Scanner) -> Result<Draft> {
    if !text.words().nth(1).is_some_and(|word| word.eq_ignore_ascii_case("mesh")) {
        return Err(text.error("of MFEM's formats only `MFEM mesh` is supported"));
    }
    text.skip_line();
    let dimension = section(&mut text, "dimension")?;
    if dimension != 4 {
        return Err(text.error(format_args!("the mesh has dimension {dimension}; only 4 is supported")));
    }
    let mut draft = Draft::new(Format::Mfem, 4);

    let elements = section(&mut text, "elements")?;
    text.check_room(elements, 7, "elements")?;
    reserve(&mut draft.data.pentatopes, elements)?;
    reserve(&mut draft.attributes, elements)?;
    let first_element = text;
    // The vertices come last, so indices can only be checked against their count afterwards.
    read_elements(&mut text, elements, u32::MAX as usize, &mut draft)?;

    // The boundary follows from the elements, and files often list only part of it.
    for _ in 0..section(&mut text, "boundary")? {
        text.find_word();
        text.count("a boundary element")?;
        text.skip_line();
    }

    let vertices = section(&mut text, "vertices")?;
    text.find_word();
    if text.word() != Some("4") {
        return Err(text.error("expected 4 coordinates a vertex; curved meshes (`nodes`) are not supported"));
    }
    text.check_room(vertices, 4, "vertices")?;
    draft.reserve_vertices(vertices)?;
    each("vertex", vertices, |_| {
        text.find_word();
        text.numbers::<4>("one of 4 coordinates").map(|position| draft.push_vertex(&position))
    })?;
    text.end_file(&mut draft.warnings)?;
    if draft.data.pentatopes.as_flattened().iter().any(|&corner| corner as usize >= vertices) {
        read_elements(&mut { first_element }, elements, vertices, &mut draft)?;
    }
    Ok(draft)
}

/// Whether a text is a grid function. Fails at one whose numbers are not one for each vertex.
pub(super) fn is_grid_function(text: &str) -> Result<bool> {
    let mut words = text.split_whitespace();
    if words.next() == Some("FiniteElementSpace") {
        let [collection, _, components] =
            [words.nth(1), words.next(), words.next()].map(Option::unwrap_or_default);
        let is_linear =
            collection == "Linear" || (collection.starts_with("H1") && collection.ends_with("P1"));
        ensure!(
            is_linear && components == "1",
            Invalid,
            "values are one number for each vertex, so an MFEM grid function must be H1 of order 1, with VDim 1"
        );
        return Ok(true);
    }
    Ok(false)
}

/// Reads a section's name and the number after it.
fn section(text: &mut Scanner, name: &str) -> Result<usize> {
    text.find_word();
    if !text.peek().eq_ignore_ascii_case(name) {
        return Err(text.expected(format_args!("`{name}`")));
    }
    text.word();
    text.find_word();
    text.count("a whole number")
}

fn read_elements(text: &mut Scanner, count: usize, vertices: usize, draft: &mut Draft) -> Result<()> {
    each("element", count, |_| {
        text.find_word();
        draft.attributes.push(text.index("attribute", u32::MAX as usize)?);
        let geometry = text.count("a geometry code")?;
        if !PENTATOPE.contains(&geometry) {
            return Err(text.error(format_args!("geometry {geometry} is not a pentatope (8, 7 or 6)")));
        }
        let mut corners = [0; 5];
        for corner in &mut corners {
            *corner = text.index("vertex", vertices)?;
        }
        draft.data.pentatopes.push(corners);
        text.end_line()
    })
}
