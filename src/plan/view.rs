//! Both cameras, narrowed to f32 about an anchor.
//!
//! The passes never see world or view coordinates, which may be as large as time stamps. They work
//! relative to an anchor near what the picture shows, and everything large is cancelled here in f64.

use encase::ShaderType;
use glam::{DMat4, DVec3, DVec4, Mat4, UVec2, Vec2, Vec3, Vec4};

use super::mapping::{ColorMapping, Encoding};
use super::records::{split_in_three, split_in_two};
use crate::error::Result;
use crate::math::{Camera4, Projection};
use crate::scene::{Frame, Summary};

/// Stands for infinity in the passes.
const HUGE: f64 = 1e37;

/// Where the passes' coordinates have their origins.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor {
    /// In the 4D camera's view coordinates.
    pub view: DVec4,
    /// In 3D, after the projection.
    pub space: DVec3,
}

/// The uniform of the same name in `shared/view.wgsl`, which describes the fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, ShaderType)]
pub(crate) struct ViewUniforms {
    pub basis: Mat4,
    pub anchor: [Vec4; 3],
    pub clip_from_space: Mat4,
    pub colors: ColorMapping,
    pub shear: Vec3,
    pub recede: f32,
    pub eye: Vec3,
    pub bend: f32,
    pub toward_eye: Vec3,
    pub zoom: f32,
    pub key_light: Vec3,
    pub w_limit: f32,
    pub canvas: Vec2,
    pub sample_depth: Vec2,
    pub nearness: Vec2,
    pub least_value: Vec2,
    pub at: f32,
    pub slab: f32,
    pub crossing: f32,
    pub flat_w: f32,
    pub steady_radius: f32,
    pub stereographic: u32,
    pub tolerance: f32,
    pub pose_all: u32,
    pub gpu_bounds: u32,
}

impl ViewUniforms {
    pub(super) fn with(self, encoding: &Encoding) -> Self {
        Self { least_value: split_in_two(encoding.range[0]), colors: encoding.colors, ..self }
    }

    /// The uniforms for geometry alone, and its anchor: at `origin`, or else in the
    /// middle of the scene.
    pub(super) fn geometry(summary: &Summary, frame: &Frame, origin: Option<DVec3>) -> (Self, Anchor) {
        let camera = frame.projector();
        let (extent, radius) = (summary.extent(&camera), summary.sphere().1);
        let middle = extent.center;

        // On the hyperplane if that comes near the scene, so that heights above it lose nothing.
        let wanted_w = if frame.show.slice() { frame.at } else { middle.w };
        let w = wanted_w.clamp(middle.w - 2.0 * radius, middle.w + 2.0 * radius).min(camera.w_limit());
        let (recede, zoom) = match camera.projection() {
            Projection::Perspective => {
                ((camera.distance() - w).recip(), camera.distance() / (camera.distance() - w))
            }
            Projection::Parallel | Projection::Stereographic => (0.0, 1.0),
        };
        let anchor = match camera.projection() {
            Projection::Stereographic => DVec4::ZERO,
            _ => origin.map_or(middle.truncate(), |origin| origin / zoom).extend(w),
        };

        let view = Self {
            basis: camera.basis().as_mat4(),
            anchor: world_anchor(&camera, anchor),
            shear: (anchor.truncate() * recede).as_vec3(),
            recede: recede as f32,
            zoom: zoom as f32,
            w_limit: (camera.w_limit() - anchor.w).min(HUGE) as f32,
            at: if frame.show.slice() { (frame.at - anchor.w) as f32 } else { 0.0 },
            slab: if frame.show.slice() { frame.style.thickness as f32 } else { 0.0 },
            crossing: frame.style.crossing.sign().into(),
            flat_w: (1e-5 * extent.w_reach + 1e-6 * (middle.w - anchor.w).abs() + 1e-15 * extent.radius)
                as f32,
            stereographic: (camera.projection() == Projection::Stereographic).into(),
            tolerance: 1.0,
            pose_all: (frame.show.wire() || frame.style.steady_radius.is_some()).into(),
            ..Self::default()
        };
        (view, Anchor { view: anchor, space: anchor.truncate() * zoom })
    }

