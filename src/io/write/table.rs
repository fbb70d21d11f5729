//! Points as tables: x, y and z, and then any columns that are asked for.

use std::borrow::Cow;
use std::io::{BufWriter, Write};

use npyz::WriterBuilder;
use rayon::prelude::*;

use super::{MeshFormat, VALUE, check_mesh};
use crate::error::{Error, Result, ensure};
use crate::mesh::Mesh3;
use crate::message::Key;

/// Rows that one thread formats at a time.
const RUN: usize = 1 << 12;

struct Column<'a> {
    values: Cow<'a, [f64]>,
    classes: &'a [String],
    is_whole: bool,
}

impl<'a> Column<'a> {
    fn of(mesh: &'a Mesh3, name: &str) -> Result<Self> {
        let data = |values: &'a [f64], classes| Self { values: values.into(), classes, is_whole: false };
        let whole = |values: Vec<f64>| Self { values: values.into(), classes: &[], is_whole: true };
        // A section that is empty has every column that a full one might.
        let has = |count: usize| count == mesh.vertices.len();
        let are_points = mesh.faces.is_empty() && mesh.segments.is_empty();
        let mut columns: Vec<(&str, Option<Self>)> = Vec::new();
        let values = || has(mesh.values.len()).then(|| data(&mesh.values, &mesh.classes));
        columns.extend(mesh.value_name.as_deref().map(|name| (name, values())));
        columns.extend(
            mesh.fields.iter().map(|field| (&*field.name, Some(data(&field.values, &field.classes)))),
        );
        columns.push((VALUE, values()));
        let directions = mesh.directions.iter().map(|&sign| sign.into());
        let sources = mesh.sources.iter().map(|&source| source.into());
        columns.extend([
            ("direction", (are_points && has(directions.len())).then(|| whole(directions.collect()))),
            ("source", (are_points && has(sources.len())).then(|| whole(sources.collect()))),
        ]);
        columns.retain(|(_, column)| column.is_some());
        let names: Vec<_> = columns.iter().map(|(name, _)| format!("`{name}`")).collect();
        columns.into_iter().find(|(own, _)| *own == name).and_then(|(_, column)| column).ok_or_else(|| {
            let hint =
                if name == VALUE { format!("; {} gives it values", Key("values")) } else { String::new() };
            let names = if names.is_empty() { "none".into() } else { names.join(", ") };
            Error::Invalid(message!("the section has no field `{name}`; it has {names}{hint}"))
        })
    }

    fn text(&self, row: usize) -> Cow<'a, str> {
        match self.values[row] {
            value if self.is_whole => value.to_string().into(),
            value if self.classes.is_empty() => format!("{value:?}").into(),
            value if value.is_nan() => "".into(),
            class => self.classes[class as usize].as_str().into(),
        }
    }
}

/// Writes the vertices of a mesh as `.csv` or `.npy`, with a column after x, y and z for each of `fields`: `value`,
/// `direction`, `source`, or the name of a field. With any of those, a `.csv` has a header. It names classes,
/// and an `.npy` numbers them.
pub fn write_table(writer: impl Write, format: MeshFormat, mesh: &Mesh3, fields: &[String]) -> Result<()> {
    ensure!(format.is_table(), Invalid, ".{format} is not a table");
    check_mesh(mesh)?;
    let columns = fields.iter().map(|name| Column::of(mesh, name)).collect::<Result<Vec<_>>>()?;
    let mut out = BufWriter::new(writer);
    if format == MeshFormat::Npy {
        let shape = [mesh.vertices.len() as u64, 3 + columns.len() as u64];
        let mut array =
            npyz::WriteOptions::<f64>::new().default_dtype().shape(&shape).writer(&mut out).begin_nd()?;
        for (row, point) in mesh.vertices.iter().enumerate() {
            array.extend(
                point.to_array().into_iter().chain(columns.iter().map(|column| column.values[row])),
            )?;
        }
        array.finish()?;
    } else {
        if !fields.is_empty() {
            let header = ["x", "y", "z"].into_iter().chain(fields.iter().map(String::as_str));
            out.write_all(&records([header.map(Cow::from)])?)?;
        }
        let record = |row: usize| {
            let point = mesh.vertices[row].to_array().map(|number| format!("{number:?}").into());
            point.into_iter().chain(columns.iter().map(move |column| column.text(row)))
        };
        let (rows, batch) = (mesh.vertices.len(), 16 * RUN);
        for first in (0..rows).step_by(batch) {
            let runs = (first..rows.min(first + batch)).into_par_iter().step_by(RUN);
            let texts: Vec<_> =
                runs.map(|first| records((first..rows.min(first + RUN)).map(record))).collect();
            texts.into_iter().try_for_each(|text| out.write_all(&text?))?;
        }
    }
    Ok(out.flush()?)
}

fn records<'a>(
    rows: impl IntoIterator<Item = impl Iterator<Item = Cow<'a, str>>>,
) -> std::io::Result<Vec<u8>> {
    let mut text = csv::Writer::from_writer(Vec::new());
    for mut row in rows {
        row.try_for_each(|cell| text.write_field(cell.as_bytes()))?;
        text.write_record(None::<&[u8]>)?;
    }
    text.into_inner().map_err(csv::IntoInnerError::into_error)
}
