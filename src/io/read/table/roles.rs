//! What each column of the main table is for.

use super::super::{Paths, ReadOptions};
use super::{Table, axes};
use crate::error::{Result, ensure};
use crate::math::ndim::MAX_DIMENSION;
use crate::mesh::Field;
use crate::message::{Key, Warning};

#[derive(Default)]
pub struct Roles {
    pub axes: Vec<usize>,
    /// Whether the last axis is w, however few come before it.
    pub has_w: bool,
    pub ids: Option<usize>,
    /// The column in which a change starts a path.
    pub path: Option<usize>,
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
        if let Some(Paths::By(name)) = &options.paths {
            roles.path = Some(table.find(name, Key("paths"))?);
        }
        let mut free = Vec::from_iter(0..table.columns.len());
        if options.classes && options.values.is_none() {
            let unused = Vec::from_iter(free.iter().copied().filter(|at| !roles.axes.contains(at)));
            values.extend(table.likely_classes(&unused));
        } else if options.pca.is_some() && options.values.is_none() && roles.axes.is_empty() {
            // A target among the features would bend the components.
            values.extend(table.headed_as_classes(&table.columns_where(|column| !column.is_text)));
            let told = |&at: &usize| {
                warning!(Assumed, "column {} gives the values, and is in no component", table.list(&[at]))
            };
            roles.warnings.extend(values.iter().map(told));
            roles.fields.extend(table.evident_classes(values.clone()).map(|(_, field)| field));
        }
        free.retain(|at| !values.contains(at));
        let mut spare = free.clone();
        spare.retain(|&at| {
            !table.columns[at].is_text && table.columns[at].id_rank().is_none() && Some(at) != roles.path
        });
        let counter = counter(table, &spare, &roles.axes);
        spare.retain(|&column| Some(column) != counter);
        roles.ids = table.id_column().or(counter).filter(|&at| Some(at) != roles.path);

        if roles.axes.is_empty() {
            roles.choose_axes(table, &mut spare, &values, options)?;
            free.retain(|&at| table.columns[at].is_text);
            if options.values.is_none() && values.is_empty() {
                if spare.len() == 1 && table.check(&spare).is_ok() {
                    values.append(&mut spare);
                } else if let Some((column, field)) = table.evident_classes(free) {
                    (values, roles.fields) = (vec![column], vec![field]);
                }
            }
            let aside = [&values, roles.path.as_slice()].concat();
            let is_evident =
                options.pca.is_some() || axes::are_evident(table, &roles.axes, roles.has_w, &aside);
            if !is_evident || !spare.is_empty() || counter.is_some() {
                let others = [("ids", counter.as_slice()), ("values", &values), ("unused", &spare)];
                let others = others.iter().filter(|(_, columns)| !columns.is_empty());
                let others: String =
                    others.map(|(role, at)| format!("; {role}: {}", table.list(at))).collect();
                let axes = axes::describe(table, &roles.axes, roles.has_w);
                roles.warnings.push(warning!(Assumed, "{axes}{others}; {key} chooses other axes"));
            }
        }
        check_dimension(roles.axes.len(), options.pca)?;
        roles.check_times(table)?;
        roles.read_fields(table, &values, options)?;
        Ok(roles)
    }

    /// Takes the axes out of the `spare` columns.
    fn choose_axes(
        &mut self,
        table: &Table<f64>,
        spare: &mut Vec<usize>,
        values: &[usize],
        options: &ReadOptions,
    ) -> Result<()> {
        if options.pca.is_some() {
            self.axes = std::mem::take(spare);
            return Ok(());
        }
        let choose = |spare: &[usize]| axes::choose(table, spare, &[values, self.path.as_slice()].concat());
        // Along paths, a clock beside four or more other columns only tells the steps apart.
        let state = Vec::from_iter(spare.iter().copied().filter(|&at| !table.columns[at].is_time()));
        let has_clock = options.asks_for_paths() && (4..=MAX_DIMENSION).contains(&state.len());
        (self.axes, self.has_w) = match choose(spare) {
            Err(_) if has_clock && state.len() < spare.len() => choose(&state).unwrap_or((state, false)),
            chosen => chosen?,
        };
        spare.retain(|column| !self.axes.contains(column));
        Ok(())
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

fn check_dimension(columns: usize, components: Option<u32>) -> Result<()> {
    let pca = Key("pca");
    let Some(count) = components.map(|count| count as usize) else {
        ensure!(columns >= 2, Invalid, "{} needs a column for each axis, such as x,y,z,w", Key("columns"));
        ensure!(
            columns <= MAX_DIMENSION,
            TooLarge,
            "{columns} dimensions are too many; the limit is {MAX_DIMENSION}, and {} takes the leading components",
            pca.set(4)
        );
        return Ok(());
    };
    ensure!(
        (2..=MAX_DIMENSION).contains(&count),
        Invalid,
        "{pca} takes 2 to {MAX_DIMENSION} components, not {count}"
    );
    ensure!(
        count <= columns,
        Invalid,
        "{} needs as many columns of numbers, and there are {columns}",
        pca.set(count)
    );
    Ok(())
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
