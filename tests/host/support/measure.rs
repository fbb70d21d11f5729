//! Measures of a surface that do not depend on how it is split into triangles.

use hyperslice::glam::DVec3;
use hyperslice::{Mesh3, SectionVertex};

#[derive(Clone, Copy, Debug)]
pub struct Measures {
    pub area: f64,
    pub centroid: DVec3,
}

/// The triangles that a run of vertices makes.
pub fn corners_of(vertices: &[SectionVertex]) -> impl Iterator<Item = [DVec3; 3]> {
    vertices.as_chunks().0.iter().map(|triangle| triangle.map(|corner| corner.position.as_dvec3()))
}

impl Measures {
    pub fn of_vertices(vertices: &[SectionVertex]) -> Self {
        Self::of(corners_of(vertices))
    }

    pub fn of_mesh(mesh: &Mesh3) -> Self {
        let fans =
            mesh.faces.iter().flat_map(|face| face[1..].windows(2).map(|side| [face[0], side[0], side[1]]));
        Self::of(fans.map(|triangle| triangle.map(|corner| mesh.vertices[corner as usize])))
    }

    fn of(triangles: impl Iterator<Item = [DVec3; 3]>) -> Self {
        let (area, moment) = triangles.fold((0.0, DVec3::ZERO), |(total, moment), [a, b, c]| {
            let area = 0.5 * (b - a).cross(c - a).length();
            (total + area, moment + area * (a + b + c) / 3.0)
        });
        Self { area, centroid: moment / area }
    }

    #[track_caller]
    pub fn assert_near(self, expected: Self, what: impl std::fmt::Debug) {
        let near = (self.area / expected.area - 1.0).abs() < 1e-4
            && self.centroid.distance(expected.centroid) < 1e-4 * expected.area.sqrt();
        assert!(near, "{what:?}: {self:?} is not {expected:?}");
    }
}
