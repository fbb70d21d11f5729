//! Tells formats apart by their content, and hands each to its reader.

use super::content::{Content, decode, nifti_version};
use super::keyword::Keyword;
use super::samples::Samples;
use super::scanner::{Scanner, line_at};
use super::{
    Draft, Format, ReadOptions, foreign, fourdo, geomview, level_sets, mfem, nifti, obj, off, stl, table,
};
use crate::error::{Error, Result};

pub(super) fn read(content: Content, options: &ReadOptions) -> Result<Draft> {
    let bytes = match content {
        Content::Array(source) => {
            return match table::NdArray::open(source)? {
                array if array.shape().len() == 4 => {
                    level_sets::of_samples(&Samples::of_array(array)?, options)
                }
                array => table::vertices::of_array(array, options),
            };
        }
        Content::Bytes(bytes) if let Some(version) = nifti_version(&bytes) => {
            return level_sets::of_samples(&nifti::read(bytes, version)?, options);
        }
        Content::Bytes(bytes) => bytes,
    };
    let (size, stl_size) = (bytes.len() as u64, stl::binary_size(&bytes));
    // A few writers pad a binary STL.
    if stl_size.is_some_and(|needed| (needed..needed + 50).contains(&size)) {
        return stl::read_binary(bytes.into_owned());
    }
    let text = decode(&bytes)?;
    foreign::refuse(&text)?;
    if let Some(zero) = memchr::memchr(0, text.trim_end_matches('\0').as_bytes()) {
        let as_stl = stl_size.map(|needed| format!(", which would need {needed} bytes and not {size}"));
        let message = message!(
            "a zero byte: the file is damaged text, or binary but neither .npy nor a whole STL{}",
            as_stl.unwrap_or_default()
        );
        return Err(Error::Syntax { line: line_at(text.as_bytes(), zero), message });
    }
    if let Some(draft) = read_by_keyword(&text)? {
        return Ok(draft);
    }
    foreign::refuse_counted_rows(&text)?;
    let unknown = || foreign::error("not a known format, and has no rows of numbers");
    let table = table::csv::read(&text, &|_| false)?.ok_or_else(unknown)?;
    foreign::refuse_sections(table.preamble(), table.rows())?;
    table::vertices::read(table, Format::Csv, &[], options)
}

/// Looks for a keyword at the start of a line, past any title, and gives up at a row of numbers.
fn read_by_keyword(text: &str) -> Result<Option<Draft>> {
    const TITLE_LINES: usize = 32;
    let (start, braced) = inside_braces(text);
    let (mut line, mut titles) = (start, 0);
    while titles < TITLE_LINES && line.find_word() {
        let words: Vec<_> = line.words().take(8).map(str::to_ascii_lowercase).collect();
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let is_number = |word: &&str| word.starts_with(|c: char| c.is_ascii_digit() || "+-−.".contains(c));
        let is_alone = words.get(1).is_none_or(|next| is_number(next) || *next == "binary");
        let keyword = |name| Keyword::parse(words[0], name).filter(|_| is_alone);
        let mut draft = match *words {
            _ if let Some(keyword) = keyword("OFF") => off::read(line, &keyword)?,
            _ if let Some(keyword) = keyword("SKEL") => geomview::read_skel(line, &keyword)?,
            _ if let Some(keyword) = keyword("VECT") => geomview::read_vect(line, &keyword)?,
            _ if foreign::is_geomview(line.peek())
                && (is_alone || braced || line.words().any(|w| w.contains('{'))) =>
            {
                return Err(foreign::error(&format!("a Geomview {}", line.peek().trim_end_matches('{'))));
            }
            _ if braced => {
                return Err(foreign::error("JSON, or a Geomview object with more than a mesh in its braces"));
            }
            ["4do", ..] if words.get(1).is_none_or(is_number) => fourdo::read(line)?,
            ["mfem", .., version] if version.starts_with('v') => mfem::read(line)?,
            ["finiteelementspace"] => {
                return Err(foreign::error("an MFEM grid function, which holds values"));
            }
            ["facet", "normal", ..] | ["endsolid", ..] => return stl::read_text(start).map(Some),
            ["v" | "vn" | "vt" | "vp", ref rest @ ..]
                if rest.iter().any(|word| word.ends_with('\\'))
                    || (rest.len() > 1 + usize::from(words[0] == "v") && rest[..2].iter().all(is_number)) =>
            {
                return obj::read(start).map(Some);
            }
            _ if words.len() > 2 && words.iter().all(is_number) => break,
            _ => {
                // Any number of OBJ's other statements may come before its first vertex.
                titles +=
                    usize::from(!["o", "g", "s", "f", "l", "vt", "mtllib", "usemtl"].contains(&words[0]));
                line.skip_line();
                continue;
            }
        };
        if titles > 0 {
            let title = warning!(Assumed, "the text above line {} is taken for a title", line.line());
            draft.warnings.insert(0, title);
        }
        return Ok(Some(draft));
    }
    Ok(None)
}

/// Geomview may write an object as `{ = OFF … }`. Gives the text within, and whether there were braces.
fn inside_braces(text: &str) -> (Scanner<'_>, bool) {
    let mut start = Scanner::new(text);
    let braced = start.find_word() && start.rest().starts_with('{');
    if braced {
        start = Scanner::new(text.trim_end_matches(|c: char| c == '}' || c.is_whitespace()));
        while start.find_word() && start.rest().starts_with(['{', '=']) {
            start.skip(1);
        }
    }
    (start, braced)
}
