//! The cameras, the lights and the floor, narrowed to f32 in the space where rays travel.

use encase::ShaderType;
use glam::{DMat4, DVec3, DVec4, Mat4, UVec2, Vec3, Vec4};

use super::material::MaterialRecord;
use crate::error::{Result, ensure};
use crate::math::Projection;
use crate::plan::{CanvasLimits, ColorMapping, Plan};
use crate::scene::{EdgeStyle, Frame, Lamp, Layer, Lighting, Scene, Show, Sight, Style, TraceSpec};

/// No number that the shader gets is larger, so that products of a few stay finite.
const GREATEST: f64 = 1e30;

/// The plan of a picture through the same cameras as a rasterised one, with every instance posed and no steps.
pub(super) fn plan(scene: &Scene, frame: &Frame, spec: &TraceSpec, limits: CanvasLimits) -> Result<Plan> {
    let show = if spec.sight == Sight::Slice { Show::Slice } else { Show::Wire };
    let (coloring, light_background) = (frame.style.coloring, spec.background.is_light());
    let style = Style {
        supersampling: Some(1),
        edges: EdgeStyle::Tubes,
        coloring,
        light_background,
        ..Style::default()
    };
    let frame = Frame { show, style, ..*frame };
    ensure!(
        frame.projector().projection() != Projection::Stereographic,
        Unsupported,
        "a layer can be traced under parallel or perspective projection, but not stereographic"
    );
    let mut plan = Plan::picture(scene, &frame, spec.size, false, limits)?;
    plan.view.pose_all = 1;
    plan.steps.clear();
    Ok(plan)
}

/// View space about the anchor, with w measured from the hyperplane. Its unit is the size of what is seen.
pub(super) struct RaySpace {
    pub basis: DMat4,
    pub unit_length: f64,
    /// The same, unless the lighting [normalises w](Lighting::normalize_w).
    pub unit_w: f64,
    camera_center: DVec4,
    /// In the 4D camera's view coordinates.
    origin: DVec4,
}

impl RaySpace {
    pub fn new(scene: &Scene, frame: &Frame, lighting: &Lighting, plan: &Plan, sight: Sight) -> Self {
        let origin = if sight == Sight::Slice { plan.anchor.view.with_w(frame.at) } else { plan.anchor.view };
        let camera = &frame.camera4;
        let (basis, camera_center) = (camera.basis(), camera.center());
        let space = Self { basis, unit_length: 1.0, unit_w: 1.0, camera_center, origin };
        let extent = scene.summary().extent(camera);
        let spheres = lighting.spheres.iter().map(|sphere| (space.point(sphere.center), sphere.radius));
        let reach = if sight == Sight::Slice {
            let bulk = (extent.radius > 0.0).then_some((extent.center - origin, extent.radius));
            spheres
                .chain(bulk)
                .map(|(center, radius)| center.truncate().length() + radius)
                .fold(0.0, f64::max)
        } else {
            let instances =
                scene.layer(Layer::Solids).map(|(_, placed, _)| (space.point(placed.center), placed.radius));
            spheres.chain(instances).map(|(center, radius)| center.length() + radius).fold(0.0, f64::max)
        };
        let unit_length =
            if reach > 0.0 { reach } else { plan.view.eye.as_dvec3().length() }.max(GREATEST.recip());
        let is_normalized = sight == Sight::Slice && lighting.normalizes_w() && extent.instance_radius > 0.0;
        let stretch = if is_normalized { extent.instance_w_reach / extent.instance_radius } else { 1.0 };
        Self { unit_length, unit_w: (stretch * unit_length).clamp(GREATEST.recip(), 1e37), ..space }
    }

    /// The unit of each axis.
    pub fn units(&self) -> DVec4 {
        DVec4::splat(self.unit_length).with_w(self.unit_w)
    }

    /// Where a point of the world is.
    pub fn point(&self, world: DVec4) -> DVec4 {
        (self.basis * (world - self.camera_center) - self.origin) / self.units()
    }

    fn direction(&self, world: DVec4) -> DVec4 {
        self.basis * world.normalize()
    }
}

/// The struct of the same name in `trace/world.wgsl`, which describes the fields.
#[derive(Clone, Copy, Default, ShaderType)]
pub(in crate::gpu) struct Light {
    pub place: Vec4,
    pub color: Vec3,
    pub size: f32,
    pub is_point: u32,
}

