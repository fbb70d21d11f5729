//! Sizes the work of one step.
//!
//! A job takes the same few dispatches for each run of its layer, whatever is in sight. Its lists of hits and
//! of records have a bounded size, and only the GPU learns whether a run fits them. One that does not is
//! worked through again from its live clusters, which needs no list: see `cut_candidates` in
//! `passes/slice.wgsl`, and `draw/overflow.wgsl`.

use encase::ShaderType;
use glam::{Vec2, Vec4};

use super::context::Gpu;
use super::overrides::{CullTest, LaneKey, ProjectionKey, RasterOutput, Sink};
use super::worklist::WorkList;
use super::workspace::BufferSizes;
use crate::accel::clusters::CLUSTER_PRIMITIVES;
use crate::plan::{DrawMode, DrawParams, Plan, SectionVertex, Step};
use crate::scene::{Layer, Summary};

/// Of a stroke, and of the two ends of a listed line.
pub(super) const STROKE_BYTES: u64 = 48;
const VERTEX_BYTES: u64 = size_of::<SectionVertex>() as u64;
/// The most pieces that `segments.wgsl` cuts a curving segment into.
pub(super) const MAX_PIECES: u64 = 64;
/// Curving triangles are cut into no more pieces than this in all, once there are many of them.
const MAX_PIECES_OF_TRIANGLES: f64 = 4e6;

const MAX_HIT_BYTES: u64 = 24 << 20;
/// The append buffer has room for twice the records that are expected, but never less than the first of
/// these, nor more than the second and two bytes for each primitive.
const RECORD_BYTES: [u64; 2] = [32 << 20, 96 << 20];
/// The most parts that a drawn job is divided into, and the most draws that they may come to.
pub(super) const MAX_PARTS: u32 = 4;
const MAX_DRAWS_OF_PARTS: u32 = 8;

/// The uniform of the same name in `shared/view.wgsl`, which describes the fields.
#[derive(Clone, Copy, Debug, Default, ShaderType)]
pub(super) struct JobUniforms {
    pub params: DrawParams,
    pub window: Vec4,
    pub lanes: u32,
    pub slots: u32,
    pub vertices_per_record: u32,
    pub subdivisions: u32,
    pub record_per_hit: u32,
    pub accumulate: u32,
    pub hit_capacity: u32,
    pub capacity: u32,
    pub part: u32,
    pub parts: u32,
    pub bands: u32,
}

/// A step on its way to one sink, with the sizes of its buffers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Job {
    pub step: Step,
    pub sink: Sink,
    pub uniforms: JobUniforms,
    /// Where `uniforms` lies in the view's uniforms.
    pub offset: u32,
    pub needs: BufferSizes,
    /// Whether any run could outgrow the list of hits, and the append buffer.
    pub hits_may_overflow: bool,
    pub records_may_overflow: bool,
    runs: u32,
    /// The records that the append buffer is likely to get at once.
    expected: f64,
}

impl Job {
    pub fn new(gpu: &Gpu, plan: &Plan, summary: &Summary, list: &WorkList, step: Step, sink: Sink) -> Self {
        let corners = step.layer.rank().corners() as u64;
        let is_cut = step.layer.is_cut() && !matches!(sink, Sink::Measure(_));
        let is_surface = matches!(step.layer, Layer::Solids | Layer::Faces | Layer::Cells);
        let halves = if corners == 4 { 2 } else { 1 };
        let pieces = if plan.curved() && !step.layer.is_points() { MAX_PIECES } else { 1 };

        // For each primitive: the most records that it appends, their size, and the vertices that draw one.
        let (records, record_bytes, vertices_per_record) = match sink {
            Sink::Strokes => (pieces + u64::from(step.layer == Layer::Trail), STROKE_BYTES, 6),
            Sink::LineList { .. } => (pieces, STROKE_BYTES, 2),
            _ if is_surface => (halves, 3 * VERTEX_BYTES, 3),
            _ if is_cut => (1, (corners - 1) * VERTEX_BYTES, corners as u32 - 1),
            _ => (pieces, 2 * VERTEX_BYTES, 2),
        };
        let longest = list.runs.iter().map(|run| u64::from(run.clusters)).max().unwrap_or(0);
        let most_hits = u64::from(is_cut) * longest * u64::from(list.fullest) * halves;
        let hit_capacity = most_hits.min(MAX_HIT_BYTES.min(gpu.binding_limit) / 4);

        let clusters = match sink {
            Sink::Section => list.clusters(),
            _ => u64::from(sink.is_drawn()) * longest,
        };
        // A curve is seldom more than a few pieces.
        let expected = step.count * records.min(4) as f64 * clusters as f64 / list.clusters().max(1) as f64;
        let wanted_bytes = (2 * expected as u64 * record_bytes).next_power_of_two();
        let most_bytes = RECORD_BYTES[1] + 2 * summary.stats(step.layer).count as u64;
        let most_records = clusters * u64::from(list.fullest) * records;
        let room = wanted_bytes.clamp(RECORD_BYTES[0], most_bytes).min(gpu.binding_limit);
        let capacity = most_records.min(room / record_bytes);

        let widest = f64::from(list.widest) * summary.max_scale;
        let uniforms = JobUniforms {
            params: step.params,
            window: Vec4::from((Vec2::splat(-step.margin()), plan.view.canvas + step.margin())),
            lanes: 1 << lane_bits(gpu, plan, step),
            slots: CLUSTER_PRIMITIVES as u32 * halves as u32,
            vertices_per_record,
            subdivisions: if is_surface { subdivisions(plan, widest, step.count) } else { 1 },
            record_per_hit: (is_cut && matches!(sink, Sink::Triangles | Sink::Section)).into(),
            accumulate: (sink == Sink::Section).into(),
            hit_capacity: hit_capacity as u32,
            capacity: capacity as u32,
            part: 0,
            parts: 1,
            bands: 1,
        };
        Self {
            step,
            sink,
            uniforms,
            offset: 0,
            needs: BufferSizes {
                poses: 0,
                live: 16 * longest,
                hits: 4 * hit_capacity,
                records: capacity * record_bytes,
            },
            hits_may_overflow: most_hits > hit_capacity,
            records_may_overflow: most_records > capacity,
            runs: list.runs.len() as u32,
            expected,
        }
    }

