//! Reads the tables that go with the main file into its draft.

use super::content::{Content, decode};
use super::draft::Draft;
use super::input::Input;
use super::options::ReadOptions;
use super::table::{self, Cell, Table};
use super::{foreign, mfem};
use crate::error::{Result, ensure};
use crate::message::Key;

/// Adds the elements of the tables that the options name.
pub(super) fn indices(draft: &mut Draft, options: &ReadOptions) -> Result<()> {
    if let Some(input) = &options.edges {
        let edges = elements(input, draft, options)?;
        append(&mut draft.data.edges, edges);
    }
    if let Some(input) = &options.tets {
        let tetrahedra = elements(input, draft, options)?;
        let colors = &mut draft.data.cell_colors;
        if !colors.is_empty() {
            colors.resize(colors.len() + tetrahedra.len(), None);
        }
        append(&mut draft.data.tetrahedra, tetrahedra);
    }
    if let Some(input) = &options.pentatopes {
        ensure!(
            draft.data.pentatopes.is_empty(),
            Invalid,
            "the file has pentatopes; leave out {}",
            Key("pentatopes")
        );
        draft.data.pentatopes = elements(input, draft, options)?;
    }
    if options.one_based && !options.has_tables() {
        draft.warnings.push(warning!(
            NoEffect,
            "{} has no effect without a table of indices",
            Key("one-based")
        ));
    }
    Ok(())
}

fn append<T>(list: &mut Vec<T>, more: Vec<T>) {
    if list.is_empty() { *list = more } else { list.extend(more) }
}

fn elements<const CORNERS: usize>(
    input: &Input,
    draft: &mut Draft,
    options: &ReadOptions,
) -> Result<Vec<[u32; CORNERS]>> {
    let ids = draft.ids.clone()?;
    let corners = with_table(&options.locate(input), draft, |table, draft| match table.rows() {
        0 => Ok(Vec::new()),
        _ => table::indices::read(table, CORNERS, draft, &ids, options.one_based),
    });
    corners.map(table::into_rows)
}

/// Adds the values that the options name, unless the table of vertices has supplied them.
pub(super) fn values(draft: &mut Draft, options: &ReadOptions) -> Result<()> {
    let Some(named) = options.values.as_ref().filter(|_| draft.value_name.is_none()) else { return Ok(()) };
    let (input, column) = options.values_table().unwrap_or_else(|| (options.locate(named), None));
    with_table(&input, draft, |table, draft| {
        ensure!(table.rows() > 0, Invalid, "there are no rows of numbers");
        table::values::read(table, column, draft, options.one_based)
    })?;
    draft.value_name =
        draft.value_name.take().or_else(|| Some(input.name().file_stem()?.to_string_lossy().into()));
    Ok(())
}

/// Hands a table to `interpret`, and names its input in the warnings that this adds.
fn with_table<T: Cell, Output>(
    input: &Input,
    draft: &mut Draft,
    interpret: impl FnOnce(Table<T>, &mut Draft) -> Result<Output>,
) -> Result<Output> {
    let earlier = draft.warnings.len();
    let output = input.open(|content| match content {
        Content::Array(source) => {
            interpret(table::NdArray::open(source)?.table(&|label| draft.has_id(label))?, draft)
        }
        Content::Bytes(bytes) => {
            let text = decode(&bytes)?;
            foreign::refuse(&text)?;
            let has_names = !mfem::is_grid_function(&text)?;
            let table = table::csv::read(&text, &|field| draft.has_id(field))?;
            if table.is_none() {
                ensure!(
                    text.trim().lines().count() <= 1,
                    Invalid,
                    "there are no rows of numbers or of known ids"
                );
                draft.warnings.push(warning!(Unseen, "the table has no rows"));
            }
            let mut table = table.unwrap_or_default();
            draft.warnings.append(&mut table.warnings);
            interpret(if has_names { table } else { table.without_names() }, draft)
        }
    })?;
    let own = draft.warnings.split_off(earlier);
    draft.warnings.extend(own.into_iter().map(|warning| warning.about(input.name().display())));
    Ok(output)
}
