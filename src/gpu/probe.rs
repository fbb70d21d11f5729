//! What lies under a pixel: the jobs of the probe, and the readback of its hit.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};
use std::task::Poll;

use glam::{DVec3, DVec4, Vec2};

use super::job::Job;
use super::passes::Passes;
use super::recorder::Recorder;
use super::workspace::{CLAIMED, FRAME_STATE, FrameState};
use crate::error::Result;
use crate::math::Camera4;
use crate::mesh::Element;
use crate::plan::{Anchor, Encoding, Plan, Step};
use crate::scene::{Frame, InstanceId, Layer, Role, Scene};
use crate::serial::next_serial;

/// What was found at a pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    /// The instance there.
    pub instance: InstanceId,
    /// The part of its mesh.
    pub element: Element,
    /// What the mesh's file calls that part: its index, unless [rows were skipped](crate::Mesh4::row_of).
    pub number: u32,
    /// The 4D point, in world coordinates.
    pub point: DVec4,
    /// An edge's unit direction, in world coordinates.
    pub direction: Option<DVec4>,
    /// The mesh's own axis that an edge runs along, if it has one: 0 to 3 for x, y, z and w.
    pub axis: Option<usize>,
    /// The point's w in view coordinates.
    pub w: f64,
    /// Its depth in W, from 0 to 1 across the wireframe, if that is drawn.
    pub w_depth: Option<f64>,
    /// From the 3D camera to where the point is drawn.
    pub distance: f64,
    /// The mesh's value there, if it has values and none of those around the point is missing.
    /// Of classes, it is the number of one in [`Scene::classes`].
    pub value: Option<f64>,
}

impl Probe {
    /// How far beside an edge a probe may be, in pixels.
    pub const REACH_PX: f32 = 4.0;
}

/// A probe that has been recorded, with what is needed to interpret its hit.
struct PendingProbe {
    buffer: wgpu::Buffer,
    mapped: Arc<OnceLock<bool>>,
    /// Instances with later serials took their slots afterwards.
    serial: u64,
    camera: Camera4,
    anchor: Anchor,
    eye: DVec3,
    has_wires: bool,
    encoding: Encoding,
}

#[derive(Default)]
pub(super) struct Probes {
    pub wanted: Option<Vec2>,
    pending: VecDeque<PendingProbe>,
}

impl Probes {
    /// The oldest uncollected answer is dropped beyond this many.
    const MAX_WAITING: usize = 8;

    /// The steps that a probe looks through: the solid first, translucent or not, and then strokes. On a
    /// solid, the cell is wanted rather than its outline.
    pub fn steps(plan: &Plan) -> impl Iterator<Item = Step> {
        let solid = plan.steps.iter().copied().find(|step| step.layer == Layer::Solids);
        let is_probed_stroke = move |step: &Step| match step.layer {
            Layer::Wires | Layer::Slab | Layer::CutEdges | Layer::LoneEdges => true,
            Layer::Outlines => solid.is_none(),
            Layer::Solids | Layer::Trail | Layer::Faces | Layer::Cells => false,
        };
        let cells = plan.steps.iter().copied().filter(|step| step.layer == Layer::Cells);
        solid.into_iter().chain(cells).chain(plan.steps.iter().copied().filter(is_probed_stroke))
    }

    pub fn record(
        &mut self,
        passes: Passes,
        recorder: &mut Recorder,
        jobs: &[Job],
        frame: &Frame,
    ) -> Result<()> {
        let queue = &passes.workspace.queue;
        for _ in 0..2 {
            recorder.encoder.clear_buffer(queue, CLAIMED, Some(4));
            jobs.iter().try_for_each(|job| passes.run_all(recorder, job))?;
        }
        let buffer = passes.gpu.buffer("probe", size_of::<FrameState>() as u64, wgpu::BufferUsages::MAP_READ);
        recorder.encoder.copy_buffer_to_buffer(queue, FRAME_STATE, &buffer, 0, buffer.size());
        let mapped = Arc::new(OnceLock::new());
        let signal = mapped.clone();
        recorder.encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| {
            _ = signal.set(result.is_ok())
        });

        if self.pending.len() == Self::MAX_WAITING {
            self.pending.pop_front();
        }
        self.pending.push_back(PendingProbe {
            buffer,
            mapped,
            serial: next_serial(),
            camera: frame.camera4,
            anchor: passes.plan.anchor,
            eye: passes.plan.view.eye.as_dvec3(),
            has_wires: frame.show.wire() && passes.plan.steps.iter().any(|step| step.layer == Layer::Wires),
            encoding: passes.plan.encoding,
        });
        Ok(())
    }

    pub fn poll(&mut self, scene: &Scene) -> Poll<Option<Probe>> {
        match self.pending.iter().rposition(|pending| pending.mapped.get().is_some()) {
            Some(latest) => {
                Poll::Ready(self.pending.drain(..=latest).next_back().and_then(|pending| pending.read(scene)))
            }
            None => Poll::Pending,
        }
    }
}

impl PendingProbe {
    fn read(&self, scene: &Scene) -> Option<Probe> {
        self.mapped.get().filter(|&&mapped| mapped)?;
        let frame: FrameState = bytemuck::pod_read_unaligned(&self.buffer.get_mapped_range(..).ok()?);
        let probe_hit = (frame.claimed != 0).then_some(frame.probe_hit)?;
        let (instance, placed, entry) =
            scene.instance_at(probe_hit.instance).filter(|(id, ..)| id.0.serial < self.serial)?;
        let (instance, source) = match &entry.role {
            Role::Double { owner, face_ends } => {
                (*owner, face_ends.partition_point(|&end| end <= probe_hit.source) as u32)
            }
            _ => (instance, probe_hit.source),
        };
        let element = match probe_hit.layer {
            layer if layer == Layer::Solids as u32 || layer == Layer::Cells as u32 => Element::Cell(source),
            layer if layer == Layer::Outlines as u32 => Element::Face(probe_hit.source),
            _ if entry.mesh.edges().is_empty() => Element::Vertex(probe_hit.source),
            _ => Element::Edge(probe_hit.source),
        };

        let world_from_view = self.camera.basis().transpose();
        let view = self.anchor.view + probe_hit.point.as_dvec4();
        let direction = (world_from_view * probe_hit.direction.as_dvec4())
            .try_normalize()
            .filter(|_| matches!(element, Element::Edge(_)));
        let object_from_world = placed.instance.transform.inverse().ok()?.matrix;
        let own_direction = direction.map(|direction| (object_from_world * direction).normalize().abs());
        Some(Probe {
            instance,
            element,
            number: scene.instance_at(instance.index())?.2.mesh.row_of_element(element),
            point: self.camera.center() + world_from_view * view,
            direction,
            axis: own_direction.filter(|own| own.max_element() > 1.0 - 1e-6).map(DVec4::max_position),
            w: view.w,
            w_depth: (self.has_wires && probe_hit.layer != Layer::Slab as u32)
                .then_some(probe_hit.w_depth.into()),
            distance: probe_hit.space.as_dvec3().distance(self.eye),
            value: self.encoding.decode(probe_hit.value),
        })
    }
}
