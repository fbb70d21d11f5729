//! Which columns of a table are the coordinates. Where that is not plain, the user is asked.

use super::Table;
use crate::error::{Error, Result, ensure};
use crate::math::ndim::MAX_DIMENSION;
use crate::message::Key;

/// The columns of the axes, and whether the last of them is w by its name.
pub fn choose(table: &Table<f64>, spare: &[usize], values: &[usize]) -> Result<(Vec<usize>, bool)> {
    let called = |at: usize, names| table.columns[at].is_called(names);
    let only = |name| <[usize; 1]>::try_from(table.columns_where(|column| column.is_called(name))).ok();
    let xyz = ["x", "y", "z"].into_iter().map(only).collect::<Option<Vec<_>>>().unwrap_or_default().concat();
    // The w of u, v and w is a velocity.
    let follows_u_v = |at| at > 1 && called(at - 2, "u") && called(at - 1, "v");
    let is_w = |&at: &usize| called(at, "t time") || (called(at, "w") && !follows_u_v(at));
    let is_time = |at: &usize| is_w(at) || table.columns[*at].is_time();
    let fourth: [Vec<usize>; 4] = [
        spare.iter().copied().filter(is_w).collect(),
        spare.iter().copied().filter(is_time).collect(),
        values.iter().copied().filter(|at| (!xyz.is_empty() || spare.len() < 4) && is_time(at)).collect(),
        (0..table.columns.len()).filter(|at| !xyz.is_empty() && is_w(at)).collect(),
    ];
    let fourth = fourth.into_iter().find(|found| !found.is_empty()).unwrap_or_default();
    let others = Vec::from_iter(spare.iter().copied().filter(|at| !fourth.contains(at) && !xyz.contains(at)));
    let is_transposed = table.rows() == 4 && others.len() > 8;
    let mut axes = [&xyz[..], &others].concat();
    match (xyz.len(), fourth.len(), others.len()) {
        (3, 1, _) | (0, 1, 1..=3) => return Ok(([&axes[..axes.len().min(3)], &fourth].concat(), true)),
        (3, 0, 1) if table.columns.len() > 4 + values.len() => {}
        (3, 0, 0 | 1) | (0, 0, 2..=MAX_DIMENSION) if !is_transposed => return Ok((axes, false)),
        _ => {}
    }
    let count = spare.len();
    ensure!(count > 1, Invalid, "vertices need a column for each axis, and this has {count} of numbers");
    axes.truncate(4 - fourth.len().min(1));
    let spell = |&at: &usize| {
        let name = table.columns[at].name.clone();
        let is_word =
            name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        if is_word && table.find(&name, "").is_ok() { name } else { (at + 1).to_string() }
    };
    Err(Error::Invalid(message!(
        "it is not plain which columns are the coordinates, among {}; choose them, as in {}{}",
        table.list(&table.columns_where(|column| !column.is_text)),
        Key("columns").set(Vec::from_iter(axes.iter().chain(fourth.first()).map(spell)).join(",")),
        match (is_transposed, count > MAX_DIMENSION) {
            (true, _) => ", or transpose the table if each of its 4 rows is an axis".into(),
            (_, true) =>
                format!(", or take the leading components of all {count} with {}", Key("pca").set(4)),
            _ => String::new(),
        }
    )))
}

/// Whether the names of the axes, or else their order, leave nothing to say.
pub fn are_evident(table: &Table<f64>, axes: &[usize], has_w: bool, values: &[usize]) -> bool {
    let names = ["x", "y", "z", if values.is_empty() { "w t time" } else { "w" }];
    let named = axes.iter().zip(names).filter(|&(&at, name)| table.columns[at].is_called(name)).count();
    let aside = (0..table.columns.len())
        .filter(|at| values.contains(at) || table.columns[*at].id_rank().is_some())
        .count();
    let in_order =
        axes.is_sorted() && axes.len() + aside == table.columns.len() && (axes.len() == 4 || !has_w);
    let counts =
        table.rows() > 3 && table.columns[axes[0]].name.is_empty() && table.counts_from(axes[0]).is_some();
    axes.len() <= 4 && (named == axes.len() || (in_order && named < 3 && !counts))
}

pub fn describe(table: &Table<f64>, axes: &[usize], has_w: bool) -> String {
    if axes.len() > 4 {
        return format!("{} columns are read as coordinates: {}", axes.len(), table.list(axes));
    }
    let names = ["x", "y", "z", "w"][..axes.len() - usize::from(has_w)].iter().chain(&["w"]);
    Vec::from_iter(names.zip(axes).map(|(name, &at)| format!("{name} is column {}", table.list(&[at]))))
        .join(", ")
}
