//! MFEM's meshes of pentatopes.

use super::scanner::{Scanner, within};
use super::{Draft, Format};
use crate::error::Result;

/// The geometry codes of a pentatope: today's, and that of older files.
const PENTATOPE: [usize; 2] = [8, 6];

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
    for vertex in 0..vertices {
        text.find_word();
        let position = text.numbers::<4>("one of 4 coordinates");
        draft.push_vertex(&position.map_err(|error| within(error, "vertex", vertex))?);
    }
    text.end_file(&mut draft.warnings)?;
    if draft.data.pentatopes.as_flattened().iter().any(|&corner| corner as usize >= vertices) {
        read_elements(&mut { first_element }, elements, vertices, &mut draft)?;
    }
    Ok(draft)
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
    let mut read_one = || {
        text.find_word();
        draft.attributes.push(text.index("attribute", u32::MAX as usize)?);
        let geometry = text.count("a geometry code")?;
        if !PENTATOPE.contains(&geometry) {
            return Err(text.error(format_args!("geometry {geometry} is not a pentatope (8, or 6)")));
        }
        let mut corners = [0; 5];
        for corner in &mut corners {
            *corner = text.index("vertex", vertices)?;
        }
        draft.data.pentatopes.push(corners);
        text.end_line()
    };
    (0..count).try_for_each(|element| read_one().map_err(|error| within(error, "element", element)))
}
