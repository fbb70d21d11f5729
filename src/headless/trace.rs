//! Ray-traced pictures, in submissions that each take a moment.

use std::time::{Duration, Instant};

use super::Headless;
use super::host::GpuHost;
use super::pending::PendingImage;
use super::readback::{ON_WEB, Readback, block_on};
use crate::error::{Error, Result};
use crate::gpu::Tracer;
use crate::image::{Image, ImageSpec};
use crate::progress::Progress;
use crate::scene::{Frame, Lighting, Scene, TraceSpec};

/// Submissions grow while they take less than this, and shrink while they take more.
const SUBMISSION_TIME: Duration = Duration::from_millis(80);
/// Their least and greatest number of samples. The greatest leaves room in a `u32` to count its rays, and is
/// short even if the picture's cost changes abruptly.
const SUBMISSION_SAMPLES: [u32; 2] = [1 << 12, 1 << 20];
/// The web has no clock here, so there they grow up to this many.
const UNTIMED_SAMPLES: u32 = 1 << 16;
/// What the shader stores where a ray hits nothing.
const MISS: f32 = 1e37;

/// A ray-traced picture, and what it took.
#[derive(Clone, Debug)]
pub struct Traced {
    /// The picture.
    pub image: Image,
    /// For each pixel, how far away its first hit is, as [`Tracer::distances`] measures it. Infinite if
    /// there is none.
    pub distances: Vec<f32>,
    /// Rays cast, shadow rays included.
    pub rays: u64,
    /// Samples that passed the bound on one sample's work, and so may have missed something.
    pub cut_short: u64,
    /// Meshes whose hierarchy had to be built: those that were new, or whose vertices had moved.
    pub hierarchies_built: u64,
}

impl Headless {
    /// Traces a picture. It needs the GPU path; a software adapter will do.
    ///
    /// ```
    /// use hyperslice::trace::{Floor, Lighting, Sight, TraceSpec};
    /// use hyperslice::*;
    ///
    /// let (scene, _) = Scene::single(shapes::tesseract(), Transform4::IDENTITY)?;
    /// let frame = Frame::default();
    /// let lighting = Lighting { floor: Some(Floor::under(&scene, &frame)), ..Lighting::studio(&frame, Sight::Slice) };
    /// let spec = TraceSpec::new([160, 90], ImageSpec::BACKGROUND);
    /// let traced = Headless::new(Backend::Auto)?.trace(&scene, &frame, &lighting, spec, |_share_done| ())?;
    /// assert!(traced.distances[45 * 160 + 80] < 4.5);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn trace(
        &mut self,
        scene: &Scene,
        frame: &Frame,
        lighting: &Lighting,
        spec: TraceSpec,
        progress: impl FnMut(f64),
    ) -> Result<Traced> {
        block_on(self.trace_async(scene, frame, lighting, spec, progress))
    }

    /// [`trace`](Self::trace), to be awaited.
    pub async fn trace_async(
        &mut self,
        scene: &Scene,
        frame: &Frame,
        lighting: &Lighting,
        spec: TraceSpec,
        progress: impl FnMut(f64),
    ) -> Result<Traced> {
        let host = self.paths.gpu_for("ray tracing").await?;
        let mut tracer = host.tracer.take().unwrap_or_else(|| host.renderer.create_tracer(spec));
        (tracer.spec, tracer.samples_per_call) = (spec, SUBMISSION_SAMPLES[0]);
        tracer.restart();
        let traced = host.trace(scene, frame, lighting, &mut tracer, progress).await;
        host.tracer = Some(tracer);
        traced
    }
}

impl GpuHost {
    async fn trace(
        &mut self,
        scene: &Scene,
        frame: &Frame,
        lighting: &Lighting,
        tracer: &mut Tracer,
        mut progress: impl FnMut(f64),
    ) -> Result<Traced> {
        let untraced = || Error::Device("nothing was traced".into());
        let built_before = tracer.hierarchies_built();
        let mut totals = [0u64; 2];
        while tracer.progress() < 1.0 {
            Progress::check()?;
            let start = (!ON_WEB).then(Instant::now);
            let counts = self.renderer.errors().catch(|| {
                let mut encoder = self.encoder();
                self.renderer.trace(&mut encoder, scene, frame, lighting, tracer)?;
                let counters = (tracer.counters().ok_or_else(untraced)?, 0);
                Ok(Readback::of_buffer((&self.device, &self.queue), encoder, counters, 8))
            })?;
            self.renderer.settle().await?;
            let counts = counts.await?;
            for (total, count) in totals.iter_mut().zip(bytemuck::pod_read_unaligned::<[u32; 2]>(&counts)) {
                *total += u64::from(count.wrapping_sub(*total as u32));
            }
            let ([least, most], samples) = (SUBMISSION_SAMPLES, tracer.samples_per_call);
            let was_quick =
                start.map_or(samples < UNTIMED_SAMPLES, |start| start.elapsed() < SUBMISSION_TIME);
            let next = if was_quick { samples * 2 } else { samples / 2 };
            tracer.samples_per_call = next.clamp(least, most);
            progress(tracer.progress());
        }

        let spec = ImageSpec { size: tracer.spec.size, background: tracer.spec.background };
        let (picture, pitch) = self.read_rows(tracer.picture().ok_or_else(untraced)?.texture())?;
        let rows = self.read_rows(tracer.distances().ok_or_else(untraced)?.texture())?.0.await?;
        let distances =
            rows.chunks(pitch as usize).flat_map(|row| &row.as_chunks().0[..spec.size.x as usize]);
        let distances = distances.map(|&bytes| f32::from_le_bytes(bytes));
        Ok(Traced {
            image: PendingImage::from_rows(spec, picture, pitch).await?,
            distances: distances
                .map(|distance| if distance < MISS { distance } else { f32::INFINITY })
                .collect(),
            rays: totals[0],
            cut_short: totals[1],
            hierarchies_built: tracer.hierarchies_built() - built_before,
        })
    }
}
