//! The order of a frame on the CPU path.

use fearless_simd::{Level, dispatch};
use glam::{Vec2, Vec4};

use super::canvas::Canvas;
use super::composite::composite;
use super::counts::in_rows;
use super::cull::live_clusters;
use super::curves::CurveProjector;
use super::edges::Edges;
use super::faces::project_faces;
use super::measure::{self, Measured};
use super::project::{Projector, project_geometry};
use super::slice::slice_group;
use super::stopwatch::Stopwatch;
use super::store::{Purpose, Store};
use super::triangles::{divide_by_class, project_triangles};
use super::work::Work;
use crate::error::Result;
use crate::mesh::Color;
use crate::plan::{DrawMode, Plan, SectionVertex, Step, ViewUniforms};
use crate::scene::{Layer, Scene, Shelf};

const BATCH_BYTES: usize = 128 << 20;

/// Keeps its buffers from frame to frame.
pub(crate) struct CpuRenderer {
    level: Level,
    store: Store,
    shelf: Shelf<Store>,
    canvas: Canvas,
    /// What each task appended.
    parts: Vec<Part>,
    /// Of the picture that the canvas holds.
    drawn: Option<Plan>,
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
            shelf: Shelf::default(),
            canvas: Canvas::default(),
            parts: Vec::new(),
            drawn: None,
            stopwatch: Stopwatch::default(),
        }
    }

    fn sync(&mut self, scene: &Scene, layer: Layer, purpose: Purpose) -> Result<()> {
        self.shelf.fetch(scene.family(), &mut self.store, Store::default);
        self.store.sync(scene, layer, purpose)
    }

    /// Sorts whatever a plan needs into clusters.
    pub fn upload(&mut self, scene: &Scene, plan: &Plan) -> Result<()> {
        plan.steps.iter().try_for_each(|step| self.sync(scene, step.layer, Purpose::Upload))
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
        self.sync(scene, step.layer, Purpose::Geometry)?;
        let (level, view) = (self.level, &plan.view);
        self.parts.resize_with(rayon::current_num_threads(), Part::default);
        for part in &mut self.parts {
            part.vertices.clear();
            part.earlier = 0;
        }
        let work = Work::new(&self.store, scene, step.layer, view)?;
        self.stopwatch.lap("pose");
        work.for_each(&mut self.parts, |Part { vertices, earlier }, pose, group| {
            if vertices.len() >= batch {
                *earlier += vertices.drain(..).len();
            }
            if step.layer.is_cut() {
                slice_group(level, view, pose, group, step.layer.rank().corners(), vertices);
            } else {
                let clusters = live_clusters(group, |_, _| true);
                dispatch!(level, _ => clusters.for_each(|cluster| project_geometry(view, pose, cluster, vertices)));
            }
        });
        self.stopwatch.lap(if step.layer.is_cut() { "cull + slice" } else { "project" });
        Ok(())
    }

    /// Starts a picture. Finds its steady framing, and the range of W unless the wireframe is density, which has
    /// no use for it.
    pub fn measure(&mut self, scene: &Scene, plan: &Plan, for_density_too: bool) -> Result<Measured> {
        plan.steps.iter().try_for_each(|step| self.sync(scene, step.layer, Purpose::Picture))?;
        let work = |step: &Step| Work::new(&self.store, scene, step.layer, &plan.view);
        let mut measured = Measured::NONE;
        let wire = plan.steps.iter().find(|step| step.layer == Layer::Wires);
        if let Some(wire) = wire.filter(|wire| for_density_too || wire.mode != DrawMode::Density) {
            measured.w_depth = measure::w_depth(&plan.view, &work(wire)?);
        }
        if plan.steady() {
            let steps = wire.map_or(&plan.steps[..], std::slice::from_ref);
            let layers = steps.iter().map(|step| work(step).map(Work::whole)).collect::<Result<Vec<_>>>()?;
            (measured.center, measured.scale) = measure::steady(&plan.view, &layers);
        }
        Ok(measured)
    }

    /// Premultiplied pixels, over a premultiplied background.
    pub fn render(&mut self, scene: &Scene, plan: &Plan, background: Vec4) -> Result<Vec<Color>> {
        self.drawn = None;
        self.canvas.clear(plan)?;
        self.stopwatch.lap("clear");
        let measured = self.measure(scene, plan, false)?;
        self.stopwatch.lap("measure");
        let (unsteady, plan) = (plan, &mut plan.clone());
        plan.view.clip_from_space *= measured.steady_matrix();
        for (number, step) in plan.steps.iter().enumerate() {
            let work = Work::new(&self.store, scene, step.layer, &plan.view)?;
            self.stopwatch.lap("pose");
            if step.layer.is_cut() {
                draw_section(self.level, &work, plan, number, &mut self.canvas);
                self.stopwatch.lap("slice + project");
            } else if step.layer == Layer::Cells {
                draw_cells(self.level, &work, plan, &mut self.canvas);
                self.stopwatch.lap("project");
            } else {
                let projector = Projector::new(&plan.view, step.layer, measured.w_depth, step.margin());
                let curves = plan.curved().then(|| CurveProjector::new(unsteady, measured, step.margin()));
                Edges { level: self.level, work, projector, curves, layer: step.layer }.draw(
                    plan,
                    number,
                    &mut self.canvas,
                );
                self.stopwatch.lap("project + raster");
            }
        }
        let pixels = composite(self.level, &mut self.canvas, plan, background);
        self.stopwatch.lap("draw + composite");
        self.drawn = Some(unsteady.clone());
        Ok(pixels)
    }

    /// The plan of the latest picture and the count of each sample, row by row, if it had density.
    pub fn counts(&self) -> Option<(&Plan, Vec<u32>)> {
        let (plan, counts) = self.drawn.as_ref().zip(self.canvas.counts.first())?;
        Some((plan, in_rows(counts, plan.canvas)))
    }
}

