//! Every stage on both paths, on a million primitives. A GPU stage is timed by timestamp query.

mod support;

use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use hyperslice::{Backend, EdgeStyle, Headless, Raster, Show};
use support::Subject;

/// A name, a mesh, what is shown, and how its edges are drawn; with no style, the geometry alone.
type Work = (&'static str, &'static str, Show, Option<(EdgeStyle, Raster)>);

const WORK: [Work; 7] = [
    ("slice edges", "lattice:23", Show::Slice, None),
    ("project edges", "lattice:23", Show::Wire, None),
    ("lines", "lattice:23", Show::Wire, Some((EdgeStyle::Lines, Raster::Compute))),
    ("lines by draws", "lattice:23", Show::Wire, Some((EdgeStyle::Lines, Raster::Draw))),
    ("density", "lattice:23", Show::Wire, Some((EdgeStyle::Density, Raster::Compute))),
    ("tubes", "120-cell", Show::Wire, Some((EdgeStyle::Tubes, Raster::Auto))),
    ("section", "hypersphere:28", Show::Slice, Some((EdgeStyle::Auto, Raster::Auto))),
];

fn stages(criterion: &mut Criterion) {
    for (path_name, backend) in [("gpu", Backend::Gpu), ("cpu", Backend::Cpu)] {
        let mut path = Headless::new(backend).expect("an adapter");
        println!("{}", path.describe());
        let mut group = criterion.benchmark_group(path_name);
        group.sampling_mode(SamplingMode::Flat);

        for (name, mesh, show, style) in WORK {
            if backend == Backend::Cpu && style.is_some_and(|(_, raster)| raster == Raster::Draw) {
                continue;
            }
            let mut subject = Subject::new(support::mesh(mesh), show);
            (subject.frame.style.edges, subject.frame.style.raster) = style.unwrap_or_default();
            let spec = style.map(|_| subject.spec);
            let mut passes = || {
                subject.nudge();
                path.time_passes(&subject.scene, &subject.frame, spec).expect("the frame runs")
            };
            // Criterion sizes its samples by the clock, so a short stage of a long frame still ends soon.
            for (stage, _) in passes() {
                let mut time = || {
                    passes()
                        .into_iter()
                        .filter(|(label, _)| *label == stage)
                        .map(|(_, time)| time)
                        .sum::<Duration>()
                };
                group.bench_function(format!("{name}/{stage}"), |bencher| {
                    bencher.iter_custom(|frames| (0..frames).map(|_| time()).sum())
                });
            }
        }

        for (name, mesh) in
            [("edges", support::mesh("lattice:23")), ("tetrahedra", support::mesh("hypersphere:28"))]
        {
            let fresh = || Subject::new(mesh.clone(), Show::Slice);
            let mut upload =
                |subject: Subject| path.upload(&subject.scene, &subject.frame).expect("the mesh uploads");
            group.bench_function(format!("cluster and upload/{name}"), |bencher| {
                bencher.iter_batched(fresh, &mut upload, criterion::BatchSize::PerIteration)
            });
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    targets = stages
}
criterion_main!(benches);
