//! What instances cost that the hyperplane misses, and what `prepare` costs the host.

use hyperslice::glam::DVec4;
use hyperslice::{
    Backend, Frame, Headless, ImageSpec, Instance, InstanceId, Renderer, Result, Scene, Show, Target,
    Transform4, shapes, wgpu,
};

use crate::support::{OBLIQUE, median, time_ms};
use crate::wait;

/// Layers of a thousand tesseracts along W, of which the hyperplane meets the first.
fn layers(count: usize) -> Result<(Scene, InstanceId)> {
    let mut scene = Scene::new();
    let mesh = scene.add_mesh(shapes::tesseract());
    let add = |index: usize| {
        let translation = 2.0
            * DVec4::from_array(
                [index % 10, index / 10 % 10, index / 100 % 10, index / 1000].map(|place| place as f64),
            );
        scene.add_instance(Instance {
            transform: Transform4 { translation, ..Transform4::from_rotation(OBLIQUE) },
            ..Instance::new(mesh)
        })
    };
    let first = (0..1000 * count).map(add).collect::<Result<Vec<_>>>()?[0];
    Ok((scene, first))
}

pub fn report(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<()> {
    let spec = ImageSpec::new(1920, 1080);
    let mut frame = Frame { show: Show::Slice, at: 0.05, ..Frame::default() };
    // Fixed, so that every scene gives the same picture.
    (frame.style.radius_px, frame.style.supersampling) = (Some(1.0), Some(1));
    frame.fit_camera3(&layers(1)?.0, spec.aspect());

    println!(
        "\ntesseracts (ms), 1,000 cut  GPU geometry  GPU frame  CPU geometry  prepare  with no frame between"
    );
    for count in [1, 100] {
        let (mut scene, moved) = layers(count)?;
        let mut median_ms = |frames, work: &mut dyn FnMut(&Scene) -> f64| {
            median((0..frames).map(|turn| {
                let rotation = hyperslice::Euler4 { xw: f64::from(turn), ..OBLIQUE };
                scene.set_transform(moved, Transform4::from_rotation(rotation)).expect("the pose is sound");
                work(&scene)
            }))
        };
        let (mut gpu, mut cpu) = (Headless::with_device(device, queue)?, Headless::new(Backend::Cpu)?);
        let [geometry_ms, cpu_ms] = [&mut gpu, &mut cpu].map(|path| {
            median_ms(31, &mut |scene| {
                time_ms(|| _ = path.run_geometry(scene, &frame).expect("the slice runs"))
            })
        });
        let frame_ms = median_ms(11, &mut |scene| {
            time_ms(|| gpu.run_frame(scene, &frame, spec).expect("the frame draws"))
        });

        let mut renderer = Renderer::new(device, queue)?;
        let mut view = renderer.create_view(Target::new([64, 36], wgpu::TextureFormat::Rgba8Unorm));
        // A software adapter empties the caches by running a frame, so `prepare` is also timed without that.
        let [prepare_ms, unsubmitted_ms] = [true, false].map(|submits| {
            median_ms(51, &mut |scene| {
                let mut encoder = device.create_command_encoder(&Default::default());
                let ms = time_ms(|| {
                    renderer.prepare(&mut encoder, scene, &frame, &mut view).expect("the frame is recorded")
                });
                queue.submit(submits.then(|| encoder.finish()));
                wait(device);
                ms
            })
        });
        let count = 1000 * count;
        println!(
            "  {count:<25}{geometry_ms:>14.2}{frame_ms:>11.1}{cpu_ms:>14.2}{prepare_ms:>9.3}{unsubmitted_ms:>21.3}"
        );
    }
    Ok(())
}
