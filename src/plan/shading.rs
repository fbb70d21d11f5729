//! The twin of `shading.wgsl`, for opaque things: the CPU path and SVG both colour by it.

use glam::{Vec4, Vec4Swizzles};

use super::{Ramp, SectionVertex, Step, ViewUniforms};
use crate::mesh::Color;
use crate::scene::Layer;

const OUTLINE_COLOR: Vec4 = Vec4::new(0.97, 0.97, 1.0, 1.0);
/// An edge at W depth w has a + b * w times the base radius.
pub(crate) const WIRE_RADIUS: [f32; 2] = [0.58, 0.84];
/// In samples: a tube any thinner would have gaps.
pub(crate) const MIN_RADIUS: f32 = 0.71;

/// Of the light on a surface: what is always there, and what comes from the eye and from the key light.
pub(crate) const LIGHT_TERMS: [f32; 3] = [0.4, 0.2, 0.44];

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
    #[inline]
    pub fn depth_offset(self, depth: f32, samples: f32) -> f32 {
        (self.view.sample_depth.x * depth + self.view.sample_depth.y) * samples
    }

    #[inline(always)]
    pub fn fade_of(self, w_depth: f32) -> f32 {
        if self.step.layer == Layer::Slab { 1.0 - (2.0 * w_depth - 1.0).abs() } else { 1.0 }
    }

    /// A tube's radius is a + b * w + c * |2 * w - 1| at W depth w, or the least radius.
    #[inline]
    pub fn radius_terms(self) -> [f32; 3] {
        let terms = match self.step.layer {
            Layer::Wires => [WIRE_RADIUS[0], WIRE_RADIUS[1], 0.0],
            Layer::Slab => [1.0, 0.0, -0.6],
            _ => [1.0, 0.0, 0.0],
        };
        terms.map(|term| term * self.step.params.radius)
    }

    #[inline]
    pub fn radius_of(self, w_depth: f32) -> f32 {
        let [base, slope, tent] = self.radius_terms();
        (base + slope * w_depth + tent * (2.0 * w_depth - 1.0).abs()).max(MIN_RADIUS)
    }

    #[inline]
    pub fn stroke_color(self, w_depth: f32, depth: f32, value: f32, tint: Color) -> Vec4 {
        let nearness = (self.view.nearness.x * depth + self.view.nearness.y).clamp(0.0, 1.0);
        let rank =
            if self.step.layer == Layer::Wires { w_depth } else { (1.6 * nearness - 0.15).clamp(0.0, 1.0) };
        let dimmed = |color: Vec4| (color * encode(0.26 + 0.52 * rank + 0.22 * nearness)).with_w(1.0);
        let color = match (self.step.layer, tint) {
            _ if self.step.params.on_solid != 0 => dimmed(OUTLINE_COLOR),
            (_, Color([.., 1..=255])) => dimmed(tint.to_vec4()),
            _ if value >= 0.0 => self.view.colors.color(value).to_vec4(),
            _ => dimmed(Ramp::DEPTH.at(rank).to_vec4()),
        };
        (color * self.step.params.opacity).with_w(1.0) * self.fade_of(w_depth)
    }

    /// Light on either side of a flat surface.
    #[inline]
    pub fn surface_light(self, vertex: &SectionVertex) -> f32 {
        let normal = Vec4::from_array(vertex.normal.map(f32::from)).xyz() / 127.0;
        let head_on = normal.dot(self.view.toward_eye);
        let key = normal.dot(self.view.key_light) * if head_on < 0.0 { -1.0 } else { 1.0 };
        let [ambient, of_eye, of_key] = LIGHT_TERMS;
        ambient + of_eye * head_on.abs() + of_key * key.max(0.0)
    }
}

#[inline]
pub(crate) fn lit(color: Color, light: f32) -> Color {
    Color::from_vec4((color.to_vec4() * light).with_w(1.0))
}

/// Values are lit more evenly, to stay near the colours of their bar. Seen face on, they have just those.
#[inline]
pub(crate) fn light_on_values(light: f32) -> f32 {
    0.6275 + 0.45 * light
}

/// The colour of a tetrahedron that has none, from its normal in bulk space.
#[cfg(feature = "shot")]
pub(crate) fn color_of_normal(bulk_normal: glam::DVec4) -> Color {
    let normal = bulk_normal.normalize_or_zero().as_vec4();
    let tint = 0.26 * normal.xyz() + glam::vec3(0.2, -0.04, -0.2) * normal.w;
    let strength = normal.dot(Vec4::new(0.9, -0.7, 0.7, 0.9));
    Color::from_vec4((glam::vec3(0.62, 0.74, 0.76) + tint * strength).extend(1.0))
}
