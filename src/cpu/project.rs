//! The twin of `passes/project.wgsl`, for straight lines.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};
use glam::{DVec2, Mat4, Vec2, Vec2Swizzles, Vec3, Vec4, Vec4Swizzles};

use super::clip::span;
use super::lanes::Eight;
use super::pose::Pose;
use crate::accel::clusters::{Box4, CLUSTER_VERTICES, Cluster, Group};
use crate::mesh::Color;
use crate::plan::{NO_VALUE, SectionVertex, ViewUniforms};
use crate::scene::Layer;

/// A segment on the canvas. Each end is x and y in samples, depth, and W depth.
#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub ends: [Vec4; 2],
    pub values: Vec2,
    pub tint: Color,
}

/// Takes view space to the canvas, for one step.
pub(super) struct Projector<'a> {
    pub view: &'a ViewUniforms,
    /// Both projections in one: clip = matrix * view + offset.
    pub matrix: Mat4,
    offset: Vec4,
    /// The half width and half height of what is kept, where the canvas's are 1.
    window: Vec2,
    /// The least and the greatest w that are kept.
    w_range: [f32; 2],
    /// W depth is x * w + y.
    w_depth: Vec2,
    /// An edge is left out if this times its rise in w is negative.
    crossing: f32,
}

impl<'a> Projector<'a> {
    /// Strokes are kept up to `margin` samples outside the canvas.
    pub fn new(view: &'a ViewUniforms, layer: Layer, w_depth: Vec2, margin: f32) -> Self {
        let (w_range, w_depth) = match layer {
            Layer::Slab => (
                [view.at - view.slab, view.w_limit.min(view.at + view.slab)],
                Vec2::new(0.5, 0.5 * (view.slab - view.at)) / view.slab,
            ),
            _ => ([-1e37, view.w_limit], w_depth),
        };
        let space_from_view = Mat4::from_cols(
            Vec4::X * view.zoom,
            Vec4::Y * view.zoom,
            Vec4::Z * view.zoom,
            (view.shear * view.zoom).extend(-view.recede),
        );
        let window = 1.0 + 2.0 * margin / view.canvas;
        Self {
            view,
            matrix: view.clip_from_space * space_from_view,
            offset: view.clip_from_space.w_axis,
            window,
            w_range,
            w_depth,
            crossing: if layer == Layer::Slab { view.crossing } else { 0.0 },
        }
    }

    #[inline(always)]
    pub fn to_clip(&self, point: Vec4) -> Vec4 {
        self.matrix * point + self.offset
    }

    /// What a box becomes in clip space: its centre, and half of each side.
    #[inline(always)]
    pub fn zonotope(&self, pose: &Pose, bounds: Box4) -> (Vec4, [Vec4; 4]) {
        let axis = |axis: usize| self.matrix * (pose.matrix.col(axis) * bounds.extent[axis]);
        (self.to_clip(pose.to_view(bounds.center)), [axis(0), axis(1), axis(2), axis(3)])
    }

    /// x and y in samples from the top left, and depth.
    #[inline(always)]
    pub fn to_canvas(&self, clip: Vec4) -> Vec4 {
        let half = 0.5 * self.view.canvas;
        clip / clip.w * Vec4::new(half.x, -half.y, 1.0, 0.0) + Vec4::new(half.x, half.y, 0.0, 0.0)
    }

    #[inline(always)]
    pub fn window_margins(&self, clip: Vec4) -> Vec4 {
        self.window.xyxy() * clip.w + clip.xyxy() * Vec4::new(1.0, 1.0, -1.0, -1.0)
    }

    #[inline(always)]
    fn depth_margins(&self, clip: Vec4, w: f32) -> Vec4 {
        Vec4::new(clip.z, clip.w - clip.z, w - self.w_range[0], self.w_range[1] - w)
    }

    #[inline(always)]
    fn end(&self, clip: Vec4, w: f32) -> Vec4 {
        self.to_canvas(clip).with_w((self.w_depth.x * w + self.w_depth.y).clamp(0.0, 1.0))
    }

