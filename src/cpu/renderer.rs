//! The order of a frame on the CPU path.

use fearless_simd::{Level, dispatch};
use glam::{Vec2, Vec4};
use rayon::prelude::*;

use super::canvas::Canvas;
use super::composite::composite;
use super::cull::{intersects_frustum, intersects_hyperplane, live_clusters};
use super::curves::CurveProjector;
use super::framebuffer::Framebuffer;
use super::measure::Measured;
use super::occlude::Occlusion;
use super::project::{Projector, Stroke, project_geometry};
use super::raster::Rasteriser;
use super::slice::slice_group;
use super::stopwatch::Stopwatch;
use super::work::{Store, Work};
use super::{draw, measure};
use crate::error::Result;
use crate::mesh::Color;
use crate::plan::shading::Shader;
use crate::plan::{DrawMode, Plan, SectionVertex, Step};
use crate::scene::{Layer, Scene};

const BATCH_BYTES: usize = 128 << 20;
const MIN_LINES_IN_BAND: u32 = 1 << 15;

/// Keeps its buffers from frame to frame.
pub(crate) struct CpuRenderer {
    level: Level,
    store: Store,
    canvas: Canvas,
    /// What each task appended.
    parts: Vec<Part>,
    pub stopwatch: Stopwatch,
}

/// On a cache line of its own, because its length changes with every vertex.
#[derive(Clone, Default)]
#[repr(align(128))]
struct Part {
    vertices: Vec<SectionVertex>,
    /// How many were written before these.
    earlier: usize,
}

impl CpuRenderer {
    pub fn new() -> Self {
        Self {
            level: Level::new(),
            store: Store::default(),
            canvas: Canvas::default(),
            parts: Vec::new(),
            stopwatch: Stopwatch::default(),
        }
    }

    /// Clusters whatever a plan needs.
    pub fn upload(&mut self, scene: &Scene, plan: &Plan) -> Result<()> {
        plan.steps.iter().try_for_each(|step| self.store.sync(scene, step.layer))
    }

    /// The vertices of one step of a plan of geometry, in parts.
    pub fn geometry(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        step: &Step,
    ) -> Result<impl Iterator<Item = &[SectionVertex]>> {
        self.append(scene, plan, step, usize::MAX)?;
        Ok(self.parts.iter().map(|part| part.vertices.as_slice()))
    }

    /// The number of those vertices. They are written in batches that reuse their memory, as on the GPU.
    pub fn count_vertices(&mut self, scene: &Scene, plan: &Plan, step: &Step) -> Result<usize> {
        self.append(
            scene,
            plan,
            step,
            (BATCH_BYTES / size_of::<SectionVertex>()).div_ceil(rayon::current_num_threads()),
        )?;
        Ok(self.parts.iter().map(|part| part.earlier + part.vertices.len()).sum())
    }

    fn append(&mut self, scene: &Scene, plan: &Plan, step: &Step, batch: usize) -> Result<()> {
        self.store.sync(scene, step.layer)?;
        let (level, view) = (self.level, &plan.view);
        self.parts.resize_with(rayon::current_num_threads(), Part::default);
        for part in &mut self.parts {
            part.vertices.clear();
            part.earlier = 0;
        }
        let work = Work::new(&self.store, scene, step.layer, view);
        self.stopwatch.lap("pose");
        work.for_each(&mut self.parts, |Part { vertices, earlier }, pose, group| {
            if vertices.len() >= batch {
                *earlier += vertices.drain(..).len();
            }
            if step.layer.is_cut() {
                slice_group(level, view, pose, group, step.layer.rank().corners(), vertices);
            } else {
                let clusters = (0..group.cluster_count()).map(|index| group.cluster(index));
                dispatch!(level, _ => clusters.for_each(|cluster| project_geometry(view, pose, cluster, vertices)));
            }
        });
        self.stopwatch.lap(if step.layer.is_cut() { "cull + slice" } else { "project" });
        Ok(())
    }

    /// Steady framing, and the range of W unless the wireframe is density, which has no use for it.
    pub fn measure(&mut self, scene: &Scene, plan: &Plan, for_density_too: bool) -> Result<Measured> {
        let mut measured = Measured::NONE;
        let wire = plan.steps.iter().find(|step| step.layer == Layer::Wires);
        if wire.is_some_and(|wire| for_density_too || wire.mode != DrawMode::Density) {
            self.store.sync(scene, Layer::Wires)?;
            measured.w_depth =
                measure::w_depth(&plan.view, &Work::new(&self.store, scene, Layer::Wires, &plan.view));
        }
        if plan.steady() {
            let steps = wire.map_or(&plan.steps[..], std::slice::from_ref);
            steps.iter().try_for_each(|step| self.store.sync(scene, step.layer))?;
            let layers: Vec<_> =
                steps.iter().map(|step| Work::new(&self.store, scene, step.layer, &plan.view)).collect();
            (measured.center, measured.scale) = measure::steady(&plan.view, &layers);
        }
        Ok(measured)
    }

