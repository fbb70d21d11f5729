//! The host alone submits and waits.

use std::sync::mpsc;

use hyperslice::glam::Vec4;
use hyperslice::{Counts, EdgeStyle, Frame, Glass, Raster, SectionKind, Show, Style, Trail};
use wgpu::BufferUsages;

use crate::support::*;

/// wgpu shows a submission's number only in its debug form.
fn submit_nothing(host: &Host) -> u64 {
    let index = format!("{:?}", host.queue.submit([]));
    index.trim_matches(|letter: char| !letter.is_ascii_digit()).parse().unwrap()
}

/// Every call of the renderer, on a scene that needs uploads and refits. Nothing is submitted.
fn record_everything(host: &mut Host) -> wgpu::CommandEncoder {
    let mut scene = oblique_tesseract();
    let mesh = mesh_of(&scene);
    let positions = host.buffer_with(&[Vec4::ONE; 16], BufferUsages::STORAGE);
    let rich = Style {
        glass: Some(Glass::default()),
        trail: Some(Trail { laps: 0.4, tail: 5.0 }),
        steady_radius: Some(1.0),
        ..Style::default()
    };

    let mut encoder = host.encoder();
    let mut view = host.renderer.create_view(PLAIN);
    let mut section = host.renderer.create_section_buffer(SectionKind::Triangles, None).unwrap();
    for style in [rich, edge_style((EdgeStyle::Density, Raster::Compute))] {
        let frame = Frame { show: Show::Both, style, ..Frame::default() };
        let doubled: Vec<_> = scene.vertices(mesh).unwrap().iter().map(|vertex| 2.0 * vertex).collect();
        scene.set_vertices(mesh, &doubled).unwrap();
        while !host.renderer.upload(&scene, &frame, 64).unwrap() {}
        view.probe_at(0.5 * SIZE.as_vec2());
        host.renderer.prepare(&mut encoder, &scene, &frame, &mut view).unwrap();
        host.renderer.set_vertex_buffer(&scene, mesh, &positions).unwrap();
        host.renderer.prepare_section(&mut encoder, &scene, &frame.hyperplane(), &mut section).unwrap();
        host.record_pass(&mut encoder, PLAIN, |pass| host.renderer.render(pass, &view).unwrap());
        assert!(view.poll_probe(&scene).is_pending());
    }
    encoder
}

#[test]
fn no_call_submits() {
    let mut host = host();
    let before = submit_nothing(&host);
    let encoder = record_everything(&mut host);
    assert_eq!(submit_nothing(&host), before + 1);
    host.finish(encoder);
}

/// wgpu runs the callback of a mapping at the next submission or poll, and at no other time.
#[test]
fn no_call_polls_or_waits() {
    let (mut host, (sender, tripped)) = (host(), mpsc::channel());
    let tripwire = host.buffer_with(&[0u32], BufferUsages::MAP_READ);
    host.finish(host.encoder());
    tripwire.map_async(wgpu::MapMode::Read, .., move |_| _ = sender.send(()));
    let encoder = record_everything(&mut host);
    assert!(tripped.try_recv().is_err(), "the device was polled");
    host.device.poll(wgpu::PollType::Poll).unwrap();
    assert!(tripped.try_recv().is_ok(), "the tripwire does not work");
    host.finish(encoder);
}

/// A host may give up on a frame, as when its window has no surface to draw on.
#[test]
fn an_encoder_that_is_never_submitted_loses_nothing() {
    let (mut host, mut scene) = (host(), oblique_tesseract());
    let (mesh, frame) = (mesh_of(&scene), Frame::default());
    let squashed = warped(scene.mesh(mesh).unwrap(), |vertex| vertex.with_y(0.3 * vertex.y));
    let expected =
        host.draw(&hyperslice::Scene::single(squashed.clone(), oblique()).unwrap().0, &frame, PLAIN);

    host.draw(&scene, &frame, PLAIN);
    scene.set_vertices(mesh, squashed.vertices()).unwrap();
    let mut abandoned = host.encoder();
    host.view(&mut abandoned, &scene, &frame, PLAIN);
    drop(abandoned);
    assert_same(&host.draw(&scene, &frame, PLAIN), &expected, "after an abandoned frame");
}

#[test]
fn a_view_gives_the_counts_of_its_density() {
    let (mut host, scene) = (host(), oblique_tesseract());
    let mut counts_of = |edges| {
        let frame = Frame { style: Style { edges, ..Style::default() }, ..Frame::default() };
        let mut encoder = host.encoder();
        let view = host.view(&mut encoder, &scene, &frame, PLAIN);
        let picture = host.picture(encoder, PLAIN, |pass| host.renderer.render(pass, &view).unwrap());
        let counts = Counts::read((&host.device, &host.queue), &host.renderer, &view);
        (pollster::block_on(counts).unwrap(), picture)
    };
    assert_eq!(counts_of(EdgeStyle::Lines).0, None);

    let (counts, picture) = counts_of(EdgeStyle::Density);
    let counted = Vec::from_iter(counts.unwrap().values.iter().map(|&count| count > 0.0));
    assert!(counted.iter().filter(|&&it| it).count() > 200);
    assert_eq!(counted, Vec::from_iter(picture.pixels.iter().map(|pixel| pixel.0[3] > 0)));
}
