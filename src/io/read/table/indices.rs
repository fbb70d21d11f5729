//! Tables of edges, tetrahedra and pentatopes.

use rustc_hash::FxHashMap;

use super::super::{Draft, Input, ReadOptions};
use super::{Table, into_rows, with_table};
use crate::error::{Error, Result, ensure};

/// Adds the elements of the tables that the options name.
pub(in super::super) fn attach(draft: &mut Draft, options: &ReadOptions) -> Result<()> {
    if let Some(path) = &options.edges {
        let edges = read(path, "--edges", draft, options)?.0;
        append(&mut draft.data.edges, edges);
    }
    if let Some(path) = &options.tets {
        let tetrahedra = read(path, "--tets", draft, options)?.0;
        let colors = &mut draft.data.cell_colors;
        if !colors.is_empty() {
            colors.resize(colors.len() + tetrahedra.len(), None);
        }
        append(&mut draft.data.tetrahedra, tetrahedra);
    }
    if let Some(path) = &options.pentatopes {
        ensure!(draft.data.pentatopes.is_empty(), Invalid, "the file has pentatopes; leave out --pentatopes");
        (draft.data.pentatopes, draft.attributes) = read(path, "--pentatopes", draft, options)?;
    }
    Ok(())
}

fn append<T>(list: &mut Vec<T>, more: Vec<T>) {
    if list.is_empty() { *list = more } else { list.extend(more) }
}

/// The corners of each element, and the attributes if they are pentatopes that have some.
fn read<const CORNERS: usize>(
    path: &Input,
    flag: &str,
    draft: &mut Draft,
    options: &ReadOptions,
) -> Result<(Vec<[u32; CORNERS]>, Vec<u32>)> {
    let (vertices, ids) = (draft.data.vertices.len(), &draft.ids);
    with_table(&options.locate(path), &mut draft.warnings, |table: Table<u32>, warnings| {
        if table.rows() == 0 {
            return Ok(Default::default());
        }
        let count_may_be_corner = table.rows() <= vertices || !ids.is_empty();
        let (corners, attribute) = choose_columns(&table, CORNERS, flag, count_may_be_corner, warnings)?;
        table.check(attribute.as_slice())?;
        let attributes = attribute.map_or_else(Vec::new, |column| table.column(column).collect());
        let indices = if ids.is_empty() {
            by_position(table, &corners, vertices, options.one_based, warnings)?
        } else {
            by_id(table, &corners, ids)?
        };
        Ok((into_rows(indices), attributes))
    })
}

/// The columns of the corners, and that of a pentatope's attribute. A first column that counts the rows
/// need not be ids: the first corners of a path or a strip count them too, unless there are too few vertices.
fn choose_columns(
    table: &Table<u32>,
    needed: usize,
    flag: &str,
    count_may_be_corner: bool,
    warnings: &mut Vec<crate::Warning>,
) -> Result<(Vec<usize>, Option<usize>)> {
    const ATTRIBUTES: [&str; 7] = ["attribute", "attr", "material", "region", "tag", "group", "label"];
    const MEASURES: [&str; 5] = ["weight", "length", "distance", "cost", "value"];
    let called = |column: usize, names: &[&str]| table.columns[column].is_called(names);
    let mut corners = table.numeric_columns();
    let mut attribute = corners.iter().copied().find(|&column| called(column, &ATTRIBUTES));
    corners.retain(|&column| !called(column, &ATTRIBUTES) && !called(column, &MEASURES));
    let most = needed + if needed == 5 { 2 } else { 1 };
    // Only a column beyond all that the corners and one more number could fill is surely ids.
    let fillable = needed + usize::from(count_may_be_corner && attribute.is_none());
    if (needed + 1..=most).contains(&corners.len())
        && let Some(ids) = table.remove_ids(&mut corners, fillable)
        && !table.is_headed_id(ids)
    {
        warnings.push(warning!(Assumed, "column {} numbers the rows and is left out", table.list([ids])));
    }
    if needed == 5 && corners.len() == 6 && attribute.is_none() {
        attribute = corners.pop();
        let doubt = if table.counts_rows(corners[0]) { "; if the first holds ids, head it `id`" } else { "" };
        warnings.push(warning!(Assumed, "column {} is read as the attribute{doubt}", table.list(attribute)));
    }
    let (found, rows) = (corners.len(), table.rows());
    if found != needed {
        let mut message = format!("{flag} needs {needed} columns of indices, and this has {found}");
        if found == needed + 1 {
            let [first, last] = [&corners[..needed], &corners[1..]].map(|some| table.list(some.to_vec()));
            message += &format!(
                "; they could be {first} or {last}, so remove the other, or head it `weight` or `id`"
            );
        }
        message += match found {
            2 => "; pairs go with --edges",
            4 => "; fours go with --tets",
            5 => "; fives go with --pentatopes",
            _ => "",
        };
        if rows == needed {
            message += "; if each column is an element, transpose the table";
        }
        return Err(Error::Invalid(message.into()));
    }
    Ok((corners, attribute.filter(|_| needed == 5)))
}

fn by_position(
    table: Table<u32>,
    columns: &[usize],
    vertices: usize,
    one_based: bool,
    warnings: &mut Vec<crate::Warning>,
) -> Result<Vec<u32>> {
    let (first, count) = (u32::from(one_based), u32::try_from(vertices).unwrap_or(u32::MAX - 1));
    let has_zero = table.find_cell(columns, |index| index == 0).is_some();
    if let Some(at) = table.find_cell(columns, |index| index.wrapping_sub(first) >= count) {
        table.check(columns)?;
        let hint = match (one_based, has_zero) {
            (false, false) => "; if the first vertex is 1, pass --one-based",
            (true, true) => "; if the first vertex is 0, leave out --one-based",
            _ => "",
        };
        let complaint =
            format!("is out of range: there are {vertices} vertices, numbered from {first}{hint}");
        return Err(table.error(at, complaint));
    }
    if !one_based && !has_zero {
        warnings.push(warning!(Assumed, "no index is 0; if the first vertex is 1, pass --one-based"));
    }
    let mut indices = table.select(columns);
    if one_based {
        indices.iter_mut().for_each(|index| *index -= 1);
    }
    Ok(indices)
}

/// Where the vertices have ids that are not their row numbers, elements refer to those.
fn by_id(table: Table<u32>, columns: &[usize], ids: &[f64]) -> Result<Vec<u32>> {
    table.check(columns)?;
    let mut rows = FxHashMap::default();
    for (row, &id) in (0..).zip(ids) {
        let is_new = f64::from(id as u32) == id && rows.insert(id as u32, row).is_none();
        ensure!(is_new, Invalid, "the vertices' id {id} is repeated, negative or not whole");
    }
    match table.find_cell(columns, |id| !rows.contains_key(&id)) {
        Some(at) => Err(table.error(at, "is not in the id column of the vertices")),
        None => Ok(table.select(columns).iter().map(|id| rows[id]).collect()),
    }
}
