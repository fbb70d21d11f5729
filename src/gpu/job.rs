//! Sizes the work of one step, so that nothing can overflow.
//!
//! Culling leaves a list of live clusters, whose length only the GPU knows. The passes take it in
//! batches whose worst case fits the append buffers, and there are as many batches as a list of every
//! cluster would need. Batches past the list's end are indirect calls of size zero.

use encase::ShaderType;
use glam::{Vec2, Vec4};

use super::context::Gpu;
use super::overrides::{BatchKey, CullTest, ProjectionKey, Sink};
use super::worklist::WorkList;
use super::workspace::BufferSizes;
use crate::plan::{DrawMode, DrawParams, Plan, SectionVertex, Step};
use crate::scene::Layer;

pub(super) const STROKE_BYTES: u64 = 48;
const VERTEX_BYTES: u64 = size_of::<SectionVertex>() as u64;
/// The most pieces that `segments.wgsl` cuts a curving segment into.
pub(super) const MAX_PIECES: u64 = 64;
/// The append buffer grows past this only to keep the number of batches down to `FEW_BATCHES`.
const PREFERRED_BYTES: u64 = 32 << 20;
const FEW_BATCHES: u64 = 3;

/// The rasteriser appends nothing, but a driver's watchdog limits how long one dispatch may take.
const RASTER_BATCH: u64 = 1 << 17;
/// Each band of depth records every batch again, and Metal takes only about 2,000 passes in a submission.
const MAX_BAND_PASSES: u32 = 256;
/// Curving triangles are cut into no more pieces than this in all, once there are many of them.
const MAX_PIECES_OF_TRIANGLES: f64 = 4e6;

/// The uniform of the same name in `shared/view.wgsl`, which describes the fields.
#[derive(Clone, Copy, Debug, Default, ShaderType)]
pub(super) struct JobUniforms {
    pub params: DrawParams,
    pub window: Vec4,
    pub batch: u32,
    pub lanes: u32,
    pub vertices_per_record: u32,
    pub subdivisions: u32,
    pub record_per_hit: u32,
    pub accumulate: u32,
    pub capacity: u32,
    pub bands: u32,
}

/// A step on its way to one sink, with the sizes of its batches and buffers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Job {
    pub step: Step,
    pub sink: Sink,
    pub uniforms: JobUniforms,
    /// Where `uniforms` lies in the view's uniforms.
    pub offset: u32,
    pub needs: BufferSizes,
}

impl Job {
    pub fn new(gpu: &Gpu, plan: &Plan, list: &WorkList, step: Step, sink: Sink, max_scale: f64) -> Self {
        let corners = step.layer.rank().corners() as u64;
        let is_cut = step.layer.is_cut() && !matches!(sink, Sink::Measure(_));
        let hits = u64::from(is_cut) * if corners == 4 { 2 } else { 1 };
        let pieces = if plan.curved() && !step.layer.is_points() { MAX_PIECES } else { 1 };
        let subdivisions = subdivisions(plan, f64::from(list.widest) * max_scale, step.count);

        // For each primitive: the most records that it appends, their size, and the vertices that draw one.
        let as_vertices = |records, corners| (records, corners * VERTEX_BYTES, corners as u32);
        let (records, record_bytes, vertices_per_record) = match (sink, step.layer) {
            (Sink::Strokes, layer) => (pieces + u64::from(layer == Layer::Trail), STROKE_BYTES, 6),
            (_, Layer::Solids | Layer::Faces) => (hits.max(1), 3 * VERTEX_BYTES, 3 * subdivisions.pow(2)),
            _ if is_cut => as_vertices(1, corners - 1),
            _ => as_vertices(pieces, 2),
        };
        let (appends, rasters) =
            (matches!(sink, Sink::Vertices | Sink::Strokes), matches!(sink, Sink::Raster(_)));

        // The worst that one cluster can do, and so how many fit a batch.
        let fullest = u64::from(list.fullest.max(1));
        let (hit_bytes, appended) = (4 * hits * fullest, u64::from(appends) * records * fullest);
        let longest = list.runs.iter().map(|run| u64::from(run.clusters)).max().unwrap_or(1);
        let bytes = (appended * record_bytes).max(hit_bytes).max(1);
        let room =
            (list.clusters() * bytes).div_ceil(FEW_BATCHES).max(PREFERRED_BYTES).min(gpu.binding_limit);
        let drawable = u64::from(u32::MAX / 2) / (appended * u64::from(vertices_per_record)).max(1);
        let most = if rasters { RASTER_BATCH } else { u64::MAX }.min(room / bytes).min(drawable);
        let batch = longest.div_ceil(longest.div_ceil(most));

        let uniforms = JobUniforms {
            params: step.params,
            window: Vec4::from((Vec2::splat(-step.margin()), plan.view.canvas + step.margin())),
            batch: batch as u32,
            lanes: 1 << lane_bits(gpu, plan, step, sink),
            vertices_per_record,
            subdivisions,
            record_per_hit: (is_cut && matches!(sink, Sink::Vertices | Sink::Section)).into(),
            accumulate: (sink == Sink::Section).into(),
            capacity: (batch * appended) as u32,
            bands: if rasters { bands(gpu, plan, list, step, batch as u32) } else { 1 },
        };
        let items = list.runs.iter().map(|run| u64::from(run.item_count())).max().unwrap_or(0);
        let needs = BufferSizes {
            poses: 0,
            live: 16 * longest,
            hits: (batch * hit_bytes).max(4 * items),
            records: batch * appended * record_bytes,
        };
        Self { step, sink, uniforms, offset: 0, needs }
    }

