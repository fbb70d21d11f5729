//! Times one scene on each path, once they have been seen to agree.

use std::time::{Duration, Instant};

use hyperslice::{Error, Headless, Image, Projection, Result, Shot, Show, wgpu};
use serde::Serialize;

use super::bandwidth::Traffic;
use super::baseline::Baseline;
use super::clock::{NUDGE_DEG, median, time_ms, wants_more};

/// How far a tour or a spin above four dimensions goes on in a frame.
const FRAME_S: f64 = 1.0 / 60.0;

/// One path's figures. Times are medians of wall time until the device is idle.
#[derive(Serialize)]
pub struct Run {
    pub input: String,
    pub backend: &'static str,
    pub upload_ms: f64,
    pub geometry_ms: f64,
    pub frame_ms: f64,
    /// The same two for a plain baseline on the same processor, where there is one.
    pub plain_geometry_ms: Option<f64>,
    pub plain_frame_ms: Option<f64>,
    pub emitted: u64,
    /// Of a whole frame.
    pub passes: Vec<Pass>,
}

#[derive(Serialize)]
pub struct Pass {
    pub name: &'static str,
    pub ms: f64,
    /// The least bytes that the pass must move, over what a copy moves in the same time.
    pub bandwidth_share: Option<f64>,
}

pub struct Case {
    name: String,
    shot: Shot,
}

impl Case {
    pub fn new(name: String, shot: Shot) -> Self {
        Self { name, shot }
    }

    pub fn measure(
        mut self,
        mut paths: Vec<Headless>,
        gpu: Option<&(wgpu::Device, wgpu::Queue)>,
        copy_rate: Option<f64>,
    ) -> Result<Vec<Run>> {
        let frame = &self.shot.frame;
        let emits_arcs = frame.show.wire() && frame.camera4.projection() == Projection::Stereographic;
        if paths.len() > 1 && (frame.needs_gpu_for(&self.shot.scene).is_some() || emits_arcs) {
            paths.retain(|path| path.adapter().is_some());
        }
        let Shot { scene, frame, spec, .. } = &self.shot;
        let mut firsts = Vec::new();
        for path in &mut paths {
            let upload_ms = time_ms(|| path.upload(scene, frame))?;
            firsts.push((upload_ms, path.run_geometry(scene, frame)?, path.render(scene, frame, *spec)?));
        }
        if let [(_, gpu_count, gpu_image), (_, cpu_count, cpu_image)] = &firsts[..] {
            check_agreement([*gpu_count, *cpu_count], [gpu_image, cpu_image])
                .map_err(|error| error.in_file(&self.name))?;
        }
        let run = |(mut path, (upload_ms, emitted, _)): (Headless, _)| {
            self.time(&mut path, upload_ms, emitted, copy_rate)
        };
        let mut runs: Vec<Run> = paths.into_iter().zip(firsts).map(run).collect::<Result<_>>()?;
        if let Some(baseline) = Baseline::of(&self.shot)? {
            for run in &mut runs {
                let is_cut = self.shot.frame.show == Show::Slice;
                *(if is_cut { &mut run.plain_geometry_ms } else { &mut run.plain_frame_ms }) = match gpu {
                    Some(gpu) if run.backend == "gpu" => baseline.gpu_ms(gpu)?,
                    _ => baseline.cpu_ms()?,
                };
            }
        }
        Ok(runs)
    }