    /// What is seen of a segment in view space.
    #[inline(always)]
    pub fn stroke(&self, [a, b]: [Vec4; 2], values: Vec2, tint: Color) -> Option<Stroke> {
        let (clip_a, clip_b) = (self.to_clip(a), self.to_clip(b));
        let across = inside_range(self.window_margins(clip_a), self.window_margins(clip_b));
        let deep = inside_range(self.depth_margins(clip_a, a.w), self.depth_margins(clip_b, b.w));
        let range = Vec2::new(across.x.max(deep.x), across.y.min(deep.y));
        let end = |t: f32| self.end(clip_a * (1.0 - t) + clip_b * t, a.w * (1.0 - t) + b.w * t);
        (range.x <= range.y).then(|| Stroke {
            ends: [end(range.x), end(range.y)],
            values: values.x + (values.y - values.x) * range,
            tint,
        })
    }

    /// What is seen of a point or a segment of a section.
    pub fn cut_stroke(&self, vertices: &[SectionVertex]) -> Option<Stroke> {
        let ends = [vertices[0], vertices[vertices.len() - 1]];
        self.stroke(
            ends.map(|end| end.position.extend(self.view.at)),
            self.view.colors.stroke_values(ends[0].value, ends[1].value),
            ends[0].color,
        )
    }

    /// For a group of an instance, whose bounds may show that none of it needs clipping.
    #[inline(always)]
    pub fn posed<'b>(&'b self, pose: &'b Pose, group: &Group) -> Posed<'b> {
        let is_inside = group.is_bounded && self.contains(pose, group.bounds());
        let (rows, offset) = ((self.matrix * pose.matrix).transpose(), self.to_clip(pose.offset));
        Posed { projector: self, pose, is_inside, rows, offset }
    }

    #[inline(always)]
    fn contains(&self, pose: &Pose, bounds: Box4) -> bool {
        let ((center, axes), w) = (self.zonotope(pose, bounds), pose.to_view(bounds.center).w);
        let across: Vec4 = axes.iter().map(|&axis| self.window_margins(axis).abs()).sum();
        let deep: Vec2 = axes.iter().map(|axis| Vec2::new(axis.z, axis.w - axis.z).abs()).sum();
        let deep = Vec4::from((deep, Vec2::splat(pose.normal.abs().dot(bounds.extent))));
        (self.window_margins(center).cmpgt(1.01 * across) & self.depth_margins(center, w).cmpgt(1.01 * deep))
            .all()
    }
}

/// Takes the vertices of one group to the canvas.
pub(super) struct Posed<'a> {
    pub projector: &'a Projector<'a>,
    pub pose: &'a Pose,
    /// Whether all of the group is in sight.
    pub is_inside: bool,
    rows: Mat4,
    offset: Vec4,
}

