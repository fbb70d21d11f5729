//! STL, binary and text, through `stl_io`. Corners at the same position become one vertex.

use std::io::Cursor;

use rustc_hash::FxHashMap;

use super::scanner::Scanner;
use super::{Draft, Format};
use crate::error::{Error, Result};
use crate::memory::ensure_room;
use crate::progress::Meter;

const COMMENT: usize = 80;

/// The size that a file would have as a binary STL. Its first word tells nothing, since binary
/// files may begin with `solid` too.
pub(super) fn binary_size(bytes: &[u8]) -> Option<u64> {
    let triangles = u32::from_le_bytes(*bytes.get(COMMENT..)?.first_chunk()?);
    Some(COMMENT as u64 + 4 + 50 * u64::from(triangles))
}

pub(super) fn read_binary(mut bytes: Vec<u8>) -> Result<Draft> {
    ensure_room(2.0 * bytes.len() as f64, "welding the triangles")?;
    bytes[..COMMENT].fill(0);
    weld(&bytes).map_err(|(triangle, error)| Error::Invalid(message!("triangle {triangle}: {error}")))
}

/// The library reads one solid in lower case, so it is handed all the facets as such.
pub(super) fn read_text(start: Scanner) -> Result<Draft> {
    start.check_memory(2.0)?;
    let (mut text, mut plain, mut ended) = (start, String::from("solid all\n"), false);
    text.each_line(|text| {
        let line = plain.len();
        text.words().for_each(|word| plain.extend([word, " "]));
        plain[line..].make_ascii_lowercase();
        ended = plain[line..].starts_with("endsolid");
        if ended || plain[line..].starts_with("solid") {
            plain.truncate(line);
        } else if plain[line..].starts_with("facet ") {
            // Normals are not used, and degenerate facets often have none that is finite.
            plain.replace_range(line.., "facet normal 0 0 0");
        }
        plain.push('\n');
        text.skip_line();
        Ok(())
    })?;
    if !ended {
        return Err(text.expected("`endsolid`"));
    }
    plain.push_str("endsolid\n");
    weld(plain.as_bytes()).map_err(|(triangle, error)| {
        let (mut text, mut facets) = (start, 0);
        while facets <= triangle && text.find_word() {
            facets += usize::from(text.peek().eq_ignore_ascii_case("facet"));
            text.skip_line();
        }
        text.error(format_args!("in the facet that starts here: {error}"))
    })
}

/// An error comes with the number of its triangle.
fn weld(bytes: &[u8]) -> Result<Draft, (usize, std::io::Error)> {
    let mut draft = Draft::new(Format::Stl, 3);
    let mut known = FxHashMap::default();
    let (mut cursor, meter) = (Cursor::new(bytes), Meter::start("welding triangles", 0));
    for (number, triangle) in stl_io::create_stl_reader(&mut cursor).map_err(|error| (0, error))?.enumerate()
    {
        let [a, b, c] = triangle.map_err(|error| (number, error))?.vertices.map(|corner| {
            // Adding zero makes −0 and +0 the same position.
            let position = corner.0.map(|coordinate| coordinate + 0.0);
            *known.entry(position.map(f32::to_bits)).or_insert_with(|| {
                draft.push_vertex(&position.map(f64::from));
                draft.data.vertices.len() as u32 - 1
            })
        });
        if number % 4096 == 4095 {
            meter.advance(4096);
        }
        if a != b && b != c && c != a {
            draft.data.faces.push([a, b, c]);
        }
    }
    Ok(draft)
}
