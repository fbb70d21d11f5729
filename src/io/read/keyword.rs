//! The first word of Geomview's formats, whose prefixes say what a vertex has.

use super::scanner::Scanner;
use crate::error::Result;

/// `[ST][C][N][digits][n]` and the name of a format, in any letter case.
pub(super) struct Keyword {
    name: &'static str,
    length: usize,
    digits: Option<usize>,
    /// Texture coordinates or colours follow each vertex.
    pub decorated: bool,
    /// A colour is among them.
    pub colored: bool,
    /// `N` announces normals and `n` a dimension.
    pub has_n: bool,
}

impl Keyword {
    /// Reads the start of a word: the first count may be joined to it.
    pub fn parse(word: &str, name: &'static str) -> Option<Self> {
        let mut places = word.as_bytes().windows(name.len()).take(12);
        let end = places.position(|place| place.eq_ignore_ascii_case(name.as_bytes()))?;
        let prefix = word[..end].to_ascii_lowercase();
        let bare = prefix.trim_start_matches("st").trim_start_matches('c');
        let digits = match bare.trim_matches('n') {
            "" => None,
            digits => Some(digits.parse().ok()?),
        };
        let (length, decorated) = (end + name.len(), bare.len() < end);
        let keyword = Self {
            name,
            length,
            digits,
            decorated,
            colored: prefix.contains('c'),
            has_n: bare.contains('n'),
        };
        word[length..].bytes().all(|byte| byte.is_ascii_digit()).then_some(keyword)
    }

    /// Moves from just before the keyword to the next word.
    pub fn skip(&self, text: &mut Scanner) -> Result<()> {
        text.skip(self.length);
        text.find_word();
        if text.peek().eq_ignore_ascii_case("binary") {
            return Err(
                text.error(format_args!("binary {} is not supported; save the file as text", self.name))
            );
        }
        Ok(())
    }

    /// The number of coordinates, which is read from the text if it `is_written` there.
    pub fn dimension(&self, text: &mut Scanner, is_written: bool) -> Result<usize> {
        let mut dimension = self.digits.unwrap_or(3);
        if is_written {
            // In `4nOFF` the 4 stands for one more coordinate.
            dimension = text.count("the dimension")?.saturating_add(self.digits.is_some().into());
            text.find_word();
        }
        if dimension == 0 { Err(text.error("the dimension is 0")) } else { Ok(dimension) }
    }
}
