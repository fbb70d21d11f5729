//! New positions for the vertices of a mesh that has been read.

use bytemuck::allocation::cast_slice_box;

use super::detect;
use super::finish::finish;
use super::input::Input;
use super::options::ReadOptions;
use crate::error::{Result, ensure};

/// `dimension` coordinates for each vertex in turn, and the rows that lack one. A frame gives the columns
/// that the mesh's axes are named after.
pub(crate) fn read_positions(
    input: &Input,
    dimension: usize,
    axis_names: &[String],
) -> Result<(Vec<f64>, Vec<u32>)> {
    let columns = match input {
        Input::Array(array) if array.blocks.len() > 1 && !axis_names.contains(&String::new()) => {
            axis_names.into()
        }
        Input::Array(array) if array.blocks.len() == 1 && array.shape().last() == Some(&dimension) => {
            (1..=dimension).map(|column| column.to_string()).collect()
        }
        _ => Vec::new(),
    };
    let options = ReadOptions { columns, ..ReadOptions::default() };
    let model = input.open(|content| finish(detect::read(content, &options)?, &options))?;
    let (given, data) = (model.dimension, model.mesh.into_data());
    ensure!(
        given.max(4) == dimension,
        Invalid,
        "the positions have {given} coordinates, and the mesh {dimension}"
    );
    let coordinates = if dimension > 4 {
        model.coordinates
    } else {
        cast_slice_box(data.vertices.into_boxed_slice()).into_vec()
    };
    Ok((coordinates, data.skipped_rows))
}
