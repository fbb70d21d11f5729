//! Sizes the work of one step, so that nothing can overflow.
//!
//! Culling leaves a list of live clusters, whose length only the GPU knows. The passes take it in
//! batches whose worst case fits the append buffers, and there are as many batches as a list of every
//! cluster would need. Batches past the list's end are indirect calls of size zero.

use encase::ShaderType;
use glam::{Vec2, Vec4};

use super::context::Gpu;
use super::pipelines::Overrides;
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

/// What a job does with the primitives of its live clusters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Task {
    /// One of the reductions of `measure.wgsl`.
    Measure(Measure),
    /// Appends records, a batch at a time.
    Append,
    /// Appends the records of every batch to a host's buffer that holds this many.
    Accumulate(u32),
    Raster,
    /// Looks for what is within a reach of a point, both in samples.
    Probe(Vec2, f32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Measure {
    WRange = 1,
    SpaceBox,
    SpaceRadius,
}

/// Where finished primitives go.
#[derive(Clone, Copy)]
pub(super) enum Sink {
    Geometry,
    Strokes,
    Raster,
    Probe,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Job {
    pub step: Step,
    pub task: Task,
    pub uniforms: JobUniforms,
    /// Where `uniforms` lies in the view's uniforms.
    pub offset: u32,
    pub needs: BufferSizes,
}

impl Job {
    pub fn new(gpu: &Gpu, plan: &Plan, list: &WorkList, step: Step, task: Task, max_scale: f64) -> Self {
        let corners = step.layer.rank().corners() as u64;
        let is_cut = step.layer.is_cut() && !matches!(task, Task::Measure(_));
        let hits = u64::from(is_cut) * if corners == 4 { 2 } else { 1 };
        let pieces = if plan.curved() && !step.layer.is_points() { MAX_PIECES } else { 1 };
        let subdivisions = subdivisions(plan, f64::from(list.widest) * max_scale, step.count);

        // For each primitive: the most records, their size, and the vertices that draw one.
        let as_vertices = |records, corners| (records, corners * VERTEX_BYTES, corners as u32);
        let (records, record_bytes, vertices_per_record) = match (step.layer, step.mode) {
            (Layer::Solids | Layer::Faces, _) => {
                (hits.max(1), 3 * VERTEX_BYTES, 3 * subdivisions * subdivisions)
            }
            (_, DrawMode::Geometry) if is_cut => as_vertices(1, corners - 1),
            (_, DrawMode::Geometry) => as_vertices(pieces, 2),
            (layer, _) => (pieces + u64::from(layer == Layer::Trail), STROKE_BYTES, 6),
        };

        // The worst that one cluster can do, and so how many fit a batch.
        let fullest = u64::from(list.fullest.max(1));
        let (hit_bytes, appended) = (4 * hits * fullest, u64::from(task == Task::Append) * records * fullest);
        let longest = list.runs.iter().map(|run| u64::from(run.clusters)).max().unwrap_or(1);
        let bytes = (appended * record_bytes).max(hit_bytes).max(1);
        let room =
            (list.clusters() * bytes).div_ceil(FEW_BATCHES).max(PREFERRED_BYTES).min(gpu.binding_limit);
        let drawable = u64::from(u32::MAX / 2) / (appended * u64::from(vertices_per_record)).max(1);
        let most = if task == Task::Raster { RASTER_BATCH } else { u64::MAX }.min(room / bytes).min(drawable);
        let batch = longest.div_ceil(longest.div_ceil(most));

        let (low, high, margin) = match task {
            Task::Probe(point, reach) => (point, point, reach + 1.42 * step.params.radius),
            _ => (Vec2::ZERO, plan.view.canvas, step.margin()),
        };
        let uniforms = JobUniforms {
            params: step.params,
            window: Vec4::from((low - margin, high + margin)),
            batch: batch as u32,
            lanes: 1 << lane_bits(gpu, plan, step, task),
            vertices_per_record,
            subdivisions,
            record_per_hit: (is_cut && (step.layer == Layer::Solids || step.mode == DrawMode::Geometry))
                .into(),
            accumulate: matches!(task, Task::Accumulate(_)).into(),
            capacity: if let Task::Accumulate(capacity) = task {
                capacity
            } else {
                (batch * appended) as u32
            },
            bands: if task == Task::Raster { bands(gpu, plan, list, step, batch as u32) } else { 1 },
        };
        let items = list.runs.iter().map(|run| u64::from(run.item_count())).max().unwrap_or(0);
        let needs = BufferSizes {
            poses: 0,
            live: 16 * longest,
            hits: (batch * hit_bytes).max(4 * items),
            records: batch * appended * record_bytes,
        };
        Self { step, task, uniforms, offset: 0, needs }
    }

    /// What specialises the cull pass, for groups or for their clusters.
    pub fn cull_overrides(&self, plan: &Plan, groups: bool) -> Overrides {
        if let Task::Measure(measure) = self.task {
            return vec![("MEASURE", measure as u32), ("CURVED", plan.curved().into())];
        }
        let by_hyperplane = !matches!(self.step.layer, Layer::Wires | Layer::Trail | Layer::Faces);
        // The hyperplane leaves so few of a group's clusters that testing them again does not pay.
        let by_frustum = self.step.mode != DrawMode::Geometry && (groups || !by_hyperplane);
        let mut overrides = vec![("BY_HYPERPLANE", by_hyperplane.into()), ("BY_FRUSTUM", by_frustum.into())];
        overrides.push(("BY_OCCLUSION", (self.uniforms.bands > 1).into()));
        overrides.extend(projection_overrides(plan).into_iter().filter(|_| by_frustum));
        overrides
    }

    /// What specialises the pass that takes primitives to the sink.
    pub fn sink_overrides(&self, plan: &Plan, keep_nearest: bool) -> Overrides {
        let sink = match (self.task, self.step.mode) {
            (Task::Raster, _) => Sink::Raster,
            (Task::Probe(..), _) => Sink::Probe,
            (_, DrawMode::Geometry) => Sink::Geometry,
            _ => Sink::Strokes,
        };
        let mut overrides = vec![
            ("SINK", sink as u32),
            ("CORNERS", self.step.layer.rank().corners() as u32),
            ("VALUES", plan.has_values.into()),
            ("TRAILING", (self.step.layer == Layer::Trail).into()),
        ];
        overrides.extend(projection_overrides(plan));
        if self.task == Task::Raster {
            overrides.extend(self.plot_overrides(keep_nearest));
            overrides.push(("WRITE_COLOR", self.writes_color(plan).into()));
        }
        overrides
    }

    /// Density keeps the nearest depth only if the host has a depth buffer to test it against.
    pub fn plot_overrides(&self, keep_nearest: bool) -> Overrides {
        let counts = self.step.mode == DrawMode::Density;
        vec![("COUNT", counts.into()), ("KEEP_NEAREST", (!counts || keep_nearest).into())]
    }

    /// Whether the rasteriser runs a second time, to give the nearest strokes their own colours.
    pub fn writes_color(&self, plan: &Plan) -> bool {
        self.task == Task::Raster && self.step.mode == DrawMode::Line && plan.colored
    }
}

pub(super) fn projection_overrides(plan: &Plan) -> Overrides {
    vec![("CURVED", plan.curved().into()), ("STEADY", plan.steady().into())]
}

/// Invocations that share a cluster, as a power of two; `batch.wgsl` says why adapters differ.
fn lane_bits(gpu: &Gpu, plan: &Plan, step: Step, task: Task) -> u32 {
    if step.layer.is_cut() || matches!(task, Task::Measure(_)) {
        return if gpu.software { 0 } else { 3 };
    }
    // Mesa ends an invocation's loops after 65,535 steps in all. An edge may take two for each sample of
    // the canvas's side, and a curve many more.
    let edges = 60_000 / (2 * plan.canvas.max_element());
    if gpu.software && !plan.curved() && step.layer != Layer::Faces {
        6 - edges.clamp(1, 8).ilog2()
    } else {
        6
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
