//! What ray tracing adds to a scene: materials, lights, exact hyperspheres and a floor.

use std::collections::BTreeMap;

use glam::{DVec3, DVec4, UVec2};

use super::{Frame, InstanceId, Scene};
use crate::error::{Result, ensure};
use crate::math::{Camera3, MAX_COORDINATE, check_vector, unit};
use crate::mesh::Color;

/// How a surface divides the light that meets it. Its colour is the instance's or the mesh's own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// The share that is reflected as by a metal, in the surface's colour. From 0 to 1.
    pub mirror: f32,
    /// Of the light that enters the surface, the share that goes through rather than scatters. From 0 to 1.
    pub transparency: f32,
    /// The refractive index. It also decides, by Fresnel's equations, how much light does not enter.
    pub index: f32,
}

impl Material {
    /// Scatters all light.
    pub const MATTE: Self = Self { mirror: 0.0, transparency: 0.0, index: 1.0 };
    /// Matte under a clear coat.
    pub const GLOSSY: Self = Self { index: 1.5, ..Self::MATTE };
    /// Reflects all light.
    pub const MIRROR: Self = Self { mirror: 1.0, ..Self::MATTE };
    /// Clear, with the index of window glass.
    pub const GLASS: Self = Self { transparency: 1.0, ..Self::GLOSSY };

    pub(crate) fn validate(&self) -> Result<()> {
        within("a material's mirror", self.mirror, 0.0, 1.0)?;
        within("a material's transparency", self.transparency, 0.0, 1.0)?;
        within("a refractive index", self.index, 0.1, 10.0)
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::MATTE
    }
}

/// Where light comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lamp {
    /// A point, whose light falls off with the cube of distance.
    Point {
        /// In the world.
        position: DVec4,
        /// Above zero, shadows are soft.
        radius: f64,
    },
    /// Infinitely far away.
    Directional {
        /// From the scene toward the light.
        toward: DVec4,
        /// Its angular radius. Above zero, shadows are soft.
        radius_deg: f64,
    },
}

/// A light. It casts shadows and makes highlights, but is not itself seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Where it is.
    pub lamp: Lamp,
    /// Its colour.
    pub color: Color,
    /// At 1, a white matte surface that faces the light is white: from one unit away, if it is a point.
    pub intensity: f64,
}

impl Light {
    pub(crate) fn validate(&self) -> Result<()> {
        match self.lamp {
            Lamp::Point { position, radius } => {
                check_vector("a light's position", position)?;
                within("a light's radius", radius, 0.0, MAX_COORDINATE)?;
            }
            Lamp::Directional { toward, radius_deg } => {
                unit("the direction toward a light", toward)?;
                within("a directional light's radius in degrees", radius_deg, 0.0, 60.0)?;
            }
        }
        within("a light's intensity", self.intensity, 0.0, MAX_COORDINATE.powi(3))
    }
}

/// An exact hypersphere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sphere {
    /// In the world.
    pub center: DVec4,
    /// Its radius.
    pub radius: f64,
    /// Its colour.
    pub color: Color,
    /// Its material.
    pub material: Material,
}

impl Sphere {
    pub(crate) fn validate(&self) -> Result<()> {
        check_vector("a sphere's centre", self.center)?;
        within("a sphere's radius", self.radius, MAX_COORDINATE.recip(), MAX_COORDINATE)?;
        self.material.validate()
    }
}

/// A hyperplane, seen from above only.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Floor {
    /// A point of it, in the middle of a light tile.
    pub center: DVec4,
    /// Which way is up.
    pub normal: DVec4,
    /// The distance from its centre at which it has faded into the background. `None` never fades.
    pub radius: Option<f64>,
    /// The side of its light and dark tiles, which are cubes along the world's axes. `None` is plain.
    pub tile: Option<f64>,
    /// Of the light tiles.
    pub color: Color,
    /// Its material.
    pub material: Material,
}

impl Floor {
    /// A tiled floor just under everything in a scene, as a frame's 4D camera sees it. If the frame shows a
    /// section, the floor's centre is on the hyperplane, or as near to it as the scene comes.
    pub fn under(scene: &Scene, frame: &Frame) -> Self {
        let (camera, extent) = (&frame.camera4, scene.summary().extent(&frame.camera4));
        let (middle, size) = (extent.center, if extent.radius > 0.0 { extent.radius } else { 1.0 });
        let [depth] = scene.greatest(camera, true, |view| [-view.y]);
        let along_w = if frame.show.slice() {
            (frame.at - middle.w).clamp(-extent.w_reach, extent.w_reach)
        } else {
            0.0
        };
        // The gap keeps it apart from a cell that lies flat on it.
        let in_view = middle.with_y(middle.y.min(-depth) - 1e-3 * size) + DVec4::W * along_w;
        Self {
            center: camera.center() + camera.basis().transpose() * in_view,
            normal: camera.basis().row(1),
            radius: Some(7.0 * size),
            tile: Some(0.5 * size),
            color: Color::rgb(150, 156, 172),
            material: Material::MATTE,
        }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check_vector("the floor's centre", self.center)?;
        unit("the floor's normal", self.normal)?;
        for (name, length) in [("the floor's radius", self.radius), ("the floor's tile", self.tile)] {
            within(name, length.unwrap_or(1.0), MAX_COORDINATE.recip(), f64::MAX)?;
        }
        self.material.validate()
    }
}

