//! The OFF family: Stella4D's and Miratope's polytopes of any dimension, and Geomview's dialects.
//!
//! After the header come the vertices, then a block for each rank whose elements list those of the
//! rank below. Each element has a line to itself, so a number too few or too many is reported where
//! it stands instead of shifting everything after it. Only a file on one line is read as a stream.

mod colors;
mod header;

use colors::Colors;
use header::Header;

use super::keyword::Keyword;
use super::scanner::{Scanner, each};
use super::{Draft, Format};
use crate::error::Result;
use crate::mesh::IndexLists;

/// Reads from just before the keyword.
pub(super) fn read(mut text: Scanner, keyword: &Keyword) -> Result<Draft> {
    let header = Header::read(&mut text, keyword)?;
    text.check_room(header.vertices, header.dimension, "vertices")?;
    text.check_room(header.faces, 2, "faces")?;
    text.check_room(header.higher.first().copied().unwrap_or(0), 2, "cells")?;

    let mut draft = Draft::new(Format::Off(header.dimension), header.dimension);
    draft.reserve_vertices(header.vertices)?;
    if read_vertices(&mut text, &header, &mut draft)? || keyword.colored {
        draft.warn_of_vertex_colors();
    }
    text.check_memory(2.5)?;
    let faces = read_block(&mut text, &header, ("face", header.faces), ("vertex", header.vertices))?;
    let mut cells = Block::default();
    let mut below = ("face".to_owned(), header.faces);
    for (rank, &count) in (3..).zip(&header.higher) {
        // Some writers also count the polytope itself, without listing it.
        if rank >= header.dimension && !text.find_word() {
            break;
        }
        let name = if rank == 3 { "cell".to_owned() } else { format!("{rank}-face") };
        let block = read_block(&mut text, &header, (&name, count), (&below.0, below.1))?;
        if rank == 3 {
            cells = block;
        }
        below = (name, count);
    }
    text.end_file(&mut draft.warnings)?;

    let in_bytes = faces.colors.in_bytes || cells.colors.in_bytes;
    draft.data.face_colors = faces.colors.resolve(header.faces, in_bytes);
    draft.data.faces = faces.lists;
    if header.dimension == 4 {
        draft.data.cell_colors = cells.colors.resolve(cells.lists.len(), in_bytes);
        draft.data.cells = cells.lists;
    } else if header.dimension > 4 {
        draft.cells_left_out = cells.lists.len();
    }
    draft.extract_edges();
    Ok(draft)
}

/// Tells whether colours follow the vertices, which many writers do not announce.
fn read_vertices(text: &mut Scanner, header: &Header, draft: &mut Draft) -> Result<bool> {
    let what = format!("one of {} coordinates", header.dimension);
    let (mut coordinates, mut colored) = (Vec::new(), false);
    each("vertex", header.vertices, |vertex| {
        text.find_word();
        coordinates.clear();
        for _ in 0..header.dimension {
            if header.flowing {
                text.find_word();
            }
            coordinates.push(text.number(&what)?);
        }
        draft.push_vertex(&coordinates);
        if header.decorated {
            text.skip_line();
        } else if !header.flowing && (colored || vertex == 0) && matches!(text.words().count(), 3 | 4) {
            colored = true;
            text.skip_line();
        }
        if header.flowing { Ok(()) } else { text.end_line() }
    })?;
    Ok(colored)
}

#[derive(Default)]
struct Block {
    lists: IndexLists,
    colors: Colors,
}

fn read_block(
    text: &mut Scanner,
    header: &Header,
    (name, count): (&str, usize),
    (part, parts): (&str, usize),
) -> Result<Block> {
    let mut block = Block::default();
    let mut list = Vec::new();
    each(name, count, |element| {
        text.find_word();
        list.clear();
        for _ in 0..text.count("its size")? {
            if header.flowing {
                text.find_word();
            }
            list.push(text.index(part, parts)?);
        }
        if list.is_empty() {
            return Err(text.error("its size is 0"));
        }
        block.lists.push(list.iter().copied());
        if !header.flowing && text.has_word() {
            block.colors.read(text, element, header.higher.is_empty())?;
        }
        Ok(())
    })?;
    Ok(block)
}
