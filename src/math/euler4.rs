//! A 4D rotation as six angles.

use std::fmt;
use std::ops::{Index, IndexMut};
use std::str::FromStr;

use glam::DMat4;

use crate::error::{Error, Result, ensure};

/// One of the six coordinate planes. A positive angle in plane AB turns axis A toward axis B.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each variant is its two axes")]
pub enum Plane {
    Xy,
    Yz,
    Xz,
    Xw,
    Yw,
    Zw,
}

choices!(Plane { Xy: "xy", Yz: "yz", Xz: "xz", Xw: "xw", Yw: "yw", Zw: "zw" });

impl Plane {
    /// The planes in the order in which [`Euler4`] multiplies them.
    pub const ALL: [Self; 6] = [Self::Xy, Self::Yz, Self::Xz, Self::Xw, Self::Yw, Self::Zw];

    /// The name in lower case, such as `xw`.
    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }

    /// The rotation by an angle in this plane. Quarter turns are exact.
    pub fn rotation(self, angle_deg: f64) -> DMat4 {
        let (a, b) = self.axes();
        let (sin, cos) = sin_cos_deg(angle_deg);
        let mut matrix = DMat4::IDENTITY;
        (matrix.col_mut(a)[a], matrix.col_mut(a)[b]) = (cos, sin);
        (matrix.col_mut(b)[a], matrix.col_mut(b)[b]) = (-sin, cos);
        matrix
    }

    #[inline]
    pub(crate) fn axes(self) -> (usize, usize) {
        [(0, 1), (1, 2), (0, 2), (0, 3), (1, 3), (2, 3)][self as usize]
    }
}

/// Six angles in degrees. The matrix is XY·YZ·XZ·XW·YW·ZW on column vectors, so ZW acts first.
///
/// ```
/// use hyperslice::{Euler4, glam::DVec4};
///
/// let turn: Euler4 = "xw=90".parse()?;
/// assert_eq!(turn.to_matrix() * DVec4::X, DVec4::W);
/// # Ok::<(), hyperslice::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "each field is the angle in the plane of its name")]
pub struct Euler4 {
    pub xy: f64,
    pub yz: f64,
    pub xz: f64,
    pub xw: f64,
    pub yw: f64,
    pub zw: f64,
}

impl Euler4 {
    /// No rotation.
    pub const IDENTITY: Self = Self { xy: 0.0, yz: 0.0, xz: 0.0, xw: 0.0, yw: 0.0, zw: 0.0 };

    /// The rotation matrix.
    pub fn to_matrix(self) -> DMat4 {
        Plane::ALL.into_iter().map(|plane| plane.rotation(self[plane])).product()
    }

    /// The angles of a rotation matrix, so that a drag or another order of turns can be a pose.
    ///
    /// Fails if the matrix is not a rotation to about single precision.
    pub fn from_matrix(matrix: DMat4) -> Result<Self> {
        let orthogonal = (matrix.transpose() * matrix).abs_diff_eq(DMat4::IDENTITY, 1e-4);
        ensure!(orthogonal && matrix.determinant() > 0.0, Invalid, "the matrix is not a rotation");

        // Givens elimination: each turn is undone from the right so that it clears one entry. At a
        // gimbal lock the entry is already clear, and the later turns take up what is left.
        let (mut rest, mut angles) = (matrix, Self::IDENTITY);
        for plane in Plane::ALL.into_iter().rev() {
            let (a, b) = plane.axes();
            angles[plane] = rest.col(a)[b].atan2(rest.col(b)[b]).to_degrees();
            rest *= plane.rotation(-angles[plane]);
        }
        Ok(angles)
    }

    /// The angles in the order of [`Plane::ALL`].
    pub fn to_array(self) -> [f64; 6] {
        Plane::ALL.map(|plane| self[plane])
    }
}

impl Index<Plane> for Euler4 {
    type Output = f64;

