//! A mesh with more than four coordinates.

use std::sync::Arc;

use glam::DVec4;
use rayon::prelude::*;

use super::{Bounds, Mesh4, MeshData};
use crate::error::{Error, Result, ensure};
use crate::math::ndim::{CameraN, Descent, ProjectionN, Region, check_dimension, distance};
use crate::math::{MAX_COORDINATE, in_range};

/// Vertices that one task takes at a time.
const RUN: usize = 1 << 12;

/// Geometry in 4 to [`MAX_DIMENSION`](crate::ndim::MAX_DIMENSION) dimensions. A [`Descent`] takes it to four.
///
/// ```
/// use hyperslice::ndim::{CameraN, Descent};
/// use hyperslice::{Scene, Instance, shapes};
///
/// let mut descent = Descent::new(CameraN::oblique(7)?);
/// let mut scene = Scene::new();
/// let mesh = scene.add_mesh_n(shapes::hypercube(7)?, &descent)?;
/// scene.add_instance(Instance::new(mesh))?;
///
/// descent.transform.turns = vec!["1-7=20".parse()?];
/// scene.set_descent(mesh, &descent)?;
/// # Ok::<(), hyperslice::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct MeshN {
    coordinates: Vec<f64>,
    region: Region,
    stand_in: Arc<Mesh4>,
    coxeter_view: Option<CameraN>,
}

impl MeshN {
    /// `coordinates` has `dimension` numbers for each vertex in turn. `elements` gives the edges, faces,
    /// values and so on; its own vertices are not used.
    pub fn new(dimension: usize, coordinates: Vec<f64>, elements: MeshData) -> Result<Self> {
        Self::with_stand_in(dimension, coordinates, |vertices| Mesh4::new(MeshData { vertices, ..elements }))
    }

    /// The same elements on other vertices, as [`Mesh4::moved`] gives them.
    pub(crate) fn moved(self: Arc<Self>, coordinates: Vec<f64>) -> Result<Self> {
        let (dimension, stand_in) = (self.dimension(), self.stand_in.clone());
        drop(self);
        Self::with_stand_in(dimension, coordinates, |vertices| stand_in.moved(vertices))
    }

    fn with_stand_in(
        dimension: usize,
        coordinates: Vec<f64>,
        stand_in: impl FnOnce(Vec<DVec4>) -> Result<Mesh4>,
    ) -> Result<Self> {
        check_coordinates(dimension, &coordinates)?;
        let region = region_of(dimension, &coordinates);
        // No shape is likely to be in step with the sines of the squares.
        let scattered =
            |row: usize| (1..=dimension).map(|axis| ((4 * axis + row).pow(2) as f64).sin()).collect();
        let camera = CameraN::showing([0, 1, 2, 3].map(scattered))?.with_center(&region.center)?;
        let mut mesh = Self { coordinates, region, stand_in: Arc::default(), coxeter_view: None };
        let vertices = mesh.descend(&Descent::new(camera))?;
        mesh.stand_in = stand_in(vertices)?.into();
        Ok(mesh)
    }

    pub(crate) fn with_coxeter_view(self, camera: CameraN) -> Self {
        Self { coxeter_view: Some(camera), ..self }
    }

    #[cfg(feature = "io")]
    pub(crate) fn with_coxeter_view_of(self, other: Option<&CameraN>) -> Self {
        Self { coxeter_view: other.cloned(), ..self }
    }

    /// N.
    pub fn dimension(&self) -> usize {
        self.region.center.len()
    }

    /// Those of each vertex in turn.
    pub fn coordinates(&self) -> &[f64] {
        &self.coordinates
    }

    /// The mean of the vertices, and the distance from there to the farthest.
    pub fn bounding_sphere(&self) -> (&[f64], f64) {
        (&self.region.center, self.region.radius)
    }

    /// The edges, faces and values, with the vertices in a fixed view that is special in no way. Faces
    /// are filled, and primitives clustered, as they lie there.
    pub fn stand_in(&self) -> &Arc<Mesh4> {
        &self.stand_in
    }

    /// Of a built-in shape: the view whose xy plane is the Coxeter plane, and whose zw plane is another
    /// that the same symmetry turns within itself.
    pub fn coxeter_view(&self) -> Option<&CameraN> {
        self.coxeter_view.as_ref()
    }

    /// The vertices in 4D. Fails if an eye is not outside the bounding sphere.
    pub fn descend(&self, descent: &Descent) -> Result<Vec<DVec4>> {
        Ok(self.projected(&self.projection(descent)?.0))
    }

    /// The map of a descent, and bounds on its result that take no look at the vertices.
    pub(crate) fn projection(&self, descent: &Descent) -> Result<(ProjectionN, Bounds)> {
        let projection = descent.projection(&self.region)?;
        let (center, radius) = projection.ball(&self.region);
        ensure!(
            in_range(center.abs() + radius),
            TooLarge,
            "the posed mesh reaches beyond ±{MAX_COORDINATE:e}"
        );
        let bounds = Bounds::of_ball(center, radius, projection.origin, projection.reach(&self.region));
        Ok((projection, bounds))
    }

    pub(crate) fn projected(&self, projection: &ProjectionN) -> Vec<DVec4> {
        let vertices = self.coordinates.par_chunks_exact(self.dimension()).with_min_len(RUN);
        vertices.map(|vertex| projection.apply(vertex, &self.region.center)).collect()
    }
}

pub(crate) fn check_coordinates(dimension: usize, coordinates: &[f64]) -> Result<()> {
    check_dimension(dimension)?;
    let given = coordinates.len();
    ensure!(given.is_multiple_of(dimension), Invalid, "{given} numbers are not {dimension} for each vertex");
    let sound = |vertex: &[f64]| vertex.iter().all(|number| number.abs() <= MAX_COORDINATE);
    match coordinates.chunks_exact(dimension).enumerate().find(|(_, vertex)| !sound(vertex)) {
        Some((number, vertex)) => Err(Error::Invalid(message!(
            "vertex {number} is {vertex:?}; coordinates must be finite and within ±{MAX_COORDINATE:e}"
        ))),
        None => Ok(()),
    }
}

/// About the mean, which is the centre of a uniform polytope however it is turned.
fn region_of(dimension: usize, coordinates: &[f64]) -> Region {
    let vertices = coordinates.chunks_exact(dimension);
    let (count, zero) = (vertices.len().max(1) as f64, vec![0.0; dimension]);
    // Summed from the first vertex, so that a large offset costs no digits.
    let (first, mut sum) = (vertices.clone().next().unwrap_or(&zero), zero.clone());
    for vertex in vertices.clone() {
        (0..dimension).for_each(|axis| sum[axis] += vertex[axis] - first[axis]);
    }
    let center: Vec<_> = (0..dimension).map(|axis| first[axis] + sum[axis] / count).collect();
    let (mut radius, mut extent) = (0.0, zero);
    for vertex in vertices {
        radius = distance(vertex, &center).max(radius);
        (0..dimension).for_each(|axis| extent[axis] = extent[axis].max((vertex[axis] - center[axis]).abs()));
    }
    Region { center, radius, extent }
}
