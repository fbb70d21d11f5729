//! Points as tables of three columns.

use std::io::{Result, Write};

use glam::DVec3;
use npyz::WriterBuilder;

use super::write_numbers;

pub(super) fn write_npy(out: &mut impl Write, points: &[DVec3]) -> Result<()> {
    let shape = [points.len() as u64, 3];
    let mut array = npyz::WriteOptions::<f64>::new().default_dtype().shape(&shape).writer(out).begin_nd()?;
    array.extend(points.iter().flat_map(DVec3::to_array))?;
    array.finish()
}

pub(super) fn write_csv(out: &mut impl Write, points: &[DVec3]) -> Result<()> {
    points.iter().try_for_each(|point| write_numbers(out, &point.to_array(), ','))
}