    /// The uniforms for a canvas of this many samples, and its anchor.
    pub(super) fn picture(
        summary: &Summary,
        frame: &Frame,
        canvas: UVec2,
        reversed_z: bool,
    ) -> Result<(Self, Anchor)> {
        let size = canvas.as_dvec2();
        let (about_target, target) = frame.camera3.about_origin(size.x / size.y, reversed_z)?;
        let steady = frame.style.steady_radius;
        let (view, anchor) = Self::geometry(summary, frame, steady.is_none().then_some(target));

        // Steady framing moves the scene to the 3D origin; otherwise space starts at the anchor's image.
        let ((center, radius), extent) = (summary.sphere(), summary.extent(&frame.camera4));
        let (origin, (middle, reach)) = match steady {
            Some(radius) => (DVec3::ZERO, (DVec3::ZERO, radius)),
            None if !frame.show.wire() => (anchor.space, (extent.center.truncate(), extent.radius)),
            None => (anchor.space, frame.projector().project_sphere(center, radius, 4.0)),
        };
        let clip_from_space = about_target * DMat4::from_translation(origin - target);
        let space_from_clip = clip_from_space.inverse();
        let unproject = |x: f64, y: f64, z: f64| space_from_clip.project_point3(DVec3::new(x, y, z));
        let ahead = unproject(0.0, 0.0, 0.5);
        let toward_eye = (unproject(0.0, 0.0, 1.0) - ahead).normalize();
        let (right, up) =
            ((unproject(1.0, 0.0, 0.5) - ahead).normalize(), (unproject(0.0, 1.0, 0.5) - ahead).normalize());

        // Under any projective camera, the depth that one sample's width spans is linear in depth.
        let sample_width = |z: f64| unproject(0.0, 0.0, z).distance(unproject(0.0, 2.0 / size.y, z));
        let slope = clip_from_space * toward_eye.extend(0.0);
        let sample_depth = |z: f64| {
            let w = clip_from_space.row(3).dot(unproject(0.0, 0.0, z).extend(1.0));
            (slope.z - z * slope.w) / w * sample_width(z)
        };
        let (at_half, at_one) = (sample_depth(0.5), sample_depth(1.0));

        let depth_at = |offset: f64| {
            let clip = clip_from_space * (middle - origin + toward_eye * offset).extend(1.0);
            if clip.w > 0.0 { (clip.z / clip.w).clamp(0.0, 1.0) } else { 1.0 }
        };
        let (far, near) = (depth_at(-reach), depth_at(reach));
        let nearness =
            if near - far > 1e-7 { [1.0 / (near - far), -far / (near - far)] } else { [0.0, 0.75] };

        // A parallel camera has no eye; the middle of its near plane stands in.
        let eye = space_from_clip.col(2);
        let eye = if eye.w.abs() * ahead.length().max(reach) > 1e-9 * eye.truncate().length() {
            eye.project()
        } else {
            unproject(0.0, 0.0, 1.0)
        };

        let view = Self {
            clip_from_space: clip_from_space.as_mat4(),
            eye: eye.as_vec3(),
            bend: frame.style.bend as f32,
            toward_eye: toward_eye.as_vec3(),
            key_light: (0.74 * up - 0.42 * right + 0.52 * toward_eye).normalize().as_vec3(),
            canvas: canvas.as_vec2(),
            sample_depth: Vec2::new((2.0 * (at_one - at_half)) as f32, (2.0 * at_half - at_one) as f32),
            nearness: Vec2::from_array(nearness.map(|term| term as f32)),
            steady_radius: steady.unwrap_or_default() as f32,
            // A quarter of a sample, halfway between the eye and the middle of the scene.
            tolerance: (0.125 * sample_width(depth_at(0.0).max(1e-4))) as f32,
            ..view
        };
        Ok((view, Anchor { space: origin, ..anchor }))
    }
}

/// The camera's centre plus an offset, with the bits that an f64 sum would drop kept in the last part.
fn world_anchor(camera: &Camera4, anchor: DVec4) -> [Vec4; 3] {
    let (center, offset) = (camera.center(), camera.basis().transpose() * anchor);
    let sum = center + offset;
    let offset_in_sum = sum - center;
    let dropped = (center - (sum - offset_in_sum)) + (offset - offset_in_sum);
    let [high, middle, low] = split_in_three(sum);
    [high, middle, low + dropped.as_vec4()]
}
