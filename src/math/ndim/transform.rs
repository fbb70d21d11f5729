//! Rotation, scale and translation in N dimensions.

use std::fmt;
use std::str::FromStr;

use super::check_vector;
use crate::error::{Error, Result, ensure};
use crate::math::Plane;

/// A rotation in one of the N(N−1)/2 planes. A positive angle turns axis `from` toward axis `to`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    /// Numbered from 0.
    pub from: usize,
    /// Numbered from 0.
    pub to: usize,
    /// The angle.
    pub angle_deg: f64,
}

impl Turn {
    /// Turns a pair of coordinates, on the axes `from` and `to`. Quarter turns are exact.
    pub(super) fn of_pair(self) -> impl Fn(f64, f64) -> (f64, f64) {
        let [cos, sin, ..] = Plane::Xy.rotation(self.angle_deg).x_axis.to_array();
        move |a, b| (cos * a - sin * b, sin * a + cos * b)
    }

    fn apply<'a>(self, vectors: impl IntoIterator<Item = &'a mut Vec<f64>>) {
        let turn = self.of_pair();
        for vector in vectors {
            (vector[self.from], vector[self.to]) = turn(vector[self.from], vector[self.to]);
        }
    }

    pub(super) fn validate(self, dimension: usize) -> Result<()> {
        let [from, to] = [self.from, self.to].map(|axis| axis.saturating_add(1));
        ensure!(
            from != to && from.max(to) <= dimension,
            Invalid,
            "there is no plane {from}-{to}: a plane is two different axes from 1 to {dimension}"
        );
        ensure!(self.angle_deg.is_finite(), Invalid, "the angle in the plane {from}-{to} is not finite");
        Ok(())
    }
}

/// Reads `1-5=20`. In text, as with a table's columns, axes are numbered from 1.
impl FromStr for Turn {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let axis = |number: &str| number.trim().parse::<usize>().ok()?.checked_sub(1);
        let read = || {
            let (plane, angle) = text.split_once('=')?;
            let (from, to) = plane.split_once('-')?;
            let angle_deg = angle.trim().parse().ok().filter(|angle: &f64| angle.is_finite())?;
            Some(Self { from: axis(from)?, to: axis(to)?, angle_deg })
        };
        read().ok_or_else(|| {
            Error::Invalid(message!("`{text}` is not AXIS-AXIS=DEGREES, such as 1-5=20; axes count from 1"))
        })
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}-{}={}", self.from + 1, self.to + 1, self.angle_deg)
    }
}

/// Rotates, then scales along the world's axes, then translates.
#[derive(Clone, Debug, PartialEq)]
pub struct TransformN {
    /// The first acts first.
    pub turns: Vec<Turn>,
    /// A number for each axis. Zero leaves an axis out of the picture.
    pub scale: Vec<f64>,
    /// A number for each axis.
    pub translation: Vec<f64>,
}

impl TransformN {
    /// Changes nothing.
    pub fn identity(dimension: usize) -> Self {
        Self { turns: Vec::new(), scale: vec![1.0; dimension], translation: vec![0.0; dimension] }
    }

    pub(crate) fn validate(&self, dimension: usize) -> Result<()> {
        check_vector("the scale", &self.scale, dimension)?;
        check_vector("the translation", &self.translation, dimension)?;
        self.turns.iter().try_for_each(|turn| turn.validate(dimension))
    }

    /// The transform must be valid in the point's dimension.
    pub(crate) fn transform_point(&self, point: &[f64]) -> Vec<f64> {
        let mut turned = point.to_vec();
        self.turns.iter().for_each(|turn| turn.apply([&mut turned]));
        (0..point.len()).map(|axis| turned[axis] * self.scale[axis] + self.translation[axis]).collect()
    }

    /// Changes the translation, so that a point lands where another transform puts it.
    pub(crate) fn hold(&mut self, point: &[f64], other: &Self) {
        let (now, wanted) = (self.transform_point(point), other.transform_point(point));
        (0..point.len()).for_each(|axis| self.translation[axis] += wanted[axis] - now[axis]);
    }

    /// Multiplies a matrix, from the right, by the rotation and scale.
    pub(super) fn pull_back(&self, rows: &mut [Vec<f64>]) {
        for row in rows.iter_mut() {
            row.iter_mut().zip(&self.scale).for_each(|(number, scale)| *number *= scale);
        }
        for &turn in self.turns.iter().rev() {
            Turn { angle_deg: -turn.angle_deg, ..turn }.apply(rows.iter_mut());
        }
    }

    pub(crate) fn max_scale(&self) -> f64 {
        self.scale.iter().fold(0.0, |most, scale| scale.abs().max(most))
    }
}
