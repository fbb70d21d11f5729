//! The twin of `shading.wgsl`, for opaque things: the CPU path and SVG both colour by it.

use glam::{Vec3, Vec4, Vec4Swizzles};

use super::{Lens, Ramp, Role, SectionVertex, Step};
use crate::mesh::Color;

const OUTLINE_INK: Vec4 = Vec4::new(0.97, 0.97, 1.0, 1.0);
const THINNEST: f32 = 0.71;

/// Raises a share of linear light, from a quarter to one, to the power 1 / 2.2, to within 0.002.
#[inline(always)]
fn encode(light: f32) -> f32 {
    light.sqrt() * (1.1014 - light * (0.1749 - 0.0749 * light))
}

/// Colours one step.
#[derive(Clone, Copy)]
pub(crate) struct Shader<'a> {
    pub lens: &'a Lens,
    pub step: &'a Step,
}

impl Shader<'_> {
    /// The change of depth over a distance, in samples, toward the camera.
    pub fn lift(self, depth: f32, samples: f32) -> f32 {
        (self.lens.sample_depth.x * depth + self.lens.sample_depth.y) * samples
    }

    /// Moves a surface back by a share of one sample, so that of cells that coincide one wins everywhere.
    pub fn set_back(self, clip: Vec4, vertex: &SectionVertex) -> Vec4 {
        let key = if vertex.color == Color::default() { vertex.source } else { vertex.color.to_bits() };
        let share = (key.wrapping_mul(0x9e37_79b1) >> 16) as f32 / 65536.0;
        clip.with_z(clip.z - share * self.lens.sample_depth.dot(clip.zw()))
    }

    #[inline(always)]
    pub fn fade_of(self, tone: f32) -> f32 {
        if self.step.role == Role::Slab { 1.0 - (2.0 * tone - 1.0).abs() } else { 1.0 }
    }

    pub fn radius_of(self, tone: f32) -> f32 {
        let hierarchy =
            if self.step.role == Role::Wire { 0.58 + 0.84 * tone } else { 0.4 + 0.6 * self.fade_of(tone) };
        (self.step.brush.radius * hierarchy).max(THINNEST)
    }

    pub fn stroke_color(self, tone: f32, depth: f32, value: f32, tint: Color) -> Vec4 {
        let nearness = (self.lens.nearness.x * depth + self.lens.nearness.y).clamp(0.0, 1.0);
        let rank = if self.step.role == Role::Wire { tone } else { (1.6 * nearness - 0.15).clamp(0.0, 1.0) };
        let dimmed = |color: Vec4| (color * encode(0.26 + 0.52 * rank + 0.22 * nearness)).with_w(1.0);
        let color = match (self.step.role, tint) {
            _ if self.step.brush.inked != 0 => dimmed(OUTLINE_INK),
            (_, Color([.., 1..=255])) => dimmed(tint.to_vec4()),
            _ if value >= 0.0 => Ramp::Value.at(value).to_vec4(),
            _ => dimmed(Ramp::Depth.at(rank).to_vec4()),
        };
        (color * self.step.brush.opacity).with_w(1.0) * self.fade_of(tone)
    }

    /// Light on either side of a surface.
    pub fn surface_light(self, vertex: &SectionVertex) -> f32 {
        let normal = Vec4::from_array(vertex.normal.map(f32::from)).xyz() / 127.0;
        let head_on = normal.dot(self.lens.toward_eye);
        let key = normal.dot(self.lens.key_light) * if head_on < 0.0 { -1.0 } else { 1.0 };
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
