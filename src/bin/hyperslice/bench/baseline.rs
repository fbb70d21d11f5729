//! Times the plain baselines on a scene that they can handle: one instance, of which only edges show.

use std::time::Instant;

use hyperslice::glam::Vec4;
use hyperslice::{EdgeStyle, Euler4, Projection, Result, Shot, Show, wgpu};

use super::clock::{NUDGE_DEG, median, time_ms, wants_more};
use super::plain::{PlainCpu, PlainGpu, Uniforms, in_vertex_order};

pub struct Baseline<'a> {
    shot: &'a Shot,
    /// In view coordinates.
    positions: Vec<Vec4>,
    edges: Vec<[u32; 2]>,
}

impl<'a> Baseline<'a> {
    /// There is one for the cut of a mesh without faces or cells, and for lines or density in perspective.
    pub fn of(shot: &'a Shot) -> Result<Option<Self>> {
        let (frame, mut instances) = (&shot.frame, shot.scene.instances());
        let (Some((_, instance)), None) = (instances.next(), instances.next()) else { return Ok(None) };
        let (mesh, camera) = (shot.scene.mesh(instance.mesh)?, &frame.camera4);
        let is_plain = match frame.show {
            Show::Slice => mesh.data().faces.is_empty() && mesh.cell_count() == 0,
            Show::Wire => {
                matches!(frame.style.edges, EdgeStyle::Lines | EdgeStyle::Density)
                    && camera.projection() == Projection::Perspective
            }
            Show::Both => false,
        };
        if !is_plain || mesh.edges().is_empty() {
            return Ok(None);
        }
        let (pose, basis) = (instance.transform.to_affine(), camera.basis());
        let to_view = |&vertex| basis * (pose.matrix * vertex + pose.offset - camera.center());
        let (positions, edges) = in_vertex_order(mesh.vertices().iter().map(to_view), mesh.edges());
        Ok(Some(Self { shot, positions, edges }))
    }

    /// Of a slice, or of a whole frame if the shot is a wireframe. None if the mesh does not fit the device.
    pub fn gpu_ms(&self, (device, queue): &(wgpu::Device, wgpu::Queue)) -> Result<Option<f64>> {
        let Some(plain) = PlainGpu::new(device, queue, &self.positions, &self.edges) else { return Ok(None) };
        let Shot { frame, spec, .. } = self.shot;
        match frame.show {
            Show::Slice => self.median_ms(plain.slicer()).map(Some),
            _ => self.median_ms(plain.drawer(spec.size, frame.style.edges == EdgeStyle::Density)).map(Some),
        }
    }

    /// Of a slice.
    pub fn cpu_ms(&self) -> Result<Option<f64>> {
        let (mut plain, frame) = (PlainCpu::new(&self.positions, &self.edges), &self.shot.frame);
        let slice = |uniforms: Uniforms| {
            plain.slice(uniforms.view_from_object, frame.at as f32);
            Ok(())
        };
        (frame.show == Show::Slice).then(|| self.median_ms(slice)).transpose()
    }

    fn median_ms(&self, mut work: impl FnMut(Uniforms) -> Result<()>) -> Result<f64> {
        let (start, mut times) = (Instant::now(), Vec::new());
        while wants_more(times.len(), start) {
            let turn =
                Euler4 { xw: NUDGE_DEG * times.len() as f64, ..Euler4::IDENTITY }.to_matrix().as_mat4();
            let uniforms = Uniforms::new(turn, &self.shot.frame, self.shot.spec.aspect())?;
            times.push(time_ms(|| work(uniforms))?);
        }
        Ok(median(times))
    }
}