    fn time(
        &mut self,
        path: &mut Headless,
        upload_ms: f64,
        emitted: u64,
        copy_rate: Option<f64>,
    ) -> Result<Run> {
        let geometry_ms =
            median(self.frames(|shot| time_ms(|| path.run_geometry(&shot.scene, &shot.frame)))?);
        let frame_ms =
            median(self.frames(|shot| time_ms(|| path.run_frame(&shot.scene, &shot.frame, shot.spec)))?);
        let frames = self.frames(|shot| path.time_passes(&shot.scene, &shot.frame, Some(shot.spec)))?;

        let (on_gpu, traffic) = (path.adapter().is_some(), Traffic::of(&self.shot, emitted)?);
        let pass = |&(name, _): &(&'static str, Duration)| {
            let ms = median(
                frames
                    .iter()
                    .flatten()
                    .filter(|pass| pass.0 == name)
                    .map(|pass| 1e3 * pass.1.as_secs_f64())
                    .collect(),
            );
            let copied = copy_rate.filter(|_| on_gpu).map(|rate| rate * ms / 1e3);
            Pass { name, ms, bandwidth_share: copied.map(|copied| traffic.least_bytes(name) / copied) }
        };
        let (input, backend) = (self.name.clone(), if on_gpu { "gpu" } else { "cpu" });
        Ok(Run {
            input,
            backend,
            upload_ms,
            geometry_ms,
            frame_ms,
            plain_geometry_ms: None,
            plain_frame_ms: None,
            emitted,
            passes: frames[0].iter().map(pass).collect(),
        })
    }

    /// Turns every instance a little further about its own middle before each frame, and back at the end.
    fn frames<T>(&mut self, mut work: impl FnMut(&Shot) -> Result<T>) -> Result<Vec<T>> {
        let resting: Vec<_> = self.shot.scene.instances().map(|(id, instance)| (id, *instance)).collect();
        let (start, mut results) = (Instant::now(), Vec::new());
        while wants_more(results.len(), start) {
            for (id, spin) in &self.shot.animation.spins_n {
                self.shot.scene.set_descent(*id, &spin.descent((results.len() + 1) as f64 * FRAME_S)?)?;
            }
            for (id, instance) in &resting {
                let (rest, middle) =
                    (instance.transform, self.shot.scene.mesh(instance.mesh)?.bounds().center());
                let mut turned = rest;
                turned.rotation.xw += NUDGE_DEG * (results.len() + 1) as f64;
                turned.translation += (rest.to_affine().matrix - turned.to_affine().matrix) * middle;
                self.shot.scene.set_transform(*id, turned)?;
            }
            results.push(work(&self.shot)?);
        }
        resting.into_iter().try_for_each(|(id, instance)| self.shot.scene.set_instance(id, instance))?;
        Ok(results)
    }
}

/// The paths may differ only on vertices at the very edge of the tie band, and on pixels at the edge of
/// a stroke or where surfaces coincide.
fn check_agreement([gpu_count, cpu_count]: [u64; 2], [gpu_image, cpu_image]: [&Image; 2]) -> Result<()> {
    if gpu_count.abs_diff(cpu_count) > cpu_count.div_ceil(1000) {
        return Err(Error::Invalid(
            format!("the paths disagree: the GPU's emits {gpu_count} primitives and the CPU's {cpu_count}")
                .into(),
        ));
    }
    let pairs = || gpu_image.pixels.iter().zip(&cpu_image.pixels);
    let differing =
        pairs().filter(|(a, b)| (0..4).any(|channel| a.0[channel].abs_diff(b.0[channel]) > 32)).count();
    let drawn = pairs().filter(|&(a, b)| *a != cpu_image.pixels[0] || *b != cpu_image.pixels[0]).count();
    if differing > 16 + drawn / 20 {
        return Err(Error::Invalid(
            format!("the paths disagree: {differing} of the {drawn} pixels that they draw differ").into(),
        ));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use hyperslice::Color;

    use super::*;

    #[test]
    fn lost_primitives_and_lost_pixels_are_disagreements() {
        let image = |lit: usize| Image {
            size: [100, 10].into(),
            pixels: (0..1000).rev().map(|k| Color::rgb(0, 200 * u8::from(k < lit), 0)).collect(),
        };
        assert!(check_agreement([5001, 5000], [&image(500), &image(499)]).is_ok());
        assert!(check_agreement([4900, 5000], [&image(500), &image(500)]).is_err());
        assert!(check_agreement([5000, 5000], [&image(400), &image(500)]).is_err());
    }
}
