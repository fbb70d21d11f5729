//! Wavefront OBJ, through `tobj`.
//!
//! The library is handed the geometry alone, in a plain spelling. Given the file itself it would
//! split the mesh at groups, drop and renumber vertices, and close polylines into faces.

use std::io::Cursor;

use super::scanner::Scanner;
use super::{Draft, Format};
use crate::error::{Error, Result};

pub(super) fn read(text: Scanner) -> Result<Draft> {
    text.check_memory(8.0)?;
    let plain = Plain::of(text, usize::MAX)?;
    let mut cursor = Cursor::new(&plain.text);
    let no_materials = |_: &_| Err(tobj::LoadError::OpenFileFailed);
    let models = match tobj::load_obj_buf(&mut cursor, &tobj::LoadOptions::default(), no_materials) {
        Ok((models, _)) => models,
        Err(error) => {
            return Err(Plain::of(text, cursor.position() as usize)?.source.error(error));
        }
    };
    let mut draft = Draft::new(Format::Obj, 3);
    if plain.colored {
        draft.warn_of_vertex_colors();
    }
    if plain.free_form {
        draft.warnings.push(warning!(LeftOut, "free-form curves and surfaces are left out"));
    }
    let Some(tobj::Model { mesh, .. }) = models.first() else { return Ok(draft) };
    mesh.positions.chunks_exact(3).for_each(|position| draft.push_vertex(position));
    let mut indices = mesh.indices.iter().copied();
    for &size in &mesh.face_arities {
        draft.data.faces.push(indices.by_ref().take(size as usize));
    }
    draft.extract_edges();
    Ok(draft)
}

struct Plain<'a> {
    text: String,
    vertices: usize,
    /// Whether any vertex has a colour.
    colored: bool,
    free_form: bool,
    /// On the last line that was rewritten.
    source: Scanner<'a>,
}

impl<'a> Plain<'a> {
    /// Rewrites lines until `length` bytes are written.
    fn of(source: Scanner<'a>, length: usize) -> Result<Self> {
        let mut plain = Self { text: String::new(), vertices: 0, colored: false, free_form: false, source };
        { source }.each_line(|line| {
            if plain.text.len() < length {
                plain.source = *line;
                plain.statement()?;
                *line = plain.source;
            }
            line.skip_line();
            Ok(())
        })?;
        Ok(plain)
    }

    fn statement(&mut self) -> Result<()> {
        match self.word() {
            Some("v" | "V") => self.vertex()?,
            Some("f" | "F") => {
                let corners = self.corners()?;
                self.write("f", &corners);
            }
            Some("l" | "L") => self.corners()?.windows(2).for_each(|ends| self.write("l", ends)),
            Some("curv" | "surf") => self.free_form = true,
            _ => {}
        }
        Ok(())
    }

    /// The next word of a statement, which a backslash continues on the next line.
    fn word(&mut self) -> Option<&'a str> {
        loop {
            let word = self.source.word()?;
            let Some(word) = word.strip_suffix('\\') else { return Some(word) };
            self.source.find_word();
            if !word.is_empty() {
                return Some(word);
            }
        }
    }

    fn vertex(&mut self) -> Result<()> {
        let words: Vec<_> = std::iter::from_fn(|| self.word()).collect();
        match *words {
            [_, _, _, weight] if weight.parse() != Ok(1.0) => return Err(self.four_numbers()),
            // A weight of 1 or a colour may follow.
            _ if matches!(words.len(), 3 | 4 | 6 | 7) => self.write("v", &words[..3]),
            _ => return Err(self.source.error("a vertex has three coordinates, and perhaps a colour")),
        }
        // Using each vertex as a point keeps it, and keeps it in its place.
        self.write("f", &["-1"]);
        self.vertices += 1;
        self.colored |= words.len() > 4;
        Ok(())
    }

    fn four_numbers(&self) -> Error {
        self.source.error(
            "an OBJ vertex has three coordinates; if these are four, write the file as 4DO or as a table",
        )
    }

    /// The vertex of each corner, without its texture coordinate and normal.
    fn corners(&mut self) -> Result<Vec<&'a str>> {
        let mut corners = Vec::new();
        while let Some(word) = self.word() {
            let corner = word.split('/').next().unwrap_or(word);
            // The library would find this only at the end of the file, with no line to name.
            if !corner.parse().is_ok_and(|index: isize| (1..=self.vertices).contains(&index.unsigned_abs())) {
                return Err(self.source.error(format_args!(
                    "{} is not among the {} vertices so far, numbered from 1",
                    super::scanner::quote(word),
                    self.vertices
                )));
            }
            corners.push(corner);
        }
        if corners.len() < 2 { Err(self.source.expected("a vertex index")) } else { Ok(corners) }
    }

    fn write(&mut self, command: &str, words: &[&str]) {
        self.text.push_str(command);
        words.iter().for_each(|word| self.text.extend([" ", word]));
        self.text.push('\n');
    }
}
