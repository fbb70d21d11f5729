//! Takes apart the list of columns and tables that `values` names.

use std::path::{Path, PathBuf};

use super::files;
use super::input::Input;
use super::options::ReadOptions;

/// An entry of the list. It is a column of the table of vertices if there is one of that name.
pub(crate) struct ValueSource {
    /// As it is written. What is in memory is no column, and has none.
    pub text: Option<PathBuf>,
    /// What it names otherwise, each with the columns that are asked for. Empty if there is no such file.
    pub tables: Vec<(Input, Option<String>)>,
}

impl ValueSource {
    pub fn column(&self) -> Option<&str> {
        self.text.as_ref()?.to_str()
    }
}

impl ReadOptions {
    /// Commas part the entries, unless they are in a file's name. Names after `FILE:NAME` are in that file too.
    pub(crate) fn value_sources(&self) -> Vec<ValueSource> {
        let source = |text: &Path| ValueSource {
            text: Some(text.into()),
            tables: Input::from(self.folder.join(text)).tables(),
        };
        let whole = match &self.values {
            None => return Vec::new(),
            Some(Input::Path(whole)) => whole,
            Some(input) => return vec![ValueSource { text: None, tables: input.tables() }],
        };
        let Some(text) = whole.to_str().filter(|_| !files::is_file(&self.folder.join(whole))) else {
            return vec![source(whole)];
        };
        let (mut rest, mut sources) = (&text.split(',').collect::<Vec<_>>()[..], Vec::new());
        let joined = |pieces: &[&str]| PathBuf::from(pieces.join(",").trim());
        let file_among = |pieces: &[&str]| {
            (1..=pieces.len()).find_map(|count| {
                let input = Input::from(self.folder.join(joined(&pieces[..count])));
                input.split().map(|(_, part)| (count, part.is_some()))
            })
        };
        while !rest.is_empty() {
            let (mut count, has_part) = file_among(rest).unwrap_or((1, false));
            while has_part && count < rest.len() && file_among(&rest[count..]).is_none() {
                count += 1;
            }
            sources.push(source(&joined(&rest[..count])));
            rest = &rest[count..];
        }
        sources
    }
}
