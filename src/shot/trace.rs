//! A shot as a ray-traced picture.

use glam::DVec4;

use super::Shot;
use super::effects::{Medium, Purpose};
use super::source::check_filling;
use crate::error::{Result, ensure};
use crate::headless::{Headless, Traced, block_on};
use crate::math::Transform4;
use crate::message::Key;
use crate::progress::Meter;
use crate::scene::{Floor, Frame, Instance, Layer, Lighting, Show, Sight, Sphere, Style, TraceSpec};
use crate::settings::{LightSettings, Settings, SphereSettings, Task};
use crate::shapes;

/// A floor needs some room in the picture.
const ZOOM_FOR_SHADOWS: f64 = 0.78;
/// Unless told otherwise, a software adapter takes about this many samples in all for a picture.
const SOFTWARE_SAMPLES: u32 = 13_000_000;
/// Steps of progress in a picture.
pub(super) const STEPS: u64 = 1000;

/// What goes to a tracer with a shot's scene.
#[derive(Clone, Debug)]
pub struct TraceSetup {
    /// Fitted to the meshes and the spheres, with room for the floor.
    pub frame: Frame,
    /// The scene file's lights, or else [`Lighting::studio`] and a floor.
    pub lighting: Lighting,
    /// The size and the quality.
    pub spec: TraceSpec,
}

impl Settings {
    pub(super) fn trace_spec(&self) -> TraceSpec {
        let (picture, trace) = (self.picture.spec(), &self.trace);
        let usual = TraceSpec::new(picture.size, picture.background);
        TraceSpec {
            sight: trace.layer.map_or(Sight::Slice, Sight::Layer),
            samples: trace.samples.unwrap_or(usual.samples),
            bounces: trace.bounces.unwrap_or(usual.bounces),
            exposure: trace.exposure.unwrap_or(usual.exposure),
            ..usual
        }
    }
}

impl Shot {
    /// The picture of this moment, with light traced in four dimensions. It needs the GPU path.
    pub fn trace(&mut self, headless: &mut Headless) -> Result<Traced> {
        self.prepare_for(Purpose::still(Task::Trace, Medium::Pixels))?;
        let mut setup = self.trace_setup_for(headless)?;
        self.trace_with(&mut setup, headless, &Meter::start("tracing", STEPS))
    }

    /// The cameras and lights that the settings give for tracing, for a host that runs its own tracer. In a scene
    /// with physics it has the spheres of this moment, and hides the meshes that stand in for them.
    pub fn trace_setup(&mut self) -> Result<TraceSetup> {
        self.show_stand_ins(true)?;
        let mut spheres = self.file.spheres.iter().map(SphereSettings::sphere).collect::<Result<Vec<_>>>()?;
        let lights = self.file.lights.iter().map(LightSettings::light).collect::<Result<Vec<_>>>()?;
        self.check_solids(!spheres.is_empty())?;
        let (spec, trace) = (self.file.settings.trace_spec(), self.file.settings.trace.clone());
        let show = if spec.sight == Sight::Slice { Show::Slice } else { Show::Wire };
        let style = Style { coloring: self.frame.style.coloring, ..Style::default() };
        let mut frame = Frame { camera3: self.aim, show, style, ..self.frame.clone() };
        let has_floor = trace
            .floor
            .unwrap_or(self.file.floor.is_some() || (lights.is_empty() && !self.animation.is_simulated()));
        let usual_floor =
            self.fit_with_spheres(&mut frame, &spheres[self.props.stand_ins.len()..], has_floor)?;
        let usual_floor = self.on_solid_floor(usual_floor);
        self.replace_stand_ins(&mut spheres)?;

        let studio = Lighting::studio(&frame, spec.sight);
        let materials = self.scene.instances().zip(&self.file.instances);
        let lighting = Lighting {
            normalize_w: lights.is_empty(),
            lights: if lights.is_empty() { studio.lights } else { lights },
            sky: trace.sky.unwrap_or(studio.sky),
            spheres,
            floor: has_floor
                .then(|| self.file.floor.clone().unwrap_or_default().floor(usual_floor))
                .transpose()?,
            materials: materials
                .filter_map(|((id, _), own)| Some((id, own.material.or(trace.material)?)))
                .collect(),
        };
        lighting.validate().map(|()| TraceSetup { frame, lighting, spec })
    }

