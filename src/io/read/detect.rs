//! Tells formats apart by their content, and hands each to its reader.

use super::content::{Content, decode};
use super::scanner::{Scanner, line_at};
use super::{Draft, Format, ReadOptions, fourdo, mfem, obj, off, stl, table};
use crate::error::{Error, Result, ensure};

pub(super) fn read(content: Content, options: &ReadOptions) -> Result<Draft> {
    let bytes = match content {
        Content::Npy(stream) => {
            return table::vertices::read(table::npy::read(stream)?, Format::Npy, options);
        }
        Content::Bytes(bytes) => bytes,
    };
    let (size, stl_size) = (bytes.len() as u64, stl::binary_size(&bytes));
    // A few writers pad a binary STL.
    if stl_size.is_some_and(|needed| (needed..needed + 50).contains(&size)) {
        return stl::read_binary(bytes.into_owned());
    }
    let text = decode(&bytes)?;
    if let Some(zero) = memchr::memchr(0, text.trim_end_matches('\0').as_bytes()) {
        let as_stl = stl_size.map(|needed| format!(", which would need {needed} bytes and not {size}"));
        let message = format!(
            "a zero byte: the file is damaged text, or binary but neither .npy nor a whole STL{}",
            as_stl.unwrap_or_default()
        );
        return Err(Error::Syntax { line: line_at(text.as_bytes(), zero), message: message.into() });
    }
    if let Some(draft) = read_by_keyword(&text)? {
        return Ok(draft);
    }
    let unknown = "there are no rows of numbers, and no sign of OFF, 4DO, MFEM, OBJ or STL";
    let table = table::csv::read(&text)?.ok_or_else(|| Error::Invalid(unknown.into()))?;
    table::vertices::read(table, Format::Csv, options)
}

/// Looks for a keyword at the start of a line, past any title, and gives up at a row of numbers.
fn read_by_keyword(text: &str) -> Result<Option<Draft>> {
    const TITLE_LINES: usize = 32;
    refuse_foreign(text)?;
    let start = Scanner::new(text);
    let mut line = start;
    for skipped in 0..TITLE_LINES {
        line.find_word();
        let words: Vec<_> = line.words().take(8).map(str::to_ascii_lowercase).collect();
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let is_number = |word: &&str| word.starts_with(|c: char| c.is_ascii_digit() || "+-−.".contains(c));
        let mut draft = match *words {
            ["4do"] => fourdo::read(line)?,
            ["4do", version, ..] if is_number(&version) => fourdo::read(line)?,
            ["mfem", .., version] if version.starts_with('v') => mfem::read(line)?,
            ["facet", "normal", ..] | ["endsolid", ..] => return stl::read_text(start).map(Some),
            ["v", x, y, _, ..] if is_number(&x) && is_number(&y) => return obj::read(start).map(Some),
            [first, ref rest @ ..]
                if let Some(keyword) = off::Keyword::parse(first)
                    && rest.first().is_none_or(|next| is_number(next) || *next == "binary") =>
            {
                off::read(line, &keyword)?
            }
            _ if words.len() > 2 && words.iter().all(is_number) => break,
            _ => {
                line.skip_line();
                continue;
            }
        };
        if skipped > 0 {
            draft
                .warnings
                .insert(0, warning!(Assumed, "the text above line {} is taken for a title", line.line()));
        }
        return Ok(Some(draft));
    }
    Ok(None)
}

/// These formats hold rows of numbers, which must not be taken for a table.
fn refuse_foreign(text: &str) -> Result<()> {
    const SIGNATURES: [(&str, &str); 8] = [
        ("ply\n", "PLY"),
        ("ply\r", "PLY"),
        ("# vtk DataFile", "VTK"),
        ("MeshVersionFormatted", "a Medit mesh"),
        ("$MeshFormat", "a Gmsh mesh"),
        ("<", "XML or HTML"),
        ("{", "JSON"),
        ("version https://git-lfs", "a Git LFS pointer"),
    ];
    for (signature, name) in SIGNATURES {
        ensure!(
            !text.trim_start().starts_with(signature),
            Invalid,
            "the file is {name}; the formats read are OFF, 4DO, MFEM, OBJ, STL, CSV and .npy"
        );
    }
    Ok(())
}
