//! The instances and spheres that rays can hit, and the hierarchy over them. It is small, and is built
//! anew for each picture.

use bytemuck::{Pod, Zeroable, cast_slice};
use glam::{DVec4, Mat4, Vec4};
use wgpu::BufferUsages;

use super::material::MaterialRecord;
use super::rows::{Rows, check_room};
use super::solids::{Solid, Solids};
use super::world::RaySpace;
use crate::accel::bvh::{Extent, Hierarchy, hierarchy_half_extent};
use crate::error::Result;
use crate::gpu::context::Gpu;
use crate::gpu::keys::Kernel;
use crate::gpu::layouts::range;
use crate::gpu::passes::Passes;
use crate::gpu::recorder::Recorder;
use crate::scene::{InstanceId, Layer, Lighting, Material, MeshEntry, Placed, Scene, Sphere};

const SPHERE: u32 = u32::MAX;
/// A body's box is wider by this share of its size and its distance: more than rounding and the tie band.
const MARGIN: f64 = 1e-5;

/// The struct of the same name in `trace/body.wgsl`, which describes the fields.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(in crate::gpu) struct Body {
    pub bulk_from_view: Mat4,
    pub center: Vec4,
    pub half_extent: Vec4,
    pub material: MaterialRecord,
    pub instance: u32,
    pub radius: f32,
    pub unit_length: f32,
    pub first_node: u32,
    pub first_tetrahedron: u32,
    pub first_vertex: u32,
    pub first_color: u32,
    pub first_value: u32,
    pub value_offset: f32,
    pub unit_w: f32,
    pub first_normal: u32,
    padding: u32,
}

/// A body with its box in the space of rays.
struct Boxed {
    body: Body,
    low: DVec4,
    high: DVec4,
}

impl Boxed {
    fn new(body: Body, center: DVec4, reach: DVec4) -> Self {
        let reach = reach + MARGIN * (reach + center.abs()).max_element();
        Self { body, low: center - reach, high: center + reach }
    }

    fn of_sphere(sphere: &Sphere, space: &RaySpace) -> Self {
        let (center, radius) = (space.point(sphere.center), sphere.radius / space.unit_length);
        let material = MaterialRecord::new(sphere.material, Some(sphere.color));
        let body = Body {
            center: center.as_vec4(),
            material,
            instance: SPHERE,
            radius: radius as f32,
            ..Body::default()
        };
        Self::new(body, center, DVec4::splat(radius))
    }

    fn of_instance(
        (id, placed, entry): (InstanceId, &Placed, &MeshEntry),
        solid: &Solid,
        material: Material,
        least_value: f64,
        space: &RaySpace,
    ) -> Self {
        let bounds = &entry.bounds;
        let [first_node, first_tetrahedron, first_vertex, first_color] = solid.firsts;
        let [first_value, first_normal] = solid.first_value_and_normal();
        let body = Body {
            bulk_from_view: Mat4::from_diagonal(bounds.bulk.semi_axes.recip().as_vec4()),
            half_extent: hierarchy_half_extent(bounds),
            material: MaterialRecord::new(material, placed.tint),
            instance: id.index(),
            unit_length: space.unit_length as f32,
            unit_w: space.unit_w as f32,
            first_node,
            first_tetrahedron,
            first_vertex,
            first_color,
            first_value,
            first_normal,
            value_offset: (entry.mesh.value_origin() - least_value) as f32,
            ..Body::default()
        };
        let matrix = space.basis * placed.instance.transform.to_affine().matrix;
        let reach =
            (matrix.abs() * bounds.extent_about_bulk()).min(DVec4::splat(placed.radius)) / space.units();
        Self::new(body, space.point(placed.center), reach)
    }
}

pub(super) struct Bodies {
    pub nodes: Rows,
    pub rows: Rows,
    /// The centre and half extent of the box that the hierarchy fills.
    pub center: DVec4,
    pub reach: DVec4,
    /// Where the bodies are completed, before they are copied to `rows`.
    records: wgpu::Buffer,
    count: u32,
    bind_group: wgpu::BindGroup,
}

impl Bodies {
    pub fn new(
        gpu: &Gpu,
        scene: &Scene,
        lighting: &Lighting,
        solids: &Solids,
        least_value: f64,
        space: &RaySpace,
    ) -> Result<Self> {
        let instances =
            scene.layer(Layer::Solids).filter(|(_, placed, _)| placed.radius > 0.0).map(|instance| {
                let material = lighting.materials.get(&instance.0).copied().unwrap_or_default();
                Boxed::of_instance(
                    instance,
                    &solids.meshes[&instance.1.instance.mesh],
                    material,
                    least_value,
                    space,
                )
            });
        let all: Vec<Boxed> =
            instances.chain(lighting.spheres.iter().map(|sphere| Boxed::of_sphere(sphere, space))).collect();
        check_room("instances and spheres", (all.len() * size_of::<Body>()) as u64, gpu.binding_limit)?;

        let boxes = all.iter().map(|boxed| (boxed.low, boxed.high));
        let (low, high) =
            boxes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((DVec4::NEG_ONE, DVec4::ONE));
        let (center, reach) = (low.midpoint(high), 0.5 * (high - low));
        let in_box = |point: DVec4| ((point - center) / reach).as_vec4();
        let Hierarchy { nodes, order } = Hierarchy::new(all.len(), 1, |number| {
            let Boxed { low, high, .. } = all[number as usize];
            Extent { low: in_box(low), high: in_box(high) }
        });

        // A binding cannot be empty, so a spare one stands in.
        let spare = all.is_empty().then(|| Body { instance: SPHERE, ..Body::default() });
        let records: Vec<Body> = order.iter().map(|&number| all[number as usize].body).chain(spare).collect();
        let (count, bytes): (u32, &[u8]) = (records.len() as u32, cast_slice(&records));
        let rows = Rows::new(gpu, "bodies", bytes.len())?;
        let records =
            gpu.buffer("bodies", rows.bytes() as u64, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        gpu.write(&records, 0, &[bytes])?;
        let bind_group = gpu.layouts.bodies.bind(&gpu.device, [range(&records, 0, bytes.len() as u64)]);
        let nodes = Rows::with(gpu, "hierarchy over bodies", &[cast_slice(&nodes)])?;
        Ok(Self { nodes, rows, center, reach, records, count, bind_group })
    }

    /// Records the pass that completes each instance's body from what the pose pass found.
    pub fn place(&self, passes: Passes, recorder: &mut Recorder) {
        let mut pass = passes.begin(recorder, "pose", 0);
        pass.set_pipeline(&passes.gpu.pipelines.compute(Kernel::PlaceBodies));
        pass.set_bind_group(2, &self.bind_group, &[]);
        pass.dispatch(passes.gpu.grid(self.count));
        drop(pass);
        self.rows.copy_from(recorder.encoder, &self.records);
    }
}