    fn index(&self, plane: Plane) -> &f64 {
        [&self.xy, &self.yz, &self.xz, &self.xw, &self.yw, &self.zw][plane as usize]
    }
}

impl IndexMut<Plane> for Euler4 {
    fn index_mut(&mut self, plane: Plane) -> &mut f64 {
        match plane {
            Plane::Xy => &mut self.xy,
            Plane::Yz => &mut self.yz,
            Plane::Xz => &mut self.xz,
            Plane::Xw => &mut self.xw,
            Plane::Yw => &mut self.yw,
            Plane::Zw => &mut self.zw,
        }
    }
}

/// Reads `xw=20,yw=-35`. Planes that are not named stay at zero.
impl FromStr for Euler4 {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (mut angles, mut seen) = (Self::IDENTITY, Vec::new());
        for part in text.split(',').map(str::trim).filter(|part| !part.is_empty()) {
            let (name, value) = part.split_once('=').unwrap_or((part, ""));
            let plane = name.parse::<Plane>().ok();
            let angle = value.trim().parse().ok().filter(|angle: &f64| angle.is_finite());
            let (Some(plane), Some(angle)) = (plane, angle) else {
                return Err(Error::Invalid(message!(
                    "`{part}` is not PLANE=DEGREES, such as xw=20; the planes are xy, yz, xz, xw, yw and zw"
                )));
            };
            ensure!(!seen.contains(&plane), Invalid, "the angle in {} is given twice", plane.name());
            seen.push(plane);
            angles[plane] = angle;
        }
        Ok(angles)
    }
}

/// The angles that are not zero, as they are read.
impl fmt::Display for Euler4 {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let turning = Plane::ALL.into_iter().filter(|&plane| self[plane] != 0.0);
        out.pad(&turning.map(|plane| format!("{plane}={}", self[plane])).collect::<Vec<_>>().join(","))
    }
}

/// Reduces in degrees, where that is exact, before going to radians.
fn sin_cos_deg(angle_deg: f64) -> (f64, f64) {
    let angle_deg = angle_deg % 360.0;
    let quarters = (angle_deg / 90.0).round();
    let (sin, cos) = (angle_deg - 90.0 * quarters).to_radians().sin_cos();
    [(sin, cos), (cos, -sin), (-sin, -cos), (-cos, sin)][(quarters as i32 & 3) as usize]
}

#[cfg(test)]
mod tests {
    use glam::DVec4;

    use super::*;

    #[test]
    fn zw_acts_first_and_quarter_turns_are_exact() {
        let turn = Euler4 { xw: 90.0, zw: 90.0 + 3600.0, ..Euler4::IDENTITY };
        assert_eq!(turn.to_matrix() * DVec4::Z, -DVec4::X);
    }

    #[test]
    fn from_matrix_goes_back_even_at_a_gimbal_lock() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let mut angles = Euler4::IDENTITY;
            for plane in Plane::ALL {
                let quarter = f64::from(rng.i32(-2..3)) * 90.0;
                angles[plane] = [quarter, quarter + 1e-7, rng.f64() * 360.0][rng.usize(..3)];
            }
            let back = Euler4::from_matrix(angles.to_matrix()).unwrap();
            assert!(back.to_matrix().abs_diff_eq(angles.to_matrix(), 1e-12), "{angles:?}");
        }
    }

    #[test]
    fn a_mirror_is_no_rotation() {
        assert!(Euler4::from_matrix(DMat4::from_diagonal(DVec4::new(-1.0, 1.0, 1.0, 1.0))).is_err());
    }

    #[test]
    fn parsing_names_the_bad_part() {
        assert_eq!(" XW = 20, yw=-35".parse::<Euler4>().unwrap().to_array(), [0., 0., 0., 20., -35., 0.]);
        for (text, named) in [("wx=3", "wx=3"), ("xy=nan", "xy=nan"), ("xy=1,xy=2", "twice")] {
            assert!(text.parse::<Euler4>().unwrap_err().to_string().contains(named));
        }
    }
}