    /// Premultiplied pixels, over a premultiplied background.
    pub fn render(&mut self, scene: &Scene, plan: &Plan, background: Vec4) -> Result<Vec<Color>> {
        self.upload(scene, plan)?;
        self.canvas.clear(plan)?;
        self.stopwatch.lap("clear");
        let measured = self.measure(scene, plan, false)?;
        self.stopwatch.lap("measure");
        let (unsteady, plan) = (plan, &mut plan.clone());
        plan.view.clip_from_space *= measured.steady_matrix();
        for step in &plan.steps {
            let curves = plan.curved().then(|| CurveProjector::new(unsteady, measured, step.margin()));
            match step.layer.is_cut() {
                true => self.draw_section(scene, plan, step)?,
                false => self.draw_edges(scene, plan, step, measured, curves.as_ref()),
            }
            self.stopwatch.lap(if step.layer.is_cut() { "draw" } else { "project + raster" });
        }
        let pixels = composite(&mut self.canvas, plan, background);
        self.stopwatch.lap("composite");
        Ok(pixels)
    }

    fn draw_section(&mut self, scene: &Scene, plan: &Plan, step: &Step) -> Result<()> {
        self.append(scene, plan, step, usize::MAX)?;
        let (shader, framebuffer) = (Shader { view: &plan.view, step }, &self.canvas.framebuffer);
        let projector = Projector::new(&plan.view, step.layer, Vec2::ZERO, step.margin());
        let (parts, corners) =
            (self.parts.iter().map(|part| &part.vertices), step.layer.rank().corners() - 1);
        match step.mode {
            DrawMode::Surface => {
                let triangles = parts.flat_map(|part| part.as_chunks().0).collect();
                draw::triangles(framebuffer, plan.canvas, shader, &projector, triangles);
            }
            DrawMode::Tube => parts.for_each(|part| {
                let strokes = part.par_chunks(corners).filter_map(|ends| projector.cut_stroke(ends));
                strokes.for_each(|stroke| draw::tube(framebuffer, plan.canvas, shader, &stroke));
            }),
            _ => {
                let mut rasterisers = self.canvas.rasterisers(self.level, plan, step);
                let tasks = rasterisers.len();
                rasterisers.par_iter_mut().enumerate().for_each(|(task, rasteriser)| {
                    let own = parts.clone().skip(task).step_by(tasks).flat_map(|part| part.chunks(corners));
                    own.filter_map(|ends| projector.cut_stroke(ends))
                        .for_each(|stroke| rasteriser.take(stroke));
                    rasteriser.flush();
                });
            }
        }
        Ok(())
    }

    fn draw_edges(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        step: &Step,
        measured: Measured,
        curves: Option<&CurveProjector>,
    ) {
        let work = Work::new(&self.store, scene, step.layer, &plan.view);
        self.stopwatch.lap("pose");
        let projector = Projector::new(&plan.view, step.layer, measured.w_depth, step.margin());
        let bands = if curves.is_some() { 1 } else { step.bands(MIN_LINES_IN_BAND) };
        let occlusion = (bands > 1).then(|| Occlusion::new(plan, bands));
        let mut edges = Edges { level: self.level, work, projector, curves, layer: step.layer, occlusion };
        if step.mode == DrawMode::Tube {
            return edges.draw_tubes(&self.canvas.framebuffer, plan, step);
        }
        for _ in 0..bands {
            let mut rasterisers = self.canvas.rasterisers(self.level, plan, step);
            edges.for_each(
                &mut rasterisers,
                #[inline(always)]
                |rasteriser, stroke| rasteriser.take(stroke),
            );
            rasterisers.iter_mut().for_each(Rasteriser::flush);
            edges
                .occlusion
                .iter_mut()
                .for_each(|occlusion| occlusion.update_tile_depths(&self.canvas.framebuffer));
        }
    }
}

/// The edges of one step, on their way to the canvas.
struct Edges<'a> {
    level: Level,
    work: Work<'a>,
    projector: Projector<'a>,
    /// In place of the projector, where lines curve.
    curves: Option<&'a CurveProjector<'a>>,
    layer: Layer,
    occlusion: Option<Occlusion>,
}

impl Edges<'_> {
    /// Tubes are few and large, so they are shared out singly rather than by the group.
    fn draw_tubes(&self, framebuffer: &Framebuffer, plan: &Plan, step: &Step) {
        let tube =
            |stroke: &Stroke| draw::tube(framebuffer, plan.canvas, Shader { view: &plan.view, step }, stroke);
        let mut lists = vec![Vec::new(); rayon::current_num_threads()];
        self.for_each(&mut lists, |list, stroke| {
            list.push(stroke);
            if list.len() == 1 << 16 {
                list.drain(..).for_each(|stroke| tube(&stroke));
            }
        });
        lists.par_iter().flatten().for_each(tube);
    }

    fn for_each<State: Send>(&self, states: &mut [State], take: impl Fn(&mut State, Stroke) + Sync) {
        let projector = &self.projector;
        if let Some(curves) = self.curves {
            return self.work.for_each(states, |state, pose, group| {
                for cluster in live_clusters(group, |_, _| true) {
                    curves.project_cluster(self.layer, pose, cluster, |stroke| take(state, stroke));
                }
            });
        }
        self.work.for_each(states, |state, pose, group| {
            let survives = |bounds, is_group| {
                (self.layer != Layer::Slab || intersects_hyperplane(projector.view, pose, bounds))
                    && intersects_frustum(projector, pose, bounds)
                    && self
                        .occlusion
                        .as_ref()
                        .is_none_or(|tiles| tiles.may_show(projector, pose, bounds, is_group))
            };
            dispatch!(self.level, simd => for cluster in live_clusters(group, survives) {
                projector.project_cluster(simd, pose, cluster, #[inline(always)] |stroke| take(state, stroke));
            });
        });
    }
}
