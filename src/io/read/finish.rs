//! The steps from a [`Draft`] to a [`Model`] that all formats share.

use glam::DVec4;

use super::draft::Draft;
use super::model::{Format, Model};
use super::options::ReadOptions;
use super::{attach, fields, level_sets, missing};
use crate::error::{Result, ensure};
use crate::math::Stretch;
use crate::mesh::{Mesh3, Mesh4, MeshData, check_coordinates};
use crate::message::Key;

/// Applies the options that do not depend on the format, and checks the result.
pub(super) fn finish(mut draft: Draft, options: &ReadOptions) -> Result<Model> {
    let (format, dimension) = (draft.format, draft.dimension);
    let is_table = matches!(format, Format::Csv | Format::Npy);
    for (key, is_given) in [
        ("columns", !options.columns.is_empty()),
        ("paths", options.asks_for_paths()),
        ("pca", options.pca.is_some()),
    ] {
        ensure!(is_table || !is_given, Invalid, "{} is for tables, and this is {format}", Key(key));
    }
    if draft.grid.is_none() {
        options.check_for_mesh()?;
        attach::indices(&mut draft, options)?;
        attach::values(&mut draft, options)?;
        fields::settle(&mut draft, options)?;
        missing::leave_out(&mut draft)?;
        level_sets::of_pentatopes(&mut draft, options)?;
    }

    let Draft {
        mut data,
        mut warnings,
        mut coordinates,
        value_name,
        axis_names,
        cells_left_out,
        attributes,
        grid,
        mut domain,
        ..
    } = draft;
    if dimension > 4 {
        check_coordinates(dimension, &coordinates)?;
    }
    if options.rescale {
        let stretch =
            Stretch::of(bytemuck::cast_slice(domain.as_ref().map_or(&data.vertices[..], |it| it)), 4);
        stretch.apply_to_normals(&mut data.normals, 4);
        stretch.apply(bytemuck::cast_slice_mut(&mut data.vertices), 4, 4);
        domain.iter_mut().for_each(|corners| stretch.apply(bytemuck::cast_slice_mut(corners), 4, 4));
        Stretch::of(&coordinates, dimension).apply(&mut coordinates, dimension, dimension);
    }
    let mut mesh = Mesh4::new(data)?;
    if !mesh.data().pentatopes.is_empty() {
        mesh = mesh.with_surface(&attributes)?;
    }
    if let Some(depth) = options.extrude {
        ensure!(
            dimension == 3,
            Invalid,
            "{} needs a 3D mesh, and this has {dimension} dimensions",
            Key("extrude")
        );
        mesh = extrude(mesh.into_data(), depth)?;
    } else if dimension < 4 {
        let MeshData { edges, faces, tetrahedra, .. } = mesh.data();
        let can_extrude = dimension == 3 && tetrahedra.is_empty() && !(faces.is_empty() && edges.is_empty());
        let mend = can_extrude.then(|| format!("; {} sweeps a 3D mesh along w", Key("extrude").set("DEPTH")));
        let mend = mend.unwrap_or_default();
        warnings
            .push(warning!(Assumed, "the file has {dimension} dimensions, so it lies flat in w = 0{mend}"));
    } else if cells_left_out > 0 {
        warnings.push(warning!(
            LeftOut,
            "in {dimension} dimensions edges and faces are drawn and cut, but no cells"
        ));
    }
    if let Some(row) = (is_table && !mesh.data().is_level_set).then(|| stray_row(&mesh)).flatten() {
        warnings.push(warning!(
            Unseen,
            "row {row}, counted from 0, lies far from the rest and would dwarf them in a projection; NaN leaves a row out"
        ));
    }
    // Rescaling comes before extrusion, so it cannot even out the depth.
    if (is_table || format == Format::Mfem)
        && options.extrude.is_none()
        && !mesh.data().is_level_set
        && is_lopsided(&mesh, &coordinates, dimension)
    {
        warnings.push(warning!(
            Unseen,
            "the axes differ in extent over a thousandfold, which matters to a turn or a projection; {} evens them",
            Key("rescale")
        ));
    }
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
        domain,
        coxeter_view: None,
    })
}

/// The row of a vertex that lies so far from the bulk that a picture of both would show the bulk as a dot.
fn stray_row(mesh: &Mesh4) -> Option<u32> {
    // A handful of vertices has no bulk to speak of.
    if mesh.vertices().len() < 64 {
        return None;
    }
    let (bounds, bulk) = (mesh.bounds(), mesh.bounds().bulk);
    let reach = |point: DVec4| ((point - bulk.center).abs() / bulk.semi_axes).max_element();
    let farthest = Some(reach(bounds.min).max(reach(bounds.max))).filter(|&it| it > 100.0)?;
    let vertex = mesh.vertices().iter().position(|&vertex| reach(vertex) == farthest)?;
    Some(mesh.row_of(vertex as u32))
}

/// Whether some axis is so short beside another that a picture would not show it.
fn is_lopsided(mesh: &Mesh4, coordinates: &[f64], dimension: usize) -> bool {
    let mut sides = (mesh.bounds().max - mesh.bounds().min).to_array().to_vec();
    sides.extend(Stretch::of(coordinates, dimension).0.into_iter().map(|[min, max]| max - min));
    let longest = sides.iter().copied().fold(0.0, f64::max);
    sides.iter().any(|&side| side > 0.0 && side * 1e3 < longest)
}

fn extrude(data: MeshData, depth: f64) -> Result<Mesh4> {
    ensure!(data.tetrahedra.is_empty(), Invalid, "{} needs faces or edges, not tetrahedra", Key("extrude"));
    let MeshData { vertices, edges, faces, face_colors, values, classes, fields, .. } = data;
    let vertices = vertices.into_iter().map(DVec4::truncate).collect();
    Mesh4::extrude(
        &Mesh3 { vertices, faces, segments: edges, face_colors, values, classes, fields, ..Mesh3::default() },
        depth,
    )
}
