//! The twin of the draw shaders: tubes and triangles.

use std::ops::Range;

use glam::{DVec2, DVec3, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};

use rayon::prelude::*;

use super::framebuffer::Framebuffer;
use super::project::{Projector, Stroke};
use crate::math::polygon;
use crate::mesh::Color;
use crate::plan::SectionVertex;
use crate::plan::shading::{Shader, surface_color, tube_light};

/// The samples whose centres lie between two places.
fn samples_between(low: f32, high: f32, limit: u32) -> Range<u32> {
    (low + 0.499) as u32..((high + 0.501) as u32).min(limit)
}

pub(super) fn tube(framebuffer: &Framebuffer, canvas: UVec2, shader: Shader, stroke: &Stroke) {
    let [a, b] = stroke.ends;
    let span = (b - a).xy();
    // On a tube that slopes, the ball that comes nearest lies a little up the slope from the closest.
    let rise = (b.z - a.z) / shader.depth_offset(a.z.midpoint(b.z), 1.0).max(1e-12);
    let uphill = rise / (span.length() * span.extend(rise).length()).max(1e-8);
    let reach = [a.w, b.w, 0.5].map(|w_depth| shader.radius_of(w_depth)).into_iter().fold(0.0, f32::max);
    for y in samples_between(a.y.min(b.y) - reach, a.y.max(b.y) + reach, canvas.y) {
        // The stretch of the axis that is within reach of this row.
        let along = |y: f32, level: f32| {
            if span.y.abs() > 1e-6 { ((y - a.y) / span.y).clamp(0.0, 1.0) } else { level }
        };
        let ends =
            a.x + span.x * Vec2::new(along(y as f32 + 0.5 - reach, 0.0), along(y as f32 + 0.5 + reach, 1.0));
        for x in samples_between(ends.min_element() - reach, ends.max_element() + reach, canvas.x) {
            let point = UVec2::new(x, y).as_vec2() + 0.5;
            let place = (point - a.xy()).dot(span) / span.length_squared().max(1e-8);
            let closest = a.lerp(b, place.clamp(0.0, 1.0));
            let radius = shader.radius_of(closest.w);
            if point.distance_squared(closest.xy()) <= radius * radius {
                let height_squared = radius * radius - point.distance_squared(a.xy() + span * place);
                let t = (place + height_squared.max(0.0).sqrt() * uphill).clamp(0.0, 1.0);
                let axis = a.lerp(b, t);
                let aside = (point - axis.xy()) / radius;
                let normal = aside.extend((1.0 - aside.length_squared()).max(0.0).sqrt());
                let depth =
                    axis.z + shader.depth_offset(axis.z, radius * normal.z + shader.step.params.depth_bias);
                let value = stroke.values.x + (stroke.values.y - stroke.values.x) * t;
                let color = || {
                    Color::from_vec4(tube_light(
                        shader.stroke_color(axis.w, axis.z, value, stroke.tint),
                        normal,
                    ))
                };
                framebuffer.plot((y * canvas.x + x) as usize, depth, color);
            }
        }
    }
}

/// A point in clip space, and its value.
type Corner = (Vec4, f32);

/// Where triangles are few enough to be large, the nearest go first, so that most samples are only read.
pub(super) fn triangles(
    framebuffer: &Framebuffer,
    canvas: UVec2,
    shader: Shader,
    projector: &Projector,
    mut list: Vec<&[SectionVertex; 3]>,
) {
    const MAX_SORTED: usize = 1 << 17;
    const RUN: usize = 32;
    if list.len() <= MAX_SORTED {
        let away = |corners: &[SectionVertex; 3]| {
            -(corners[0].position + corners[1].position + corners[2].position).dot(shader.view.toward_eye)
        };
        list.par_sort_unstable_by(|a, b| away(a).total_cmp(&away(b)));
    }
    // A bridge hands the runs out in order.
    let run = (list.len() / (RUN * rayon::current_num_threads())).clamp(1, RUN);
    list.chunks(run).par_bridge().for_each(|run| {
        run.iter().for_each(|corners| triangle(framebuffer, canvas, shader, projector, corners))
    });
}

