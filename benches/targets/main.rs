//! The speed targets, each as a ratio to a plain baseline in the same run.
//!
//! `cargo bench --bench targets` runs them all. After `--`, name any of `slice`, `wire`, `upload`,
//! `instances` and `hues` to run only those, and any meshes to use in place of the usual ones.

mod hues;
mod instances;
#[path = "../../src/bin/hyperslice/bench/plain/mod.rs"]
mod plain;
#[path = "../support/mod.rs"]
mod support;
mod upload;

use hyperslice::{Backend, EdgeStyle, Headless, Raster, Result, Show, request_device, wgpu};
use plain::{PlainCpu, PlainGpu, Uniforms, in_vertex_order};
use support::Subject;

const SLICE_FRAMES: usize = 61;
const MESHES: [&str; 5] =
    ["lattice:40", "hopf:2000,5000", "shuffled:lattice:40", "random:1000000", "lattice:4"];

fn main() -> Result<()> {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let (meshes, parts): (Vec<&str>, Vec<&str>) =
        arguments.iter().map(String::as_str).partition(|word| word.contains(':'));
    let meshes = if meshes.is_empty() { MESHES.to_vec() } else { meshes };
    let wanted = |part| parts.is_empty() || parts.contains(&part);
    if parts == [upload::CHILD] {
        return upload::measure_alone(meshes[0]);
    }

    let (device, queue) = request_device(true)?;
    println!(
        "{}; {}",
        Headless::with_device(&device, &queue)?.describe(),
        Headless::new(Backend::Cpu)?.describe()
    );
    for name in meshes.iter().filter(|_| wanted("slice") || wanted("wire") || wanted("upload")) {
        let mesh = support::mesh(name);
        let (positions, edges) = in_vertex_order(mesh.vertices().iter().copied(), mesh.edges());
        let mut cut = Subject::new(mesh.clone(), Show::Slice);
        let mut plain_cpu = PlainCpu::new(&positions, &edges);
        let plain_loop_ms = cut.median_ms(SLICE_FRAMES, |subject| {
            _ = plain_cpu.slice(uniforms(subject).view_from_object, subject.frame.at as f32)
        });
        println!("\n{name}: {} edges", edges.len());
        if wanted("upload") {
            upload::report(name, edges.len(), plain_loop_ms)?;
        }

        let plain = PlainGpu::new(&device, &queue, &positions, &edges).expect("the mesh fits");
        let mut gpu = Headless::with_device(&device, &queue)?;
        if wanted("slice") {
            let expected = plain_cpu.slice(uniforms(&cut).view_from_object, cut.frame.at as f32);
            let slicer = plain.slicer();
            let plain_gpu_ms =
                cut.median_ms(SLICE_FRAMES, |subject| slicer(uniforms(subject)).expect("the slice runs"));
            for (label, path, plain_ms) in [
                ("GPU slice", &mut gpu, plain_gpu_ms),
                ("CPU slice", &mut Headless::new(Backend::Cpu)?, plain_loop_ms),
            ] {
                let mut found = 0;
                let ms = cut.median_ms(SLICE_FRAMES, |subject| {
                    found = path.run_geometry(&subject.scene, &subject.frame).expect("the slice runs")
                });
                assert!(
                    found.abs_diff(expected) <= 8 + expected / 1000,
                    "{label} finds {found} crossings, not {expected}"
                );
                report(label, ms, plain_ms);
            }
        }
        if wanted("wire") {
            wires(&mut Subject::new(mesh, Show::Wire), &mut gpu, &plain);
        }
    }
    if wanted("hues") {
        hues::report()?;
    }
    if wanted("instances") {
        instances::report(&device, &queue)?;
    }
    Ok(())
}

fn wires(subject: &mut Subject, gpu: &mut Headless, plain: &PlainGpu) {
    let time = |subject: &mut Subject, gpu: &mut Headless, frames| {
        subject.median_ms(frames, |subject| {
            gpu.run_frame(&subject.scene, &subject.frame, subject.spec).expect("the frame draws")
        })
    };
    for (label, style) in [("GPU lines", EdgeStyle::Lines), ("GPU density", EdgeStyle::Density)] {
        let drawer = plain.drawer(subject.spec.size, style == EdgeStyle::Density);
        let plain_ms = subject.median_ms(5, |subject| drawer(uniforms(subject)).expect("the frame draws"));
        subject.frame.style.edges = style;
        let ms = time(subject, gpu, 5);
        report(label, ms, plain_ms);
        if style == EdgeStyle::Lines {
            subject.frame.style.raster = Raster::Draw;
            report("  by indirect draws", time(subject, gpu, 3), plain_ms);
            subject.frame.style.raster = Raster::Auto;
            report_reductions(subject, gpu);
        }
    }
}

/// What the range of W and steady framing add to a frame, by timestamp query.
fn report_reductions(subject: &Subject, gpu: &mut Headless) {
    let mut frame = subject.frame.clone();
    frame.style.steady_radius = Some(1.0);
    frame.fit_camera3(&subject.scene, subject.spec.aspect());
    let share = |_| {
        let passes = gpu.time_passes(&subject.scene, &frame, Some(subject.spec)).expect("the frame draws");
        let seconds = |reductions| {
            passes
                .iter()
                .filter(|pass| (pass.0 == "measure") == reductions)
                .map(|pass| pass.1.as_secs_f64())
                .sum::<f64>()
        };
        seconds(true) / seconds(false)
    };
    println!("    hierarchy and steady framing add {:.1}%", 100.0 * support::median((0..3).map(share)));
}

fn report(label: &str, ms: f64, plain_ms: f64) {
    println!("  {label:<20}{ms:>10.2} ms   plain {plain_ms:>9.2} ms {:>7.1}×", plain_ms / ms);
}

fn uniforms(subject: &Subject) -> Uniforms {
    Uniforms::new(subject.rotation.to_matrix().as_mat4(), &subject.frame, subject.spec.aspect())
        .expect("the camera is sound")
}

fn wait(device: &wgpu::Device) {
    device.poll(wgpu::PollType::wait_indefinitely()).expect("the device works");
}
