//! What each column of the main table is for.

use super::super::ReadOptions;
use super::{Table, axes};
use crate::error::{Result, ensure};
use crate::mesh::Field;
use crate::message::{Key, Warning};

#[derive(Default)]
pub struct Roles {
    pub axes: Vec<usize>,
    /// Whether the last axis is w, however few come before it.
    pub has_w: bool,
    pub ids: Option<usize>,
    pub fields: Vec<Field>,
    /// The entries of the option `values` that are columns here.
    pub value_columns: Vec<String>,
    pub warnings: Vec<Warning>,
}

impl Roles {
    pub fn of(table: &Table<f64>, options: &ReadOptions) -> Result<Self> {
        let (key, mut roles) = (Key("columns"), Self::default());
        let mut values;
        (roles.value_columns, values) = named_values(table, options)?.into_iter().unzip::<_, _, _, Vec<_>>();
        roles.axes = options.columns.iter().map(|name| table.find(name, key)).collect::<Result<_>>()?;
        let mut free = Vec::from_iter(0..table.columns.len());
        free.retain(|at| !values.contains(at));
        let is_guessed = options.classes && options.values.is_none();
        if is_guessed {
            let unused = Vec::from_iter(free.iter().copied().filter(|at| !roles.axes.contains(at)));
            values.extend(table.likely_classes(&unused));
            free.retain(|at| !values.contains(at));
        }
        let mut spare = free.clone();
        spare.retain(|&at| !table.columns[at].is_text && table.columns[at].id_rank().is_none());
        let counter = counter(table, &spare, &roles.axes);
        spare.retain(|&column| Some(column) != counter);
        roles.ids = table.id_column().or(counter);

        if roles.axes.is_empty() {
            (roles.axes, roles.has_w) = axes::choose(table, &spare, &values)?;
            spare.retain(|column| !roles.axes.contains(column));
            if options.values.is_none() && values.is_empty() {
                if spare.len() == 1 && table.check(&spare).is_ok() {
                    values.append(&mut spare);
                } else if let Some((column, field)) = table.evident_classes(free) {
                    (values, roles.fields) = (vec![column], vec![field]);
                }
            }
            let is_evident = axes::are_evident(table, &roles.axes, roles.has_w, &values);
            if !is_evident || !spare.is_empty() || counter.is_some() {
                let others = [("ids", counter.as_slice()), ("values", &values), ("unused", &spare)];
                let others = others.iter().filter(|(_, columns)| !columns.is_empty());
                let others: String =
                    others.map(|(role, at)| format!("; {role}: {}", table.list(at))).collect();
                let axes = axes::describe(table, &roles.axes, roles.has_w);
                roles.warnings.push(warning!(Assumed, "{axes}{others}; {key} chooses other axes"));
            }
        }
        ensure!(roles.axes.len() >= 2, Invalid, "{key} needs a column for each axis, such as x,y,z,w");
        roles.check_times(table)?;
        roles.read_fields(table, &values, options)?;
        Ok(roles)
    }

    fn check_times(&mut self, table: &Table<f64>) -> Result<()> {
        for at in table.columns_where(|column| column.is_text && column.is_time()) {
            let fault = || table.error((0, at), "is text; save dates and times of day as seconds");
            if self.axes.contains(&at) {
                return Err(fault());
            }
            let is_missed = self.axes.len() < 4 && !self.has_w;
            self.warnings.extend(is_missed.then(|| warning!(LeftOut, "{}", fault().message().marked())));
        }
        Ok(())
    }

    fn read_fields(&mut self, table: &Table<f64>, columns: &[usize], options: &ReadOptions) -> Result<()> {
        // The field that colours may be in another table.
        let first = self.value_columns.first().map(String::as_str);
        let colors = first == options.values_column() || first == options.value_sources()[0].column();
        for (place, &column) in columns.iter().enumerate() {
            if place == self.fields.len() {
                self.fields.push(table.field(column, options.classes && colors && place == 0)?);
            }
            if self.fields[place].name.is_empty() {
                self.fields[place].name = format!("column {}", column + 1);
            }
        }
        Ok(())
    }
}

/// The entries of `values` that are columns of this table, and those columns.
fn named_values(table: &Table<f64>, options: &ReadOptions) -> Result<Vec<(String, usize)>> {
    let advice = format!("{} a file, or", Key("values"));
    let is_heading = |whole: &&str| table.columns.iter().any(|column| column.name == whole.trim());
    if let Some(whole) = options.values_column().filter(is_heading) {
        return Ok(vec![(whole.into(), table.find(whole, advice)?)]);
    }
    let mut found = Vec::new();
    for source in options.value_sources() {
        match source.column().map(|name| (name, table.find(name, &advice))) {
            Some((_, Err(_))) if !source.tables.is_empty() => {}
            Some((name, column)) => found.push((name.into(), column?)),
            None => {}
        }
    }
    Ok(found)
}

/// The first of the spare columns, if it only numbers the rows of a table that has no ids.
fn counter(table: &Table<f64>, spare: &[usize], axes: &[usize]) -> Option<usize> {
    let is_axis = |at| {
        axes.contains(&at)
            || table.columns[at].is_time()
            || table.columns[at].words().iter().any(|word| ["x", "y", "z", "w"].contains(&&**word))
    };
    let first = spare.first().copied().filter(|&at| spare.len() > 4 && !is_axis(at));
    first.filter(|&at| table.id_column().is_none() && table.counts_from(at).is_some())
}
