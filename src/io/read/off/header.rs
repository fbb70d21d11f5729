//! The keyword and the counts, which together tell the dialect.

use super::super::keyword::Keyword;
use super::super::scanner::Scanner;
use crate::error::Result;

pub(super) struct Header {
    pub dimension: usize,
    pub vertices: usize,
    pub faces: usize,
    /// The counts of cells, of 4-faces and so on. Geomview's dialects have none.
    pub higher: Vec<usize>,
    /// Whether more than coordinates stands on a vertex's line.
    pub decorated: bool,
    /// Whether elements follow each other on one line, which leaves no place for colours.
    pub flowing: bool,
}

impl Header {
    /// Reads from just before the keyword.
    pub fn read(text: &mut Scanner, keyword: &Keyword) -> Result<Self> {
        keyword.skip(text)?;
        let has_dimension = keyword.has_n && !matches!(text.words().take(4).count(), 2 | 3);
        let dimension = keyword.dimension(text, has_dimension)?;

        let usual = if has_dimension { 3 } else { dimension.max(2) };
        let on_line = text.words().count();
        let crowded = on_line > usual.max(3) + 1;
        let vertices = text.count("the number of vertices")?;
        let faces = text.count("the number of faces")?;
        let later = (2..if crowded { usual } else { on_line }).map(|_| text.count("a count"));
        // The first of these counts the edges. It is often wrong, and edges are not listed.
        let higher = later.collect::<Result<Vec<_>>>()?.into_iter().skip(1).collect();

        let mut ahead = *text;
        ahead.find_word();
        ahead.skip_line();
        let flowing = crowded || (vertices > 1 && !ahead.find_word());
        let decorated = keyword.decorated || (keyword.has_n && !has_dimension);
        Ok(Self { dimension, vertices, faces, higher, decorated, flowing })
    }
}
