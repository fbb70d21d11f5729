//! The camera that takes N dimensions down to four.

use std::f64::consts::PI;

use super::vector::{cross, orthonormal, unit_axis};
use super::{Turn, check_dimension, check_vector};
use crate::error::{Error, Result, ensure};

/// A model-view basis, and a projection for each dimension that is dropped, from the last down to the
/// fifth. The view's first four axes become the x, y, z and w of the 4D world.
///
/// A new camera looks at the origin, and all its projections are parallel.
#[derive(Clone, Debug, PartialEq)]
pub struct CameraN {
    basis: Vec<Vec<f64>>,
    center: Vec<f64>,
    eyes: Vec<Option<f64>>,
}

impl CameraN {
    /// The identity basis, which keeps the first four coordinates.
    pub fn along_axes(dimension: usize) -> Result<Self> {
        Self::spanning(dimension, &[])
    }

    /// The view's last axis is `direction`, which points toward the eye. Its axes from y on are the N − 2
    /// `further` vectors, each made orthogonal to `direction` and those before it. Its x is their
    /// generalised cross product, so the basis has determinant +1.
    ///
    /// The world's axes, from y on, stand in for further vectors that are left out. Fails where the given
    /// vectors are not independent.
    pub fn look_along(direction: &[f64], further: &[Vec<f64>]) -> Result<Self> {
        let dimension = direction.len();
        let given: Vec<_> = [direction.to_vec()].into_iter().chain(further.iter().cloned()).collect();
        let name = |place| match place {
            0 => "the view direction".into(),
            _ => format!("further vector {place}"),
        };
        let mut basis = all_but_one(dimension, &given, name, (1..dimension).chain([0]))?;
        basis.rotate_left(1);
        basis.insert(0, cross(&basis, 0));
        Ok(Self::of(basis))
    }

    /// The view's first axes are these, each made orthogonal to those before it. The world's axes
    /// supply the rest.
    pub fn spanning(dimension: usize, axes: &[Vec<f64>]) -> Result<Self> {
        let mut basis = all_but_one(dimension, axes, |place| format!("axis {}", place + 1), 0..dimension)?;
        basis.push(cross(&basis, dimension - 1));
        Ok(Self::of(basis))
    }

    /// A view that shows every axis equally long, and no two in line. In the xy plane they fan out evenly
    /// over half a turn, which is the Coxeter plane of the hypercube.
    pub fn oblique(dimension: usize) -> Result<Self> {
        check_dimension(dimension)?;
        let wave = |half_turns: f64, phase: f64| {
            let angle = |axis: usize| half_turns * PI * (axis as f64 + 0.5) / dimension as f64;
            (0..dimension).map(|axis| (angle(axis) - phase).cos()).collect()
        };
        Self::showing([wave(1.0, 0.0), wave(1.0, 0.5 * PI), wave(3.0, 0.0), wave(3.0, 0.5 * PI)])
    }

    /// In four dimensions the last of these follows from the others.
    pub(crate) fn showing(axes: [Vec<f64>; 4]) -> Result<Self> {
        let dimension = axes[0].len();
        Self::spanning(dimension, &axes[..dimension.saturating_sub(1).min(4)])
    }

    fn of(basis: Vec<Vec<f64>>) -> Self {
        Self { center: vec![0.0; basis.len()], eyes: vec![None; basis.len() - 4], basis }
    }

    /// The same camera about another point, which becomes the origin of the 4D world.
    pub fn with_center(self, center: &[f64]) -> Result<Self> {
        check_vector("the centre", center, self.dimension())?;
        Ok(Self { center: center.into(), ..self })
    }

    /// The same camera with a projection for each of the view's axes from the fifth on: `None` is
    /// parallel, and a distance d is a perspective that multiplies the lower coordinates by d / (d − h),
    /// where h is the coordinate that is dropped.
    pub fn with_eyes(self, eyes: &[Option<f64>]) -> Result<Self> {
        let (given, dropped) = (eyes.len(), self.eyes.len());
        ensure!(given == dropped, Invalid, "{given} projections were given for {dropped} dimensions to drop");
        for &eye in eyes.iter().flatten() {
            ensure!(eye > 0.0 && eye.is_finite(), Invalid, "an eye's distance must be positive, not {eye}");
        }
        Ok(Self { eyes: eyes.into(), ..self })
    }

    /// The same camera, with what it sees turned about its centre in planes of the view's own axes.
    pub fn turned(mut self, turns: impl IntoIterator<Item = Turn>) -> Result<Self> {
        for turn in turns {
            turn.validate(self.dimension())?;
            let (mut from, of_pair) = (std::mem::take(&mut self.basis[turn.from]), turn.of_pair());
            for (a, b) in from.iter_mut().zip(&mut self.basis[turn.to]) {
                (*a, *b) = of_pair(*a, *b);
            }
            self.basis[turn.from] = from;
        }
        Ok(self)
    }

    /// N.
    pub fn dimension(&self) -> usize {
        self.basis.len()
    }

    /// The view's axes, in world coordinates.
    pub fn basis(&self) -> &[Vec<f64>] {
        &self.basis
    }

    /// The origin of view coordinates.
    pub fn center(&self) -> &[f64] {
        &self.center
    }

    /// As [`with_eyes`](Self::with_eyes) takes them.
    pub fn eyes(&self) -> &[Option<f64>] {
        &self.eyes
    }
}

/// N − 1 orthonormal vectors: from those given, and then from any of the spare axes that they do not span.
fn all_but_one(
    dimension: usize,
    given: &[Vec<f64>],
    name: impl Fn(usize) -> String,
    spare_axes: impl Iterator<Item = usize>,
) -> Result<Vec<Vec<f64>>> {
    check_dimension(dimension)?;
    ensure!(
        given.len() < dimension,
        Invalid,
        "{} is one too many: in {dimension} dimensions the cross product gives the last axis",
        name(dimension - 1)
    );
    let mut rows = Vec::new();
    for (place, vector) in given.iter().enumerate() {
        check_vector(&name(place), vector, dimension)?;
        rows.push(orthonormal(vector, &rows).ok_or_else(|| {
            let name = name(place);
            Error::Invalid(message!("the basis is degenerate: {name} is zero or depends on those before it"))
        })?);
    }
    for axis in spare_axes {
        rows.extend(orthonormal(&unit_axis(axis, dimension), &rows));
    }
    rows.truncate(dimension - 1);
    Ok(rows)
}