    /// Narrows the job to what is within a reach of a point, both in samples.
    pub fn around(mut self, point: Vec2, reach: f32) -> Self {
        let margin = reach + 1.42 * self.step.params.radius;
        self.uniforms.window = Vec4::from((point - margin, point + margin));
        self
    }

    /// Narrows the job to one in `parts` of its clusters, which is a power of two.
    pub fn part(mut self, part: u32, parts: u32) -> Self {
        (self.uniforms.part, self.uniforms.parts) = (part, parts);
        self
    }

    /// How often the job goes over its layer.
    pub fn rounds(&self) -> u32 {
        self.uniforms.bands
            + u32::from(matches!(self.sink, Sink::Raster(RasterOutput::DepthAndColor) | Sink::Probe))
    }

    pub fn dispatches(&self) -> u32 {
        self.rounds() * self.dispatches_in_round()
    }

    fn dispatches_in_round(&self) -> u32 {
        let cutting = if self.step.layer.is_cut() { 2 + u32::from(self.hits_may_overflow) } else { 0 };
        match self.sink {
            Sink::Measure(_) => self.runs + 1,
            sink => self.runs * (3 + cutting + u32::from(sink.is_drawn())) + 1,
        }
    }

    /// The same work made quicker with some of a frame's spare dispatches: in bands of depth that hide each
    /// other, or else in parts that are each likely to fit the append buffer.
    pub fn divide(mut self, gpu: &Gpu, plan: &Plan, spare: &mut u32) -> impl Iterator<Item = Self> + use<> {
        let most_rounds = 1 + *spare / self.dispatches_in_round();
        let entries = u64::from(plan.canvas.element_product() + plan.tile_counts().element_product());
        let has_tiles = matches!(self.sink, Sink::Raster(_) | Sink::LineList { .. });
        if has_tiles && 4 * entries <= gpu.binding_limit && !plan.curved() {
            self.uniforms.bands = self.step.bands(gpu.tuning.band_lines).min(most_rounds);
        }
        let fitting = ((self.expected / f64::from(self.uniforms.capacity.max(1))).min(1e6).ceil() as u32)
            .next_power_of_two();
        let most_parts = MAX_PARTS.min(MAX_DRAWS_OF_PARTS / self.runs.max(1)).min(most_rounds);
        let divides = self.sink.is_drawn() && self.records_may_overflow && self.uniforms.bands == 1;
        let parts = if divides && fitting <= most_parts { fitting } else { 1 };
        *spare -= (self.uniforms.bands * parts - 1) * self.dispatches_in_round();
        (0..parts).map(move |part| self.part(part, parts))
    }

    /// What the cull pass tests bounds against.
    pub fn cull_test(&self, plan: &Plan) -> CullTest {
        CullTest {
            hyperplane: self.step.layer.is_cut() || self.step.layer == Layer::Slab,
            frustum: (self.step.mode != DrawMode::Geometry).then(|| projection_key(plan)),
            occlusion: self.uniforms.bands > 1,
        }
    }
}

pub(super) fn projection_key(plan: &Plan) -> ProjectionKey {
    ProjectionKey { curved: plan.curved(), steady: plan.steady() }
}

/// Invocations that share a live cluster, as a power of two.
fn lane_bits(gpu: &Gpu, plan: &Plan, step: Step) -> u32 {
    if step.layer.is_cut() {
        return gpu.tuning.slice_lane_bits;
    }
    // An edge may take two steps for each sample of the canvas's side, and a curve many more.
    let edges = match plan.curved() || matches!(step.layer, Layer::Faces | Layer::Cells) {
        true => 1,
        false => (gpu.tuning.loop_steps / (2 * plan.canvas.max_element())).max(1),
    };
    gpu.tuning.project_lane_bits.max(LaneKey::LANE_PER_PRIMITIVE.saturating_sub(edges.ilog2()))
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
