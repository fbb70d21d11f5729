//! The plain baselines: what a program with no clusters would do with a mesh's edges.

mod cpu;
mod gpu;

use hyperslice::glam::{DVec4, Mat4, Vec4};
use hyperslice::{Frame, Result};

pub use self::cpu::PlainCpu;
pub use self::gpu::{PlainGpu, Uniforms};

/// The baselines' input, in the order that suits them best.
pub fn in_vertex_order(
    vertices: impl Iterator<Item = DVec4>,
    edges: &[[u32; 2]],
) -> (Vec<Vec4>, Vec<[u32; 2]>) {
    let mut edges: Vec<[u32; 2]> = edges.iter().map(|&[a, b]| [a.min(b), a.max(b)]).collect();
    edges.sort_unstable();
    (vertices.map(DVec4::as_vec4).collect(), edges)
}

impl Uniforms {
    pub fn new(view_from_object: Mat4, frame: &Frame, aspect: f64) -> Result<Self> {
        Ok(Self {
            view_from_object,
            clip_from_space: frame.camera3.clip_from_world(aspect, true)?.as_mat4(),
            distance_and_at: Vec4::new(frame.camera4.distance() as f32, frame.at as f32, 0.0, 0.0),
        })
    }
}