impl Posed<'_> {
    /// Projects each vertex once; only edges with an end out of sight need clipping.
    #[inline(always)]
    pub fn project_cluster<S: Simd>(&self, simd: S, cluster: Cluster, mut take: impl FnMut(Stroke)) {
        let (Self { projector, pose, .. }, positions, values) = (self, cluster.positions(), cluster.values());
        let mut ends = [Vec4::ZERO; CLUSTER_VERTICES];
        let hidden = self.project_vertices(
            simd,
            cluster,
            #[inline(always)]
            |first, parts, _| ends[first..first + 8].copy_from_slice(&Eight(parts).to_vectors()),
        );
        let value = |vertex: u8| pose.value_of(projector.view, values, vertex);
        for &[a, b, ..] in &cluster.corners()[..cluster.primitive_count()] {
            let values = match values {
                Some(_) => projector.view.colors.stroke_values(value(a), value(b)),
                None => Vec2::splat(NO_VALUE),
            };
            let (a, b) = (usize::from(a) % CLUSTER_VERTICES, usize::from(b) % CLUSTER_VERTICES);
            if projector.crossing != 0.0
                && projector.crossing * pose.normal.dot(positions[b] - positions[a]) < 0.0
            {
                continue;
            }
            if hidden == 0 || (hidden >> a | hidden >> b) & 1 == 0 {
                take(Stroke { ends: [ends[a], ends[b]], values, tint: pose.tint });
            } else if let Some(stroke) =
                projector.stroke([a, b].map(|end| pose.to_view(positions[end])), values, pose.tint)
            {
                take(stroke);
            }
        }
    }

    /// Hands over eight vertices at a time: the number of the first, each part of a stroke's end, and which are
    /// in sight. Returns a bit for each that is not.
    #[inline(always)]
    pub fn project_vertices<S: Simd>(
        &self,
        simd: S,
        cluster: Cluster,
        mut take: impl FnMut(usize, [f32x8<S>; 4], mask32x8<S>),
    ) -> u128 {
        let Projector { view, window, w_range, w_depth, .. } = self.projector;
        let (half, mut hidden) = (0.5 * view.canvas, 0);
        for (run, eight) in cluster.positions().as_chunks().0.iter().enumerate().take(CLUSTER_VERTICES / 8) {
            let eight = Eight::load(simd, eight);
            let ([x, y, z, w], offset) = (eight.dots(&self.rows).0, self.offset);
            let [x, y, z, w] = [x + offset.x, y + offset.y, z + offset.z, w + offset.w];
            let view_w = eight.dot(self.pose.normal) + self.pose.offset.w;
            let mut is_seen = mask32x8::splat(simd, true);
            if !self.is_inside {
                let across = (w * window.x - x.abs()).min(w * window.y - y.abs());
                let deep = z.min(w - z).min(view_w - w_range[0]).min(-view_w + w_range[1]);
                is_seen = across.min(deep).simd_ge(0.0);
                if !is_seen.all_true() {
                    hidden |= u128::from(!(is_seen.to_bitmask() as u8)) << (8 * run);
                }
            }
            let w_depth = (view_w * w_depth.x + w_depth.y).max(0.0).min(1.0);
            take(8 * run, [x / w * half.x + half.x, -y / w * half.y + half.y, z / w, w_depth], is_seen);
        }
        hidden
    }
}

/// Appends a cluster's edges in 3D, clipped short of the eye, with their w for a value.
#[inline(always)]
pub(super) fn project_geometry(
    view: &ViewUniforms,
    pose: &Pose,
    cluster: Cluster,
    out: &mut Vec<SectionVertex>,
) {
    let to_space = |point: Vec4| -> Vec3 {
        (point.xyz() + view.shear * point.w) * (view.zoom / (1.0 - view.recede * point.w))
    };
    for (&[a, b, ..], &source) in cluster.corners()[..cluster.primitive_count()].iter().zip(cluster.sources())
    {
        let (mut a, mut b) = (
            pose.to_view(cluster.positions()[usize::from(a)]),
            pose.to_view(cluster.positions()[usize::from(b)]),
        );
        if a.w.max(b.w) > view.w_limit {
            let range = inside_range(Vec4::splat(view.w_limit - a.w), Vec4::splat(view.w_limit - b.w));
            if range.x > range.y {
                continue;
            }
            (a, b) = (a.lerp(b, range.x), a.lerp(b, range.y));
        }
        let vertex = |point| SectionVertex {
            position: to_space(point),
            value: point.w,
            normal: [0; 4],
            color: pose.tint,
            instance: pose.instance,
            source,
        };
        out.extend_from_slice(&[vertex(a), vertex(b)]);
    }
}

/// The part of a segment, as a range within 0..1, on which four linear functions with these values at
/// its ends are not negative. It is empty if it starts after it ends.
#[inline(always)]
fn inside_range(a: Vec4, b: Vec4) -> Vec2 {
    if a.min(b).cmpge(Vec4::ZERO).all() {
        return Vec2::Y;
    }
    DVec2::from(span((0..4).map(|function| [a[function], b[function]].map(f64::from)))).as_vec2()
}
