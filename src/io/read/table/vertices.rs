//! Which columns of a table are the coordinates. Where that is not plain, the user is asked.

use super::super::draft::Draft;
use super::super::{Format, ReadOptions};
use super::ids::Ids;
use super::{Cell, Table, into_rows};
use crate::error::{Error, Result, ensure};
use crate::math::ndim::MAX_DIMENSION;
use crate::message::Key;

pub fn read(mut table: Table<f64>, format: Format, options: &ReadOptions) -> Result<Draft> {
    if table.columns.len() > 4 {
        table.mark_unique_columns();
    }
    let (key, values) = (Key("columns"), format!("{} a file, or", Key("values")));
    let mut value = match options.values_column().map(|name| table.find(name, values)) {
        Some(Err(_)) if options.values_table().is_some() => None,
        column => column.transpose()?,
    };
    let mut axes = options.columns.iter().map(|name| table.find(name, key)).collect::<Result<Vec<_>>>()?;
    let mut spare = table.columns_where(|column| !column.is_text && column.id_rank().is_none());
    spare.retain(|&column| Some(column) != value);
    let is_axis = |at| {
        axes.contains(&at)
            || table.columns[at].is_time()
            || table.columns[at].words().iter().any(|word| ["x", "y", "z", "w"].contains(&&**word))
    };
    let first = spare.first().copied().filter(|&at| spare.len() > 4 && !is_axis(at));
    let counter = first.filter(|&at| table.id_column().is_none() && table.counts_from(at).is_some());
    spare.retain(|&column| Some(column) != counter);

    let mut has_w = false;
    if axes.is_empty() {
        (axes, has_w) = choose_axes(&table, &spare, value)?;
        spare.retain(|column| !axes.contains(column));
        if options.values.is_none() && spare.len() == 1 && table.check(&spare).is_ok() {
            value = spare.pop();
        }
        if !is_evident(&table, &axes, has_w, value) || !spare.is_empty() || counter.is_some() {
            let others = [("ids", counter.as_slice()), ("values", value.as_slice()), ("unused", &spare)];
            let others = others.iter().filter(|(_, columns)| !columns.is_empty());
            let others: String = others.map(|(role, at)| format!("; {role}: {}", table.list(at))).collect();
            let axes = describe(&table, &axes, has_w);
            table.warnings.push(warning!(Assumed, "{axes}{others}; {key} chooses other axes"));
        }
    }
    ensure!(axes.len() >= 2, Invalid, "{key} needs a column for each axis, such as x,y,z,w");
    for at in table.columns_where(|column| column.is_text && column.is_time()) {
        let fault = table.error((0, at), "is text; save dates and times of day as seconds");
        if axes.contains(&at) {
            return Err(fault);
        }
        let is_missed = axes.len() < 4 && !has_w;
        table.warnings.extend(is_missed.then(|| warning!(LeftOut, "{}", fault.message().marked())));
    }
    let used = [&axes, value.as_slice()].concat();
    let is_whole = table.find_cell(&used, |cell| cell.is_nan() | cell.is_bad()).is_none();

    let mut draft = Draft::new(format, if has_w { 4 } else { axes.len() });
    (draft.warnings, draft.blank_rows) = (table.warnings.split_off(0), table.blank_rows.split_off(0));
    if let Some(column) = value {
        let name = Some(table.columns[column].name.clone()).filter(|name| !name.is_empty());
        draft.value_name = Some(name.unwrap_or_else(|| format!("column {}", column + 1)));
        draft.data.values = table.column(column).collect();
    }
    if let Some(column) = table.id_column().or(counter).filter(|_| options.has_tables()) {
        let ids = Ids::of(&table, column);
        draft.ids = if ids.is_err() && table.columns[column].is_label() { Ok(Ids::Absent) } else { ids };
    }
    if !is_whole {
        table.check(&used)?;
        let gap = table.find_cell(&axes, f64::is_nan);
        draft.first_gap = gap.map(|at| table.error(at, "is the first").message());
    }
    let cells = table.select(&axes)?;
    if axes.len() == 4 {
        draft.data.vertices = into_rows(cells);
        return Ok(draft);
    }
    draft.reserve_vertices(cells.len() / axes.len())?;
    cells.chunks_exact(axes.len()).for_each(|vertex| match *vertex {
        [x, w] if has_w => draft.push_vertex(&[x, 0.0, 0.0, w]),
        [x, y, w] if has_w => draft.push_vertex(&[x, y, 0.0, w]),
        _ => draft.push_vertex(vertex),
    });
    Ok(draft)
}

/// The columns of the axes, and whether the last of them is w by its name.
fn choose_axes(table: &Table<f64>, spare: &[usize], value: Option<usize>) -> Result<(Vec<usize>, bool)> {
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
        value.filter(|at| (!xyz.is_empty() || spare.len() < 4) && is_time(at)).into_iter().collect(),
        (0..table.columns.len()).filter(|at| !xyz.is_empty() && is_w(at)).collect(),
    ];
    let fourth = fourth.into_iter().find(|found| !found.is_empty()).unwrap_or_default();
    let others = Vec::from_iter(spare.iter().copied().filter(|at| !fourth.contains(at) && !xyz.contains(at)));
    let is_transposed = table.rows() == 4 && others.len() > 8;
    let mut axes = [&xyz[..], &others].concat();
    match (xyz.len(), fourth.len(), others.len()) {
        (3, 1, _) | (0, 1, 1..=3) => return Ok(([&axes[..axes.len().min(3)], &fourth].concat(), true)),
        (3, 0, 1) if table.columns.len() > 4 + usize::from(value.is_some()) => {}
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
        if is_transposed { ", or transpose the table if each of its 4 rows is an axis" } else { "" }
    )))
}

/// Whether the names of the axes, or else their order, leave nothing to say.
fn is_evident(table: &Table<f64>, axes: &[usize], has_w: bool, value: Option<usize>) -> bool {
    let names = ["x", "y", "z", if value.is_some() { "w" } else { "w t time" }];
    let named = axes.iter().zip(names).filter(|&(&at, name)| table.columns[at].is_called(name)).count();
    let aside = table.columns_where(|column| column.id_rank().is_some()).len() + usize::from(value.is_some());
    let in_order =
        axes.is_sorted() && axes.len() + aside == table.columns.len() && (axes.len() == 4 || !has_w);
    let counts =
        table.rows() > 3 && table.columns[axes[0]].name.is_empty() && table.counts_from(axes[0]).is_some();
    axes.len() <= 4 && (named == axes.len() || (in_order && named < 3 && !counts))
}

fn describe(table: &Table<f64>, axes: &[usize], has_w: bool) -> String {
    if axes.len() > 4 {
        return format!("{} columns are read as coordinates: {}", axes.len(), table.list(axes));
    }
    let names = ["x", "y", "z", "w"][..axes.len() - usize::from(has_w)].iter().chain(&["w"]);
    Vec::from_iter(names.zip(axes).map(|(name, &at)| format!("{name} is column {}", table.list(&[at]))))
        .join(", ")
}
