//! The keyword and the counts, which together tell the dialect.

use super::super::scanner::Scanner;
use crate::error::Result;

/// `[ST][C][N][digits][n]OFF`, in any letter case.
pub(in super::super) struct Keyword {
    length: usize,
    digits: Option<usize>,
    /// Texture coordinates or colours follow each vertex.
    decorated: bool,
    /// A colour is among them.
    pub colored: bool,
    /// `N` announces normals and `n` a dimension. The counts tell which is meant.
    has_n: bool,
}

impl Keyword {
    /// Reads the start of a word: the first count may be joined to it.
    pub fn parse(word: &str) -> Option<Self> {
        let end = word.as_bytes().windows(3).take(12).position(|three| three.eq_ignore_ascii_case(b"off"))?;
        let prefix = word[..end].to_ascii_lowercase();
        let bare = prefix.trim_start_matches("st").trim_start_matches('c');
        let digits = match bare.trim_matches('n') {
            "" => None,
            digits => Some(digits.parse().ok()?),
        };
        let keyword = Self {
            length: end + 3,
            digits,
            decorated: bare.len() < end,
            colored: prefix.contains('c'),
            has_n: bare.contains('n'),
        };
        word[end + 3..].bytes().all(|byte| byte.is_ascii_digit()).then_some(keyword)
    }
}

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
        text.skip(keyword.length);
        text.find_word();
        if text.peek().eq_ignore_ascii_case("binary") {
            return Err(text.error("binary OFF is not supported; save the file as text"));
        }
        let has_dimension = keyword.has_n && !matches!(text.words().take(4).count(), 2 | 3);
        let mut dimension = keyword.digits.unwrap_or(3);
        if has_dimension {
            // In `4nOFF` the 4 stands for one more coordinate.
            dimension = text.count("the dimension")?.saturating_add(keyword.digits.is_some().into());
            text.find_word();
        }
        if dimension == 0 {
            return Err(text.error("the dimension is 0"));
        }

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
