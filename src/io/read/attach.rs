//! Reads the tables that go with the main file into its draft.

use super::content::{Content, decode};
use super::draft::Draft;
use super::input::Input;
use super::options::ReadOptions;
use super::table::values::Wanted;
use super::table::{self, Cell, NdArray, Table};
use super::{foreign, mfem};
use crate::error::{Result, ensure};
use crate::mesh::Field;
use crate::message::Key;

/// Adds the elements of the tables that the options name.
pub(super) fn indices(draft: &mut Draft, options: &ReadOptions) -> Result<()> {
    if let Some(input) = &options.edges {
        let edges = elements(input, draft, options)?;
        append(&mut draft.data.edges, edges);
    }
    if let Some(input) = &options.neighbors {
        let read =
            |table: Table<i32>, draft: &mut Draft| table::neighbors::read(table, draft, options.one_based);
        let edges = with_table(&options.locate(input), draft, read)?;
        let is_mixed = !draft.data.edges.is_empty();
        append(&mut draft.data.edges, edges);
        if is_mixed {
            draft.drop_repeated_edges();
        }
    }
    if let Some(input) = &options.faces {
        let triangles = elements::<3>(input, draft, options)?;
        let data = &mut draft.data;
        triangles.into_iter().for_each(|triangle| data.faces.push(triangle));
        if !data.face_colors.is_empty() {
            data.face_colors.resize(data.faces.len(), None);
        }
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

/// Adds the fields that the options name, between those that the table of vertices has supplied.
pub(super) fn values(draft: &mut Draft, options: &ReadOptions) -> Result<()> {
    let supplied = std::mem::take(&mut draft.value_columns);
    let is_supplied = |column: Option<&str>| supplied.iter().any(|name| Some(&**name) == column);
    if is_supplied(options.values_column()) {
        return Ok(());
    }
    let mut place = 0;
    for mut source in options.value_sources() {
        if is_supplied(source.column()) {
            place += 1;
            continue;
        }
        if source.tables.is_empty() {
            source.tables.extend(source.text.map(|text| (options.folder.join(text).into(), None)));
        }
        for (input, columns) in &source.tables {
            let as_classes = options.classes && place == 0;
            let wanted = Wanted { columns: columns.as_deref(), as_classes, stem: &input.stem() };
            for field in fields(input, &wanted, draft, options.one_based)? {
                draft.fields.insert(place, field);
                place += 1;
            }
        }
    }
    Ok(())
}

fn fields(input: &Input, wanted: &Wanted, draft: &mut Draft, from_1: bool) -> Result<Vec<Field>> {
    with_content(input, draft, |content, draft| match content {
        Content::Array(source) => {
            let table = table::values::of_array(NdArray::open(source)?, draft)?;
            table::values::read(table, wanted, draft, from_1)
        }
        Content::Bytes(bytes) => {
            let text = decode(&bytes)?;
            let table = match text_table(&text, draft)? {
                Some(table) if !table.is_words() => table,
                _ => table::words::read(&text, draft.data.vertices.len())?,
            };
            table::values::read(table, wanted, draft, from_1)
        }
    })
}

/// Hands a table of indices to `interpret`.
fn with_table<T: Cell, Output>(
    input: &Input,
    draft: &mut Draft,
    interpret: impl FnOnce(Table<T>, &mut Draft) -> Result<Output>,
) -> Result<Output> {
    with_content(input, draft, |content, draft| match content {
        Content::Array(source) => {
            interpret(NdArray::open(source)?.table(&|label| draft.has_id(label))?, draft)
        }
        Content::Bytes(bytes) => {
            let text = decode(&bytes)?;
            let table = text_table(&text, draft)?;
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
            interpret(table, draft)
        }
    })
}

/// `None` if there is no row of numbers.
fn text_table<'a, T: Cell>(text: &'a str, draft: &Draft) -> Result<Option<Table<'a, T>>> {
    foreign::refuse(text)?;
    let has_names = !mfem::is_grid_function(text)?;
    let table = table::csv::read(text, &|field| draft.has_id(field))?;
    Ok(table.map(|table| if has_names { table } else { table.without_names() }))
}

/// Names the input in the warnings that `read` adds.
fn with_content<Output>(
    input: &Input,
    draft: &mut Draft,
    read: impl FnOnce(Content, &mut Draft) -> Result<Output>,
) -> Result<Output> {
    let earlier = draft.warnings.len();
    let output = input.open(|content| read(content, draft))?;
    let own = draft.warnings.split_off(earlier);
    draft.warnings.extend(own.into_iter().map(|warning| warning.about(input.name().display())));
    Ok(output)
}
