//! Polygons on the page.

use glam::{DVec3, DVec4, Vec4Swizzles};

use crate::cpu::clip::Corner;
use crate::error::{Result, ensure};
use crate::mesh::Color;

/// Corners within this of a plane, in pixels, are on it.
pub(super) const FLAT_PX: f64 = 0.01;
/// The most lines, or polygons, that an SVG may have.
const MAX_SVG_ELEMENTS: usize = 2_000_000;

/// A convex polygon of one colour.
pub(crate) struct Sheet {
    pub corners: Vec<Corner>,
    pub color: Color,
}

/// The plane of a polygon on the page, with the camera on its positive side.
pub(super) fn plane_of(corners: &[Corner]) -> DVec4 {
    let normal = area_vector(corners.iter().map(|corner| corner.place.xyz())).normalize_or(DVec3::Z);
    normal.extend(-normal.dot(Corner::mean(corners).place.xyz())) * normal.z.signum()
}

/// Twice a polygon's area, along its normal.
pub(super) fn area_vector(mut points: impl Iterator<Item = DVec3>) -> DVec3 {
    let first = points.next().unwrap_or_default();
    let add = |(sum, last): (DVec3, DVec3), point: DVec3| (sum + last.cross(point - first), point - first);
    points.fold((DVec3::ZERO, DVec3::ZERO), add).0
}

/// The area that a polygon covers on the page.
pub(super) fn area_px(corners: &[Corner]) -> f64 {
    0.5 * area_vector(corners.iter().map(|corner| corner.place.xyz())).z.abs()
}

pub(super) fn check_count(count: usize, kind: &str) -> Result<()> {
    ensure!(count <= MAX_SVG_ELEMENTS, TooLarge, "{count} {kind} are more than an SVG can hold as vectors");
    Ok(())
}