/// What a traced picture needs besides a [`Scene`]. The default is dark and empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lighting {
    /// Up to [`MAX_LIGHTS`](Self::MAX_LIGHTS).
    pub lights: Vec<Light>,
    /// Light from all around.
    pub sky: Color,
    /// Exact hyperspheres, besides the scene's instances.
    pub spheres: Vec<Sphere>,
    /// The floor, if there is one.
    pub floor: Option<Floor>,
    /// Instances that are not here are matte.
    pub materials: BTreeMap<InstanceId, Material>,
    /// Lights a slice as if the instances were as long in the view's w as they are wide, so that the picture
    /// does not depend on the unit of w. A sphere or a point light ties that unit to the others, and turns
    /// this off.
    pub normalize_w: bool,
}

impl Lighting {
    /// The most lights that there may be.
    pub const MAX_LIGHTS: usize = 16;

    /// A warm key light, a cool fill and a dim sky, placed to suit a frame's cameras, and no floor.
    pub fn studio(frame: &Frame, sight: Sight) -> Self {
        let back = match frame.camera3 {
            Camera3::LookAt { eye, target, .. } => (eye - target).with_y(0.0).normalize_or(DVec3::Z),
            Camera3::Matrix(_) => DVec3::Z,
        };
        // A layer shows the cells that face the 4D camera, so its lights stand on that side.
        let [key_w, fill_w] = if sight == Sight::Slice { [0.15, -0.3] } else { [0.9, 0.5] };
        let light = |[right, up, behind, w]: [f64; 4], radius_deg, color, intensity| {
            let in_view = (right * DVec3::Y.cross(back) + up * DVec3::Y + behind * back).extend(w);
            let toward = frame.camera4.basis().transpose() * in_view;
            Light { lamp: Lamp::Directional { toward, radius_deg }, color, intensity }
        };
        let lights = vec![
            light([-0.62, 0.72, 0.42, key_w], 4.0, Color::rgb(255, 246, 232), 0.85),
            light([0.7, 0.25, 0.65, fill_w], 12.0, Color::rgb(214, 226, 255), 0.22),
        ];
        Self { lights, sky: Color::rgb(124, 132, 152), normalize_w: true, ..Self::default() }
    }

    pub(crate) fn normalizes_w(&self) -> bool {
        let is_directional = |light: &Light| matches!(light.lamp, Lamp::Directional { .. });
        self.normalize_w && self.spheres.is_empty() && self.lights.iter().all(is_directional)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let (count, most) = (self.lights.len(), Self::MAX_LIGHTS);
        ensure!(count <= most, TooLarge, "there are {count} lights; the limit is {most}");
        self.lights.iter().try_for_each(Light::validate)?;
        self.spheres.iter().try_for_each(Sphere::validate)?;
        self.floor.iter().try_for_each(Floor::validate)?;
        self.materials.values().try_for_each(Material::validate)
    }
}

/// What the camera's rays look at.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Sight {
    /// The frame's hyperplane, through its 3D camera.
    #[default]
    Slice,
    /// One layer of the 4D camera's three-dimensional image: the plane that faces the 3D camera, this far
    /// toward it from the image's origin.
    Layer(f64),
}

/// The size and quality of a traced picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TraceSpec {
    /// Width and height in pixels.
    pub size: UVec2,
    /// It may be translucent or transparent.
    pub background: Color,
    /// The slice, or a layer of the projection.
    pub sight: Sight,
    /// For each pixel. The first goes through its middle.
    pub samples: u32,
    /// The most times that light is reflected, refracted or scattered on its way from a lit surface.
    pub bounces: u32,
    /// Multiplies all light before tone mapping.
    pub exposure: f32,
}

impl TraceSpec {
    /// The slice, with 16 samples and 8 bounces.
    pub fn new(size: impl Into<UVec2>, background: Color) -> Self {
        Self { size: size.into(), background, sight: Sight::Slice, samples: 16, bounces: 8, exposure: 1.0 }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        if let Sight::Layer(depth) = self.sight {
            within("the layer", depth, -MAX_COORDINATE, MAX_COORDINATE)?;
        }
        within("the number of samples", self.samples, 1.0, 65536.0)?;
        within("the number of bounces", self.bounces, 0.0, 32.0)?;
        within("the exposure", self.exposure, 1e-6, 1e6)
    }
}

fn within(name: &str, value: impl Into<f64> + Copy + std::fmt::Debug, least: f64, most: f64) -> Result<()> {
    ensure!(
        (least..=most).contains(&value.into()),
        Invalid,
        "{name} is {value:?}; it must be from {least:?} to {most:?}"
    );
    Ok(())
}
