//! The tables of lights and exact shapes: `[[light]]`, `[[sphere]]` and `[floor]`.

use glam::DVec4;

use super::Mobility;
use crate::error::{Error, Result, ensure};
use crate::math::Euler4;
use crate::mesh::Color;
use crate::scene::{Floor, Lamp, Light, Material, Sphere};

/// Declares a table whose keys are in scene files only.
macro_rules! table {
    (#[doc = $about:literal] $table:ident { $(#[doc = $help:literal] $key:ident: $kind:ty,)+ }) => {
        #[doc = $about]
        #[derive(Clone, Debug, Default, serde::Deserialize, serde::Serialize)]
        #[serde(default, deny_unknown_fields, expecting = "a table of settings")]
        pub struct $table {$(
            #[doc = $help]
            #[serde(with = "super::value", skip_serializing_if = "Option::is_none")]
            pub $key: Option<$kind>,
        )+}
    };
}
pub(super) use table;

table! {
    /// A `[[light]]` table.
    LightSettings {
        /// Of a point light.
        position: DVec4,
        /// The direction of a distant light.
        toward: DVec4,
        /// Softens shadows; in degrees for a distant light (default: 0).
        radius: f64,
        /// White by default.
        color: Color,
        /// 1 by default.
        intensity: f64,
    }
}

table! {
    /// A `[[sphere]]` table: an exact hypersphere.
    SphereSettings {
        /// The origin by default.
        center: DVec4,
        /// 1 by default.
        radius: f64,
        /// White by default.
        color: Color,
        /// Matte by default.
        material: Material,
        /// Makes it a rigid body.
        body: Mobility,
        /// Of a body, at time zero.
        velocity: DVec4,
        /// A body's angular velocity at time zero, in degrees a second.
        spin: Euler4,
        /// A body's mass for each unit of 4-volume (default: 1).
        density: f64,
        /// Coulomb's coefficient (default: that of the other body, or 0.5).
        friction: f64,
        /// The share of an impact's speed that comes back (default: 0).
        restitution: f64,
    }
}

table! {
    /// The `[floor]` table.
    FloorSettings {
        /// A point of its hyperplane (default: just under the scene).
        center: DVec4,
        /// Toward the side that it is seen from.
        normal: DVec4,
        /// Where it has faded into the background; 0 for never.
        radius: f64,
        /// The side of its cubical tiles; 0 for none.
        tile: f64,
        /// Of the lighter tiles.
        color: Color,
        /// Matte by default.
        material: Material,
        /// Coulomb's coefficient (default: that of the other body, or 0.5).
        friction: f64,
        /// The share of an impact's speed that comes back (default: 0).
        restitution: f64,
    }
}

const WHITE: Color = Color([255; 4]);

impl LightSettings {
    pub(crate) fn light(&self) -> Result<Light> {
        let radius = self.radius.unwrap_or_default();
        let lamp = match (self.position, self.toward) {
            (Some(position), None) => Lamp::Point { position, radius },
            (None, Some(toward)) => Lamp::Directional { toward, radius_deg: radius },
            _ => {
                return Err(Error::Invalid(
                    "a light needs either a `position` or a direction `toward` it".into(),
                ));
            }
        };
        let light =
            Light { lamp, color: self.color.unwrap_or(WHITE), intensity: self.intensity.unwrap_or(1.0) };
        light.validate().map(|()| light)
    }
}

impl SphereSettings {
    pub(crate) fn sphere(&self) -> Result<Sphere> {
        let sphere = Sphere {
            center: self.center.unwrap_or_default(),
            radius: self.radius.unwrap_or(1.0),
            color: self.color.unwrap_or(WHITE),
            material: self.material.unwrap_or_default(),
        };
        sphere.validate().map(|()| sphere)
    }
}

impl FloorSettings {
    /// `usual` has what the table leaves out. A radius or a tile of zero means none.
    pub(crate) fn floor(&self, usual: Floor) -> Result<Floor> {
        let length = |own: Option<f64>, usual: Option<f64>| own.or(usual).filter(|&length| length != 0.0);
        ensure!(
            self.normal.is_none() || self.center.is_some(),
            Invalid,
            "a floor with a `normal` needs a `center`"
        );
        let floor = Floor {
            center: self.center.unwrap_or(usual.center),
            normal: self.normal.unwrap_or(usual.normal),
            radius: length(self.radius, usual.radius),
            tile: length(self.tile, usual.tile),
            color: self.color.unwrap_or(usual.color),
            material: self.material.unwrap_or(usual.material),
        };
        floor.validate().map(|()| floor)
    }
}