    /// With as many samples as the adapter can afford.
    pub(super) fn trace_setup_for(&mut self, headless: &mut Headless) -> Result<TraceSetup> {
        let mut setup = self.trace_setup()?;
        let has_hardware = headless.adapter().is_some_and(|info| info.device_type != wgpu::DeviceType::Cpu);
        if !has_hardware && self.file.settings.trace.samples.is_none() {
            setup.spec.samples =
                (SOFTWARE_SAMPLES / setup.spec.size.element_product()).clamp(4, setup.spec.samples);
        }
        if setup.spec.sight == Sight::Slice && setup.lighting.spheres.is_empty() {
            block_on(self.look_at_section(&setup.frame, headless))?;
        }
        Ok(setup)
    }

    pub(super) fn trace_with(
        &mut self,
        setup: &mut TraceSetup,
        headless: &mut Headless,
        meter: &Meter,
    ) -> Result<Traced> {
        setup.frame.at = self.at_seen_by(&setup.frame.camera4);
        let mut done = 0;
        let advance = |share: f64| {
            let now = ((share * STEPS as f64) as u64).max(done);
            meter.advance(now - std::mem::replace(&mut done, now));
        };
        self.replace_stand_ins(&mut setup.lighting.spheres)?;
        let traced = headless.trace(&self.scene, &setup.frame, &setup.lighting, setup.spec, advance);
        let traced = self.show_stand_ins(true).and(traced)?;
        if traced.cut_short > 0 {
            self.warn([warning!(
                LeftOut,
                "some samples passed the bound on their work, and may have missed something; try fewer {} or lights",
                Key("bounces")
            )]);
        }
        Ok(traced)
    }

    /// Fits the cameras, with a mesh standing in for each sphere. Returns the floor under it all.
    fn fit_with_spheres(&mut self, frame: &mut Frame, spheres: &[Sphere], has_floor: bool) -> Result<Floor> {
        let mut camera3 = self.file.settings.camera3.clone();
        if has_floor && camera3.distance.is_none() {
            camera3.zoom.get_or_insert(ZOOM_FOR_SHADOWS);
        }
        let ball = self.scene.add_mesh(shapes::hypersphere(6)?);
        let mut fit = || {
            for sphere in spheres {
                let scale = DVec4::splat(sphere.radius);
                let transform = Transform4 { scale, ..Transform4::from_translation(sphere.center) };
                self.scene.add_instance(Instance { transform, ..Instance::new(ball) })?;
            }
            let envelope = self.fit(frame, &camera3, self.file.settings.picture.spec().aspect())?;
            Ok(Floor::under(envelope.as_ref().unwrap_or(&self.scene), frame))
        };
        let floor = fit();
        self.scene.remove_mesh(ball).and(floor)
    }

    /// Rays meet cells alone.
    fn check_solids(&mut self, has_spheres: bool) -> Result<()> {
        let (hull, extrude) = (Key("hull"), Key("extrude"));
        let fault =
            format!("has no cells for rays to meet; in 4D {hull} makes some, and from a 3D mesh {extrude}");
        let others = has_spheres || self.scene.layer(Layer::Solids).next().is_some();
        let mut hollow = Vec::new();
        for (name, id) in &self.meshes {
            let mesh = self.scene.mesh(*id)?;
            check_filling(mesh).map_err(|error| error.in_file(name))?;
            if mesh.cell_count() == 0 {
                ensure!(others, Invalid, "{name} {fault}");
                hollow.push(warning!(LeftOut, "{name} {fault}"));
            }
        }
        self.warn(hollow);
        Ok(())
    }
}
