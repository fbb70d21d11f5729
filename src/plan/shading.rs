//! The twin of `shading.wgsl`, for opaque things: the CPU path and SVG both colour by it.

use glam::{Vec3, Vec4, Vec4Swizzles};

use super::{Ramp, SectionVertex, Step, ViewUniforms};
use crate::mesh::Color;
use crate::scene::Layer;

const OUTLINE_COLOR: Vec4 = Vec4::new(0.97, 0.97, 1.0, 1.0);
const MIN_RADIUS: f32 = 0.71;

/// Raises a share of linear light, from a quarter to one, to the power 1 / 2.2, to within 0.002.
#[inline(always)]
fn encode(light: f32) -> f32 {
    light.sqrt() * (1.1014 - light * (0.1749 - 0.0749 * light))
}

/// Colours one step.
#[derive(Clone, Copy)]
pub(crate) struct Shader<'a> {
    pub view: &'a ViewUniforms,
    pub step: &'a Step,
}

impl Shader<'_> {
    /// The change of depth over a distance, in samples, toward the camera.
    pub fn depth_offset(self, depth: f32, samples: f32) -> f32 {
        (self.view.sample_depth.x * depth + self.view.sample_depth.y) * samples
    }

    /// Moves a surface back by a share of one sample, so that of cells that coincide one wins everywhere.
    pub fn set_back(self, clip: Vec4, vertex: &SectionVertex) -> Vec4 {
        let key = if vertex.color == Color::default() { vertex.source } else { vertex.color.to_bits() };
        let share = (key.wrapping_mul(0x9e37_79b1) >> 16) as f32 / 65536.0;
        clip.with_z(clip.z - share * self.view.sample_depth.dot(clip.zw()))
    }

    #[inline(always)]
    pub fn fade_of(self, w_depth: f32) -> f32 {
        if self.step.layer == Layer::Slab { 1.0 - (2.0 * w_depth - 1.0).abs() } else { 1.0 }
    }

    pub fn radius_of(self, w_depth: f32) -> f32 {
        let hierarchy = if self.step.layer == Layer::Wires {
            0.58 + 0.84 * w_depth
        } else {
            0.4 + 0.6 * self.fade_of(w_depth)
        };
        (self.step.params.radius * hierarchy).max(MIN_RADIUS)
    }

    pub fn stroke_color(self, w_depth: f32, depth: f32, value: f32, tint: Color) -> Vec4 {
        let nearness = (self.view.nearness.x * depth + self.view.nearness.y).clamp(0.0, 1.0);
        let rank =
            if self.step.layer == Layer::Wires { w_depth } else { (1.6 * nearness - 0.15).clamp(0.0, 1.0) };
        let dimmed = |color: Vec4| (color * encode(0.26 + 0.52 * rank + 0.22 * nearness)).with_w(1.0);
        let color = match (self.step.layer, tint) {
            _ if self.step.params.on_solid != 0 => dimmed(OUTLINE_COLOR),
            (_, Color([.., 1..=255])) => dimmed(tint.to_vec4()),
            _ if value >= 0.0 => Ramp::Value.at(value).to_vec4(),
            _ => dimmed(Ramp::Depth.at(rank).to_vec4()),
        };
        (color * self.step.params.opacity).with_w(1.0) * self.fade_of(w_depth)
    }

    /// Light on either side of a surface.
    pub fn surface_light(self, vertex: &SectionVertex) -> f32 {
        let normal = Vec4::from_array(vertex.normal.map(f32::from)).xyz() / 127.0;
        let head_on = normal.dot(self.view.toward_eye);
        let key = normal.dot(self.view.key_light) * if head_on < 0.0 { -1.0 } else { 1.0 };
        0.4 + 0.2 * head_on.abs() + 0.44 * key.max(0.0)
    }
}

pub(crate) fn surface_color(color: Color, value: f32, light: f32) -> Color {
    let lit = if color.0[3] > 0 {
        color.to_vec4() * light
    } else {
        Ramp::Value.at(value).to_vec4() * (0.55 + 0.45 * light)
    };
    Color::from_vec4(lit.with_w(1.0))
}

/// Light on a tube, given its normal on the canvas.
pub(crate) fn tube_light(color: Vec4, normal: Vec3) -> Vec4 {
    let facing = normal.dot(Vec3::new(-0.36, -0.48, 0.8)).max(0.0);
    (color * (0.5 + 0.56 * facing) + 0.22 * facing.powi(16) * color.w).min(color.wwww()).with_w(color.w)
}
