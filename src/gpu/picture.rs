//! The order of a frame that ends in a picture.

use super::canvas::Canvas;
use super::composite::Composite;
use super::draw::Draw;
use super::job::Job;
use super::overrides::{Attachments, Measure, RasterOutput, Sink};
use super::probe::{Probe, Probes};
use super::recorder::Recorder;
use super::renderer::Renderer;
use super::target::Target;
use super::view::View;
use crate::error::{Error, Result};
use crate::plan::{DrawMode, Plan, Step};
use crate::scene::{Frame, Layer, Scene};

impl Renderer {
    /// A view for this renderer. It takes memory from its first `prepare` on.
    pub fn create_view(&self, target: Target) -> View {
        View {
            target,
            renderer: self.serial,
            canvas: None,
            composite: None,
            counted: None,
            probes: Probes::default(),
        }
    }

    /// Uploads what has changed, and records every pass of a frame into the view's own colour and depth.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        frame: &Frame,
        view: &mut View,
    ) -> Result<()> {
        self.record_frame(&mut Recorder::new(encoder, None), scene, frame, view)
    }

    /// Draws a prepared view over the pass's viewport, in one draw. Call it after the host's opaque
    /// geometry, since it blends. It replaces the pass's pipeline and first bind group.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) -> Result<()> {
        self.check_owner(view.renderer, "view")?;
        view.composite
            .as_ref()
            .ok_or_else(|| Error::Invalid("the view must be prepared before it is rendered".into()))?
            .record(pass);
        Ok(())
    }

    /// [`prepare`](Self::prepare), with a recorder that may take timestamps.
    pub(crate) fn record_frame(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        frame: &Frame,
        view: &mut View,
    ) -> Result<()> {
        self.check_owner(view.renderer, "view")?;
        (view.composite, view.counted) = (None, None);
        let mut plan = self.plan(scene, frame, &view.target)?;
        let attachments = Attachments::of(&plan, view.target.depth.is_some());
        // A probe outside the picture gets no jobs, and so finds nothing.
        let wanted = view.probes.wanted.take();
        let probe = wanted
            .filter(|point| point.min_element() >= 0.0 && point.cmple(view.target.size.as_vec2()).all())
            .map(|point| point * plan.samples as f32);

        let old_canvas = view
            .canvas
            .take()
            .filter(|canvas| (canvas.size, canvas.attachments) == (plan.canvas, attachments));
        let (canvas, jobs, composite) = self.allocating(|renderer| {
            renderer.sync(scene, &plan)?;
            let is_drawn =
                |mesh| plan.steps.iter().any(|step| renderer.store.list(step.layer).has_mesh(mesh));
            if renderer.store.hosted_meshes().any(is_drawn) {
                plan.use_gpu_bounds();
            }
            let mut canvas = old_canvas.unwrap_or_else(|| Canvas::new(&renderer.gpu, &plan, attachments));
            let job = |(step, sink)| renderer.job(scene, &plan, step, sink);
            let mut jobs: Vec<_> = schedule(&plan, attachments, probe.is_some()).map(job).collect();
            if let Some(point) = probe {
                let reach = Probe::REACH_PX * plan.samples as f32;
                jobs.extend(Probes::steps(&plan).map(|step| job((step, Sink::Probe)).around(point, reach)));
            }
            let dispatches = jobs.iter().map(Job::dispatches).sum();
            let spare = &mut renderer.gpu.tuning.frame_dispatches.saturating_sub(dispatches);
            let mut jobs: Vec<_> =
                jobs.into_iter().flat_map(|job| job.divide(&renderer.gpu, &plan, spare)).collect();
            renderer.reserve(scene, &plan, &mut jobs, &mut canvas.uniforms)?;
            let composite = Composite::new(&renderer.gpu, &view.target, &canvas, &plan, &jobs);
            Ok((canvas, jobs, composite))
        })?;

        let passes = self.begin(recorder, &plan, &canvas.uniforms)?;
        canvas.clear(recorder);
        let (pictured, probing) = jobs.split_at(jobs.partition_point(|job| job.sink != Sink::Probe));
        for alike in pictured.chunk_by(|a, b| a.sink == b.sink) {
            for job in alike {
                let draw = job.sink.is_drawn().then(|| Draw::new(passes, &canvas, job));
                for round in 1..=job.rounds() {
                    match &draw {
                        Some(draw) => draw.record(recorder)?,
                        None => passes.run_all(recorder, job)?,
                    }
                    if job.uniforms.bands > 1 && round < job.rounds() {
                        passes.update_tile_depths(recorder, job, &canvas.drawn_depth_group);
                    }
                }
            }
            if let Sink::Measure(_) = alike[0].sink {
                passes.publish_measures(recorder);
            }
        }
        if attachments.density {
            passes.measure_density(recorder);
            passes.publish_measures(recorder);
        }
        if wanted.is_some() {
            view.probes.record(passes, recorder, probing, frame)?;
        }
        (view.canvas, view.composite) = (Some(canvas), Some(composite));
        view.counted = attachments.density.then_some(plan);
        Ok(())
    }

    pub(crate) fn plan(&self, scene: &Scene, frame: &Frame, target: &Target) -> Result<Plan> {
        Plan::picture(scene, frame, target.size, target.reversed_z, self.gpu.canvas_limits)
    }
}

/// A picture's steps with their sinks, in order: reductions, and then what is drawn.
fn schedule(plan: &Plan, attachments: Attachments, probing: bool) -> impl Iterator<Item = (Step, Sink)> {
    let wire = plan.steps.iter().find(|step| step.layer == Layer::Wires);
    // Density has no use for W depth.
    let with_w_depth = wire.filter(|wire| wire.mode != DrawMode::Density || plan.steps.len() > 1 || probing);
    let boxed = match (plan.steady(), plan.view.gpu_bounds != 0) {
        (true, _) => wire.map_or(&plan.steps[..], std::slice::from_ref),
        (_, true) => &plan.steps,
        _ => &[],
    };
    let ranged = with_w_depth.filter(|_| boxed.is_empty()).map(|step| (step, Measure::WRange));
    let boxes = boxed.iter().map(move |step| match with_w_depth {
        Some(_) if step.layer == Layer::Wires => (step, Measure::WRangeAndSpaceBox),
        _ => (step, Measure::SpaceBox),
    });
    let radii = boxed.iter().map(|step| (step, Measure::SpaceRadius));
    let reductions =
        ranged.into_iter().chain(boxes).chain(radii).map(|(&step, measure)| (step, Sink::Measure(measure)));
    reductions.chain(plan.steps.iter().map(move |&step| (step, sink_of(step, attachments))))
}

fn sink_of(step: Step, attachments: Attachments) -> Sink {
    match step.mode {
        DrawMode::Geometry | DrawMode::Surface | DrawMode::Glass => Sink::Triangles,
        DrawMode::Line if attachments.listed_lines && step.is_crowded() => Sink::LineList { density: false },
        DrawMode::Density if !step.rastered && step.is_crowded() => Sink::LineList { density: true },
        _ if !step.rastered => Sink::Strokes,
        DrawMode::Density if attachments.host_depth => Sink::Raster(RasterOutput::DensityAndDepth),
        DrawMode::Density => Sink::Raster(RasterOutput::Density),
        _ if attachments.raster_color => Sink::Raster(RasterOutput::DepthAndColor),
        _ => Sink::Raster(RasterOutput::Depth),
    }
}
