//! The whole way from N dimensions to four, as one projective map.
//!
//! A perspective from distance d divides the lower coordinates by 1 − h / d, where h is the coordinate
//! that it drops. The next one sees an h that is already divided, so in a chain of them the divisors
//! cancel, and what remains is one division by 1 − Σ h / d over the undivided view coordinates. With the
//! pose and the basis multiplied in, a vertex costs five dot products however many eyes there are.
//!
//! Such a map takes a ball in front of the eyes to an ellipsoid. That bounds the 4D vertices, and checks
//! each eye, without looking at any vertex.

use glam::{DMat4, DVec4};

use super::vector::{add_scaled, dot};
use super::{CameraN, TransformN};
use crate::error::{Result, ensure};
use crate::math::outer;

/// An eye stays this share of its distance clear of the mesh's sphere, so that f32 can divide.
const EYE_MARGIN: f64 = 1e-3;

/// How a [`MeshN`](crate::ndim::MeshN) comes down to four dimensions.
#[derive(Clone, Debug, PartialEq)]
pub struct Descent {
    /// The mesh's pose in its own N dimensions.
    pub transform: TransformN,
    /// From there to 4D.
    pub camera: CameraN,
}

/// A ball and a box about one centre, which both hold a mesh's vertices.
#[derive(Clone, Debug)]
pub(crate) struct Region {
    pub center: Vec<f64>,
    pub radius: f64,
    /// How far the box reaches along each axis.
    pub extent: Vec<f64>,
}

/// A descent, multiplied out: the point at `u` from a region's centre goes to
/// `origin + (columns · u) / (1 + recession · u)`.
#[derive(Clone, Debug)]
pub(crate) struct ProjectionN {
    pub origin: DVec4,
    pub columns: Vec<DVec4>,
    pub recession: Vec<f64>,
}

/// An affine function of the offset from a region's centre.
struct Linear {
    at_center: f64,
    slope: Vec<f64>,
}

impl Descent {
    /// With no pose.
    pub fn new(camera: CameraN) -> Self {
        Self { transform: TransformN::identity(camera.dimension()), camera }
    }

    /// Fails where the dimensions differ, or the region's ball reaches an eye.
    pub(crate) fn projection(&self, region: &Region) -> Result<ProjectionN> {
        let (dimension, camera) = (region.center.len(), &self.camera);
        ensure!(
            camera.dimension() == dimension,
            Invalid,
            "the camera has {} dimensions, but the mesh has {dimension}",
            camera.dimension()
        );
        self.transform.validate(dimension)?;
        let mut offset = self.transform.transform_point(&region.center);
        add_scaled(&mut offset, -1.0, camera.center());
        let mut slopes = camera.basis().to_vec();
        self.transform.pull_back(&mut slopes);
        let view: Vec<_> = (camera.basis().iter().zip(slopes))
            .map(|(axis, slope)| Linear { at_center: dot(axis, &offset), slope })
            .collect();

        let mut divisor = Linear { at_center: 1.0, slope: vec![0.0; dimension] };
        for axis in (4..dimension).rev() {
            let Some(eye) = camera.eyes()[axis - 4] else { continue };
            let (middle, shape) = ProjectionN::of([&view[axis]; 4], &divisor).ellipsoid(region.radius);
            let least = (middle.x + shape.x_axis.x.sqrt()) / (1.0 - EYE_MARGIN);
            ensure!(
                eye > least,
                Invalid,
                "the eye on axis {} is at {eye}, which is not outside the mesh's bounding sphere; it must \
                 be beyond {:?}",
                axis + 1,
                (least as f32).next_up()
            );
            divisor.at_center -= view[axis].at_center / eye;
            add_scaled(&mut divisor.slope, -eye.recip(), &view[axis].slope);
        }
        Ok(ProjectionN::of([0, 1, 2, 3].map(|axis| &view[axis]), &divisor))
    }
}

impl ProjectionN {
    fn of(coordinates: [&Linear; 4], divisor: &Linear) -> Self {
        let divided = |part: &dyn Fn(&Linear) -> f64| DVec4::from(coordinates.map(part)) / divisor.at_center;
        let origin = divided(&|coordinate| coordinate.at_center);
        let recession: Vec<_> = divisor.slope.iter().map(|slope| slope / divisor.at_center).collect();
        let column = |axis: usize| divided(&|coordinate| coordinate.slope[axis]) - origin * recession[axis];
        Self { origin, columns: (0..recession.len()).map(column).collect(), recession }
    }

    /// Where a vertex lands: the twin of `passes/project_n.wgsl`.
    #[inline]
    pub fn apply(&self, vertex: &[f64], center: &[f64]) -> DVec4 {
        let (mut sum, mut divisor) = (DVec4::ZERO, 1.0);
        let offsets = vertex.iter().zip(center).map(|(coordinate, center)| coordinate - center);
        for ((&column, recession), offset) in self.columns.iter().zip(&self.recession).zip(offsets) {
            sum += column * offset;
            divisor += recession * offset;
        }
        self.origin + sum / divisor
    }

    /// The centre and radius of a 4D ball about the image of a region.
    pub fn ball(&self, region: &Region) -> (DVec4, f64) {
        let (middle, shape) = self.ellipsoid(region.radius);
        // The box is far tighter where a long axis is out of sight.
        let (of_ball, of_box) = (greatest_eigenvalue(shape).sqrt(), self.reach(region).length());
        if of_box < of_ball { (self.origin, of_box) } else { (middle, of_ball) }
    }

    /// How far from `origin` the image of a region's box reaches along each axis.
    pub fn reach(&self, region: &Region) -> DVec4 {
        let reaches = self.columns.iter().zip(&region.extent).map(|(column, extent)| column.abs() * *extent);
        reaches.sum::<DVec4>() / (1.0 - region.radius * dot(&self.recession, &self.recession).sqrt())
    }

    /// The image of a ball: its centre, and a matrix whose eigenvalues are its squared semi-axes.
    fn ellipsoid(&self, radius: f64) -> (DVec4, DMat4) {
        let spread = radius * radius / (1.0 - radius * radius * dot(&self.recession, &self.recession));
        let shift: DVec4 =
            self.columns.iter().zip(&self.recession).map(|(&column, slope)| column * (spread * slope)).sum();
        let across: DMat4 = self.columns.iter().map(|&column| outer(column)).sum();
        (self.origin - shift, across * spread + outer(shift))
    }
}

/// From above, for a matrix with no negative eigenvalue: the k-th root of the trace of its k-th power.
fn greatest_eigenvalue(mut matrix: DMat4) -> f64 {
    let mut bound = 1.0;
    for squarings in 0..24 {
        let trace = matrix.diagonal().element_sum();
        if trace < f64::MIN_POSITIVE {
            return 0.0;
        }
        bound *= trace.powf(0.5f64.powi(squarings));
        matrix = (matrix / trace) * (matrix / trace);
    }
    bound
}
