//! Tables of edges, tetrahedra and pentatopes.

use super::super::draft::Draft;
use super::Table;
use super::ids::Ids;
use crate::error::{Error, Result};
use crate::message::Key;

/// The `needed` corners of each element in turn. The attributes of pentatopes go into the draft.
pub fn read(
    table: Table<u32>,
    needed: usize,
    draft: &mut Draft,
    ids: &Ids,
    from_1: bool,
) -> Result<Vec<u32>> {
    let (corners, key) = (choose_columns(&table, needed, draft, ids)?, Key("one-based"));
    // Vertices that have names may still be listed by their rows.
    let are_words = matches!(ids, Ids::Names(rows) if rows.keys().all(|id| id.parse::<f64>().is_err()));
    let ids = if are_words && table.check(&corners).is_ok() { &Ids::Absent } else { ids };
    if *ids == Ids::Absent {
        if !from_1 && table.find_cell(&corners, |index| index == 0).is_none() {
            draft.warnings.push(warning!(Assumed, "no index is 0; if the first vertex is 1, pass {key}"));
        }
        draft.settle_blank_rows(|n| {
            table.find_cell(&corners, |i| i as usize >= n + from_1 as usize).is_some()
        });
    } else if from_1 && !matches!(ids, Ids::From(_)) {
        draft.warnings.push(warning!(NoEffect, "{key} has no effect: the vertices have ids"));
    }
    ids.find(table, &corners, draft.data.vertices.len(), from_1)
}

fn choose_columns(table: &Table<u32>, needed: usize, draft: &mut Draft, ids: &Ids) -> Result<Vec<usize>> {
    const ATTRIBUTES: &str = "attribute attr material region tag group label";
    const UNUSED: &str = "weight length distance cost value edgeid elementid cellid element eid";
    const CORNERS: &str = "node vertex nodeid vertexid";
    const KEYS: [&str; 6] = ["", "", "edges", "faces", "tets", "pentatopes"];
    let numeric = table.columns_where(|column| !column.is_text && !column.is_called(UNUSED));
    let (mut attribute, mut corners): (Vec<_>, Vec<_>) =
        numeric.into_iter().partition(|&column| table.columns[column].is_called(ATTRIBUTES));
    if corners.len() > needed {
        corners.retain(|&at| table.columns[at].id_rank().is_none() || table.columns[at].is_called(CORNERS));
    }
    // The first corners of a path or a strip count the rows as ids do, but not past the last vertex.
    let may_be_corner = table.rows() <= draft.data.vertices.len() || matches!(ids, Ids::Numbers(_));
    let fillable = needed + usize::from(may_be_corner && attribute.is_empty());
    let most = needed + if needed == 5 { 2 } else { 1 };
    if (fillable + 1..=most).contains(&corners.len()) && table.counts_from(corners[0]).is_some() {
        let column = table.list(&[corners.remove(0)]);
        draft.warnings.push(warning!(LeftOut, "column {column} numbers the rows and is left out"));
    }
    if needed == 5 && corners.len() == 6 && attribute.is_empty() {
        attribute.extend(corners.pop());
        let doubt = table.counts_from(corners[0]).map_or("", |_| "; if the first holds ids, head it `id`");
        draft.warnings.push(warning!(Assumed, "column {} is the attribute{doubt}", table.list(&attribute)));
    }
    if let (5, Some(&column)) = (needed, attribute.first()) {
        table.check(&[column])?;
        draft.attributes = table.column(column).collect();
    }
    let (found, key) = (corners.len(), Key(KEYS[needed]));
    let mut hint = match found {
        _ if found == needed => return Ok(corners),
        _ if found == needed + 1 => {
            let (first, last) = (table.list(&corners[..needed]), table.list(&corners[1..]));
            format!("; they could be {first} or {last}, so remove the other, or head it `weight` or `id`")
        }
        2..=5 => format!("; rows of {found} go with {}", Key(KEYS[found])),
        _ => String::new(),
    };
    hint += if table.rows() == needed { "; if each column is an element, transpose the table" } else { "" };
    Err(Error::Invalid(message!("{key} needs {needed} columns of indices, and this has {found}{hint}")))
}