pub(super) fn lights(lighting: &Lighting, space: &RaySpace) -> [Light; Lighting::MAX_LIGHTS] {
    let mut narrowed = [Light::default(); Lighting::MAX_LIGHTS];
    for (slot, light) in narrowed.iter_mut().zip(&lighting.lights) {
        let (place, size, intensity) = match light.lamp {
            Lamp::Point { position, radius } => {
                let unit = space.unit_length;
                (space.point(position), radius / unit, light.intensity / unit.powi(3))
            }
            Lamp::Directional { toward, radius_deg } => {
                (space.direction(toward), radius_deg.to_radians().tan(), light.intensity)
            }
        };
        *slot = Light {
            place: place.clamp_length_max(GREATEST).as_vec4(),
            color: light.color.to_linear().truncate() * intensity.min(GREATEST) as f32,
            // Not quite zero, so that a surface through a point light is not infinitely bright.
            size: size.clamp(1e-9, GREATEST) as f32,
            is_point: matches!(light.lamp, Lamp::Point { .. }).into(),
        };
    }
    narrowed
}

/// The struct of the same name in `trace/world.wgsl`, which describes the fields.
#[derive(Default, ShaderType)]
pub(in crate::gpu) struct World {
    pub space_from_clip: Mat4,
    pub colors: ColorMapping,
    pub layer: Vec4,
    pub shear: Vec3,
    pub spread: f32,
    pub zoom: f32,
    pub start_w: f32,
    pub eye_w: f32,
    pub unit_length: f32,
    pub bodies_center: Vec4,
    pub bodies_reach: Vec4,
    pub floor_center: Vec4,
    pub floor_normal: Vec4,
    pub tiles_from_view: Mat4,
    pub floor_material: MaterialRecord,
    pub up: Vec4,
    pub background: Vec4,
    pub sky: Vec3,
    pub floor_fade: f32,
    pub size: UVec2,
    pub exposure: f32,
    pub bounces: u32,
    pub light_count: u32,
}

impl World {
    pub(super) fn new(
        lighting: &Lighting,
        spec: &TraceSpec,
        plan: &Plan,
        space: &RaySpace,
        [bodies_center, bodies_reach]: [DVec4; 2],
    ) -> Self {
        let (view, unit) = (&plan.view, space.unit_length);
        let space_from_clip =
            (view.clip_from_space.as_dmat4() * DMat4::from_scale(DVec3::splat(unit))).inverse();
        let near_w = space_from_clip.z_axis.w + space_from_clip.w_axis.w;
        let mut world = Self {
            space_from_clip: (space_from_clip / near_w).as_mat4(),
            colors: view.colors,
            unit_length: unit as f32,
            bodies_center: bodies_center.as_vec4(),
            bodies_reach: bodies_reach.as_vec4(),
            up: Vec4::Y,
            background: spec.background.premultiplied(),
            sky: lighting.sky.to_linear().truncate(),
            size: spec.size,
            exposure: spec.exposure,
            bounces: spec.bounces,
            light_count: lighting.lights.len() as u32,
            ..Self::default()
        };
        if let Sight::Layer(depth) = spec.sight {
            let (facing, recede) = (view.toward_eye.as_dvec3(), f64::from(view.recede) * unit);
            world.layer = facing.extend((facing.dot(plan.anchor.space) - depth) / unit).as_vec4();
            (world.shear, world.zoom, world.spread) = (view.shear, view.zoom, recede as f32 / view.zoom);
            // From the eye; but from a screen just clear of the bodies if it is infinitely far, or nearly.
            world.start_w = (f64::from(view.w_limit) / unit).min(16.0) as f32;
            world.eye_w = if recede > 0.0 { recede.recip() } else { -space.origin.w / unit } as f32;
        }
        if let Some(floor) = &lighting.floor {
            let per = |length: Option<f64>| length.map_or(0.0, |length| (unit / length).min(GREATEST));
            world.floor_center = space.point(floor.center).clamp_length_max(GREATEST).as_vec4();
            world.floor_normal = (space.direction(floor.normal) * space.units()).normalize().as_vec4();
            world.tiles_from_view = (space.basis.transpose() * per(floor.tile)).as_mat4();
            world.floor_material = MaterialRecord::new(floor.material, Some(floor.color));
            world.floor_fade = per(floor.radius) as f32;
            world.up = world.floor_normal;
        }
        world
    }
}
