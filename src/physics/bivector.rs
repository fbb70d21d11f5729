//! Angular velocity, angular momentum and torque, which in 4D belong to planes and not to axes.

use std::array::from_fn;
use std::ops::{Add, AddAssign, Index, Mul, Sub, SubAssign};

use glam::{DMat4, DVec4};

use crate::math::Plane;

/// A number for each plane, in the order of [`Plane::ALL`]. As an angular velocity it is in radians a second,
/// and a positive rate in plane AB turns axis A toward axis B.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bivector(pub [f64; 6]);

impl Bivector {
    /// No turning.
    pub const ZERO: Self = Self([0.0; 6]);

    /// The exterior product. Of an arm and a force, it is the torque.
    #[inline]
    pub fn wedge(a: DVec4, b: DVec4) -> Self {
        Self([
            a.x * b.y - a.y * b.x,
            a.y * b.z - a.z * b.y,
            a.x * b.z - a.z * b.x,
            a.x * b.w - a.w * b.x,
            a.y * b.w - a.w * b.y,
            a.z * b.w - a.w * b.z,
        ])
    }

    /// The velocity that this angular velocity gives to the end of an arm.
    #[inline]
    pub fn velocity_at(self, arm: DVec4) -> DVec4 {
        self.to_matrix() * arm
    }

    /// The sum of the products, plane by plane.
    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        let lane = |k: usize| (0..3).map(|pair| self.0[2 * pair + k] * other.0[2 * pair + k]).sum::<f64>();
        lane(0) + lane(1)
    }

    /// No point at a distance of 1 moves faster than this.
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The rotation that this angular velocity makes in one second.
    pub fn exp(self) -> DMat4 {
        // The self-dual and the anti-self-dual half commute, and each squares to a negative number.
        let [xy, yz, xz, xw, yw, zw] = self.0;
        let dual = Self([zw, xw, -yw, yz, -xz, xy]);
        let [left, right] = [(self + dual) * 0.5, (self - dual) * 0.5].map(|half| {
            let angle = (0.5 * half.dot(half)).sqrt();
            let (sin, cos) = angle.sin_cos();
            DMat4::IDENTITY * cos + (half * if angle > 0.0 { sin / angle } else { 1.0 }).to_matrix()
        });
        left * right
    }

    /// The same bivector after a rotation of space.
    pub fn rotated(self, rotation: DMat4) -> Self {
        let DMat4 { x_axis: x, y_axis: y, z_axis: z, .. } =
            rotation * self.to_matrix() * rotation.transpose();
        Self([x.y, y.z, x.z, x.w, y.w, z.w])
    }

    #[inline]
    fn to_matrix(self) -> DMat4 {
        let [xy, yz, xz, xw, yw, zw] = self.0;
        DMat4::from_cols_array_2d(&[
            [0.0, xy, xz, xw],
            [-xy, 0.0, yz, yw],
            [-xz, -yz, 0.0, zw],
            [-xw, -yw, -zw, 0.0],
        ])
    }
}

impl Index<Plane> for Bivector {
    type Output = f64;

    fn index(&self, plane: Plane) -> &f64 {
        &self.0[plane as usize]
    }
}

impl Add for Bivector {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(from_fn(|plane| self.0[plane] + other.0[plane]))
    }
}

impl Sub for Bivector {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(from_fn(|plane| self.0[plane] - other.0[plane]))
    }
}

impl Mul<f64> for Bivector {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self(from_fn(|plane| self.0[plane] * factor))
    }
}

impl AddAssign for Bivector {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Bivector {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