fn draw_cells(level: Level, work: &Work, plan: &Plan, canvas: &mut Canvas) {
    let view = ViewUniforms { at: 0.0, ..plan.view };
    let projector = Projector::new(&view, Layer::Cells, Vec2::ZERO, 0.0);
    let mut tasks: Vec<_> = canvas.bins.iter_mut().map(|bins| (bins, Vec::new())).collect();
    work.for_each(&mut tasks, |(bins, vertices), pose, group| {
        vertices.clear();
        live_clusters(group, |_, _| true).for_each(|cluster| project_faces(&view, pose, cluster, vertices));
        dispatch!(level, simd => project_triangles(simd, &projector, vertices, #[inline(always)] |eight, bounds, wanted| {
            bins.push_triangles(eight, bounds, wanted);
        }));
    });
}

/// Draws the step of this number.
fn draw_section(level: Level, work: &Work, plan: &Plan, number: usize, canvas: &mut Canvas) {
    let (view, step) = (&plan.view, &plan.steps[number]);
    let (projector, section) =
        (Projector::new(view, step.layer, Vec2::ZERO, step.margin()), Section { level, work, view, step });
    let corners = step.layer.rank().corners() - 1;
    match step.mode {
        DrawMode::Surface => section.for_each(&mut canvas.bins, |bins, vertices| {
            let divided = (view.colors.class_slots != 0).then(|| divide_by_class(vertices));
            let vertices = divided.as_deref().unwrap_or(vertices);
            dispatch!(level, simd => project_triangles(simd, &projector, vertices, #[inline(always)] |eight, bounds, wanted| {
                bins.push_triangles(eight, bounds, wanted);
            }));
        }),
        DrawMode::Tube => section.for_each(&mut canvas.bins, |bins, vertices| {
            let strokes = vertices.chunks(corners).filter_map(|ends| projector.cut_stroke(ends));
            strokes.for_each(|stroke| bins.push_tube(plan, number, stroke));
        }),
        _ => {
            let mut rasterisers = canvas.rasterisers(level, plan, step);
            section.for_each(&mut rasterisers, |rasteriser, vertices| {
                let strokes = vertices.chunks(corners).filter_map(|ends| projector.cut_stroke(ends));
                strokes.for_each(|stroke| rasteriser.take(stroke));
            });
            rasterisers.iter_mut().for_each(|rasteriser| rasteriser.flush());
        }
    }
}

/// The section of one step, on its way to the canvas.
struct Section<'a> {
    level: Level,
    work: &'a Work<'a>,
    view: &'a ViewUniforms,
    step: &'a Step,
}

impl Section<'_> {
    /// Hands over the vertices of each group while they are still in the cache.
    fn for_each<State: Send>(
        &self,
        states: &mut [State],
        take: impl Fn(&mut State, &[SectionVertex]) + Sync,
    ) {
        let mut tasks: Vec<_> = states.iter_mut().map(|state| (state, Part::default())).collect();
        self.work.for_each(&mut tasks, |(state, Part { vertices, .. }), pose, group| {
            vertices.clear();
            slice_group(self.level, self.view, pose, group, self.step.layer.rank().corners(), vertices);
            take(state, vertices);
        });
    }
}
