//! From the main table to vertices, with their fields and ids.

use super::super::draft::Draft;
use super::super::{Format, ReadOptions};
use super::ids::Ids;
use super::roles::Roles;
use super::{Cell, NdArray, Table, into_rows, paths};
use crate::error::{Result, ensure};
use crate::math::ndim::MAX_DIMENSION;
use crate::math::pca::{Components, components};
use crate::message::Key;

/// An array of three axes is paths, their steps and the columns.
pub fn of_array(array: NdArray, options: &ReadOptions) -> Result<Draft> {
    let shape = array.shape();
    let [paths, steps, width] = *shape else {
        return read(array.table(&|_| false)?, Format::Npy, &[], options);
    };
    ensure!(
        width <= MAX_DIMENSION || options.pca.is_some() || !options.columns.is_empty(),
        Invalid,
        "the shape {shape:?} is {paths} paths of {steps} steps in {width} dimensions, and the limit is \
         {MAX_DIMENSION}; swap the last two axes if the steps come last, or take components with {}",
        Key("pca").set(4)
    );
    read(array.table_over(2, &|_| false)?, Format::Npy, &[paths, steps], options)
}

/// `shape` is [that of the draft](Draft::shape).
pub fn read(mut table: Table<f64>, format: Format, shape: &[usize], options: &ReadOptions) -> Result<Draft> {
    if table.columns.len() > 4 {
        table.mark_unique_columns();
    }
    let Roles { axes, has_w, ids, path, fields, value_columns, warnings } = Roles::of(&table, options)?;
    let width = options.pca.map_or(axes.len(), |count| count as usize);
    let mut draft = Draft::new(format, if has_w { 4 } else { width });
    draft.shape = shape.into();
    draft.warnings = table.warnings.drain(..).chain(warnings).collect();
    (draft.fields, draft.value_columns, draft.blank_rows) =
        (fields, value_columns, table.blank_rows.split_off(0));
    if let Some(column) = ids.filter(|_| options.has_tables()) {
        let ids = Ids::of(&table, column);
        draft.ids = if ids.is_err() && table.columns[column].is_label() { Ok(Ids::Absent) } else { ids };
    }
    if table.find_cell(&axes, |cell| cell.is_nan() | cell.is_bad()).is_some() {
        table.check(&axes)?;
        let gap = table.find_cell(&axes, f64::is_nan);
        draft.first_gap = gap.map(|at| table.error(at, "is the first").message());
    }
    if options.asks_for_paths() || (options.paths.is_none() && !shape.is_empty()) {
        paths::join(&table, path, if draft.first_gap.is_some() { &axes } else { &[] }, &mut draft)?;
    }
    let mut names: Vec<_> = axes.iter().map(|&at| table.columns[at].name.clone()).collect();
    let mut cells = table.select(&axes)?;
    if options.pca.is_some() {
        let Components { scores, share } = components(cells, axes.len(), width, options.rescale)?;
        (cells, names) = (scores, (1..=width).map(|number| format!("PC{number}")).collect());
        let (columns, percent) = (axes.len(), 100.0 * share);
        let evened = if options.rescale { "rescaled " } else { "" };
        let held = warning!(
            LeftOut,
            "{width} components hold {percent:.1}% of the variance of the {columns} {evened}columns"
        );
        draft.warnings.extend((width < columns).then_some(held));
    }
    draft.axis_names = axis_names(names, has_w);
    add_vertices(&mut draft, cells, width, has_w)?;
    Ok(draft)
}

/// None at all, or one for each of at least four axes.
fn axis_names(mut names: Vec<String>, has_w: bool) -> Vec<String> {
    let w = names.pop_if(|_| has_w);
    names.resize(names.len().max(4 - usize::from(has_w)), String::new());
    names.extend(w);
    if names.iter().all(String::is_empty) { Vec::new() } else { names }
}

fn add_vertices(draft: &mut Draft, cells: Vec<f64>, width: usize, has_w: bool) -> Result<()> {
    if width == 4 {
        draft.data.vertices = into_rows(cells);
        return Ok(());
    }
    draft.reserve_vertices(cells.len() / width)?;
    cells.chunks_exact(width).for_each(|vertex| match *vertex {
        [x, w] if has_w => draft.push_vertex(&[x, 0.0, 0.0, w]),
        [x, y, w] if has_w => draft.push_vertex(&[x, y, 0.0, w]),
        _ => draft.push_vertex(vertex),
    });
    Ok(())
}