/// Clips a section's triangle at the near and far planes, and fills what is left.
fn triangle(
    framebuffer: &Framebuffer,
    canvas: UVec2,
    shader: Shader,
    projector: &Projector,
    vertices: &[SectionVertex; 3],
) {
    let corners = vertices.map(|vertex| {
        (shader.set_back(projector.to_clip(vertex.position.extend(shader.view.at)), &vertex), vertex.value)
    });
    let light = shader.surface_light(&vertices[0]);
    let flat = (vertices[0].color.0[3] > 0).then(|| surface_color(vertices[0].color, 0.0, light));
    let color = |value| flat.unwrap_or_else(|| surface_color(Color::default(), value, light));
    if corners.iter().all(|(clip, _)| 0.0 <= clip.z && clip.z <= clip.w) {
        return fill(framebuffer, canvas, projector, corners, color);
    }
    let polygon = clip(&clip(&corners, |clip| clip.z), |clip| clip.w - clip.z);
    polygon::fan(&polygon).for_each(|corners| fill(framebuffer, canvas, projector, corners, color));
}

fn clip(polygon: &[Corner], margin: impl Fn(Vec4) -> f32) -> Vec<Corner> {
    let lerp = |a: Corner, b: Corner, t: f64| (a.0.lerp(b.0, t as f32), a.1 + (b.1 - a.1) * t as f32);
    polygon::clip(polygon, |corner| margin(corner.0).into(), lerp)
}

/// Each span is a little wider than it is, so neighbours leave no gap.
fn fill(
    framebuffer: &Framebuffer,
    canvas: UVec2,
    projector: &Projector,
    corners: [Corner; 3],
    color: impl Fn(f32) -> Color,
) {
    let ends = corners.map(|(clip, _)| projector.to_canvas(clip));
    let (low, high) = (ends[0].min(ends[1]).min(ends[2]), ends[0].max(ends[1]).max(ends[2]));
    let [a, b, c] = ends.map(|end| end.xy().as_dvec2());
    let area = (b - a).perp_dot(c - a);
    if area == 0.0 {
        return;
    }
    let depths = Vec3::from_array(ends.map(|end| end.z));
    let inverse_w = Vec3::from_array(corners.map(|(clip, _)| clip.w.recip()));
    let values = Vec3::from_array(corners.map(|(_, value)| value)) * inverse_w;
    let slopes = DVec3::new(b.y - c.y, c.y - a.y, a.y - b.y) / area;
    let steps = slopes.as_vec3();
    for y in samples_between(low.y, high.y, canvas.y) {
        let point = DVec2::new(0.0, f64::from(y) + 0.5);
        let at_left =
            DVec3::new((c - b).perp_dot(point - b), (a - c).perp_dot(point - c), (b - a).perp_dot(point - a))
                / area;
        // Where along the row each corner's weight is not negative.
        let zeros = (-at_left / slopes).as_vec3();
        let start = Vec3::select(slopes.cmpgt(DVec3::ZERO), zeros, Vec3::splat(low.x)).max_element();
        let end = Vec3::select(slopes.cmplt(DVec3::ZERO), zeros, Vec3::splat(high.x)).min_element();
        let span = samples_between(start, end, canvas.x);
        let first = (at_left + slopes * (f64::from(span.start) + 0.5)).as_vec3();
        let row = (y * canvas.x) as usize;
        framebuffer.plot_span(
            row + span.start as usize..row + span.end as usize,
            [first.dot(depths), steps.dot(depths)],
            [low.z, high.z],
            |k| {
                let weights = first + steps * k;
                color(weights.dot(values) / weights.dot(inverse_w))
            },
        );
    }
}
