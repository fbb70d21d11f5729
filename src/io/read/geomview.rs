//! Geomview's edge lists, SKEL and VECT. Lines may break anywhere, but a SKEL polyline ends its line,
//! since a colour may follow it.

use super::keyword::Keyword;
use super::scanner::{Scanner, each};
use super::{Draft, Format};
use crate::error::Result;

/// Reads from just before the keyword.
pub(super) fn read_skel(mut text: Scanner, keyword: &Keyword) -> Result<Draft> {
    let mut draft = start(&mut text, keyword, Format::Skel)?;
    let vertices = count(&mut text, "the number of vertices")?;
    let polylines = count(&mut text, "the number of polylines")?;
    read_vertices(&mut text, vertices, keyword, &mut draft)?;
    let mut colored = false;
    each("polyline", polylines, |_| {
        let mut previous = None;
        for _ in 0..count(&mut text, "its size")? {
            text.find_word();
            let vertex = text.index("vertex", vertices)?;
            draft.data.edges.extend(previous.replace(vertex).map(|from| [from, vertex]));
        }
        if let components @ (1 | 3 | 4) = text.words().count() {
            colored = true;
            (0..components).try_for_each(|_| text.number("a colour component").map(drop))?;
        }
        text.end_line()
    })?;
    end(text, colored, draft)
}

/// Reads from just before the keyword.
pub(super) fn read_vect(mut text: Scanner, keyword: &Keyword) -> Result<Draft> {
    let mut draft = start(&mut text, keyword, Format::Vect)?;
    let polylines = count(&mut text, "the number of polylines")?;
    let vertices = count(&mut text, "the number of vertices")?;
    let colors = count(&mut text, "the number of colours")?;
    text.check_room(vertices, draft.dimension, "vertices")?;

    let mut listed = 0;
    each("polyline", polylines, |_| {
        text.find_word();
        let sign = ["-", "−"].into_iter().find(|sign| text.peek().starts_with(sign));
        text.skip(sign.map_or(0, str::len));
        let size = text.count("its size, negative if it is closed")?;
        if size > vertices - listed {
            return Err(text.error(format_args!("the sizes add up to more than the {vertices} vertices")));
        }
        let (first, end) = (listed as u32, (listed + size) as u32);
        draft.data.edges.extend((first + 1..end).map(|vertex| [vertex - 1, vertex]));
        draft.data.edges.extend((sign.is_some() && size > 2).then(|| [end - 1, first]));
        listed += size;
        Ok(())
    })?;
    if listed < vertices {
        return Err(
            text.error(format_args!("the sizes add up to {listed}, but there are {vertices} vertices"))
        );
    }
    each("polyline", polylines, |_| count(&mut text, "its number of colours").map(drop))?;
    read_vertices(&mut text, vertices, keyword, &mut draft)?;
    each("colour", colors, |_| (0..4).try_for_each(|_| number(&mut text, "one of 4 components").map(drop)))?;
    end(text, colors > 0, draft)
}

fn start(text: &mut Scanner, keyword: &Keyword, format: Format) -> Result<Draft> {
    keyword.skip(text)?;
    Ok(Draft::new(format, keyword.dimension(text, keyword.has_n)?))
}

fn read_vertices(text: &mut Scanner, count: usize, keyword: &Keyword, draft: &mut Draft) -> Result<()> {
    text.check_room(count, draft.dimension, "vertices")?;
    draft.reserve_vertices(count)?;
    if keyword.colored {
        draft.warn_of_vertex_colors();
    }
    let (what, mut coordinates) = (format!("one of {} coordinates", draft.dimension), Vec::new());
    each("vertex", count, |_| {
        coordinates.clear();
        for _ in 0..draft.dimension + if keyword.colored { 4 } else { 0 } {
            coordinates.push(number(text, &what)?);
        }
        draft.push_vertex(&coordinates[..draft.dimension]);
        Ok(())
    })
}

fn end(mut text: Scanner, colored: bool, mut draft: Draft) -> Result<Draft> {
    text.end_file(&mut draft.warnings)?;
    draft.warnings.extend(colored.then(|| warning!(LeftOut, "the colours of the polylines are left out")));
    draft.drop_repeated_edges();
    Ok(draft)
}

fn count(text: &mut Scanner, what: &str) -> Result<usize> {
    text.find_word();
    text.count(what)
}

fn number(text: &mut Scanner, what: &str) -> Result<f64> {
    text.find_word();
    text.number(what)
}