    /// Narrows the job to what is within a reach of a point, both in samples.
    pub fn around(mut self, point: Vec2, reach: f32) -> Self {
        let margin = reach + 1.42 * self.step.params.radius;
        self.uniforms.window = Vec4::from((point - margin, point + margin));
        self
    }

    /// What the cull pass tests groups against, or else their clusters.
    pub fn cull_test(&self, plan: &Plan, of_groups: bool) -> CullTest {
        if let Sink::Measure(measure) = self.sink {
            return CullTest::Extremes { measure, curved: plan.curved() };
        }
        let hyperplane = self.step.layer.is_cut() || self.step.layer == Layer::Slab;
        // The hyperplane leaves so few of a group's clusters that a second test costs more than it saves.
        let by_frustum = self.step.mode != DrawMode::Geometry && (of_groups || !hyperplane);
        let frustum = by_frustum.then(|| projection_key(plan));
        CullTest::Visibility { hyperplane, frustum, occlusion: self.uniforms.bands > 1 }
    }
}

pub(super) fn projection_key(plan: &Plan) -> ProjectionKey {
    ProjectionKey { curved: plan.curved(), steady: plan.steady() }
}

/// Invocations that share a cluster, as a power of two; `batch.wgsl` says why adapters differ.
fn lane_bits(gpu: &Gpu, plan: &Plan, step: Step, sink: Sink) -> u32 {
    if step.layer.is_cut() || matches!(sink, Sink::Measure(_)) {
        return if gpu.software { 0 } else { 3 };
    }
    // Mesa ends an invocation's loops after 65,535 steps in all. An edge may take two for each sample of
    // the canvas's side, and a curve many more.
    let edges = 60_000 / (2 * plan.canvas.max_element());
    if gpu.software && !plan.curved() && step.layer != Layer::Faces {
        BatchKey::LANE_PER_PRIMITIVE - edges.clamp(1, 8).ilog2()
    } else {
        BatchKey::LANE_PER_PRIMITIVE
    }
}

/// Bands of depth. Each costs some dispatches, in which time a GPU could draw millions of lines.
fn bands(gpu: &Gpu, plan: &Plan, list: &WorkList, step: Step, batch: u32) -> u32 {
    let entries = u64::from(plan.canvas.element_product() + plan.tile_counts().element_product());
    if 4 * entries > gpu.binding_limit || plan.curved() {
        return 1;
    }
    let passes = 1 + list.runs.iter().map(|run| 1 + run.clusters.div_ceil(batch)).sum::<u32>();
    step.bands(if gpu.software { 1 << 16 } else { 1 << 23 }).min(MAX_BAND_PASSES / passes).max(1)
}

/// Along each side of a curving triangle. All have the same number, so neighbours meet.
fn subdivisions(plan: &Plan, widest: f64, triangles: f64) -> u32 {
    let view = &plan.view;
    let widest = widest / plan.radius.max(f64::MIN_POSITIVE);
    let in_space = if plan.steady() { view.steady_radius.into() } else { plan.radius * f64::from(view.zoom) };
    let bent = 0.5 * widest * in_space * f64::from(view.bend.abs() / view.tolerance).sqrt();
    let on_sphere = f64::from(view.stereographic) * 6.0 * widest;
    (bent.max(on_sphere).ceil().min((MAX_PIECES_OF_TRIANGLES / triangles).sqrt()) as u32).clamp(1, 48)
}
