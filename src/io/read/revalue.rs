//! Other values for a mesh that exists.

use super::draft::Draft;
use super::model::{Format, Model};
use super::options::ReadOptions;
use super::{attach, fields, missing};
use crate::error::Result;
use crate::mesh::{Mesh4, MeshData};

/// A copy of a mesh, with the values that the options name in place of its own values and fields.
pub(crate) fn revalue(
    mesh: &Mesh4,
    (dimension, all): (usize, &[f64]),
    options: &ReadOptions,
) -> Result<Model> {
    let mut draft = Draft::new(Format::Npy, dimension);
    draft.data = MeshData { fields: Vec::new(), ..mesh.data().clone() };
    attach::values(&mut draft, options)?;
    fields::settle(&mut draft, options)?;
    missing::leave_out(&mut draft)?;
    let Draft { data, format, warnings, value_name, axis_names, grid, cells_left_out, .. } = draft;
    let (mesh, coordinates) = (Mesh4::new(data)?, if dimension > 4 { all.into() } else { Vec::new() });
    Ok(Model {
        mesh,
        format,
        warnings,
        value_name,
        axis_names,
        dimension,
        coordinates,
        grid,
        cells_left_out,
        domain: None,
        coxeter_view: None,
    })
}
