//! What must not change a picture of a solid.

use hyperslice::io::SceneFile;
use hyperslice::settings::{Settings, Task};
use hyperslice::{Backend, Export, Frame, Headless, Image, ImageSpec, Mesh4, MeshData, Scene, Shot, Show};

use crate::measure::*;

#[track_caller]
fn assert_alike([first, second]: [Image; 2], levels: u8) {
    assert!(first.pixels.iter().filter(|&&pixel| pixel != ImageSpec::BACKGROUND).count() > 500);
    let pairs = first.pixels.iter().zip(&second.pixels);
    let differing = pairs.filter(|(a, b)| (0..3).any(|k| a.0[k].abs_diff(b.0[k]) > levels)).count();
    assert!(differing < 10, "{differing} pixels differ");
}

#[test]
fn a_still_that_fills_only_what_it_cuts_is_the_same_picture() {
    let (folder, mut headless) = (tempfile::tempdir().unwrap(), Headless::new(Backend::Cpu).unwrap());
    // The second pose cuts through an end, and the third lies in one.
    for (rotate, at) in [("xw=10", "0.1"), ("xw=20,yw=35,zw=11", "1.4"), ("xy=30", "1")] {
        let mut settings = Settings::default();
        for (key, value) in [("rotate", rotate), ("at", at), ("size", "160x120")] {
            settings.set(key, value).unwrap();
        }
        let file = SceneFile::of(extruded(&blocks(&["###", "#.#", "##."]))).with(&settings);
        let export = Export::create(&file, Task::Render, folder.path().join("still.png")).unwrap();
        let shots = [Shot::new(&file), Shot::for_export(&file, &export)];
        assert_alike(shots.map(|shot| shot.unwrap().picture(&mut headless).unwrap()), 2);
    }
}

#[test]
fn the_order_of_a_tetrahedrons_corners_changes_no_picture() {
    let smooth = shape("spheritorus:3").into_data();
    let flat = MeshData { normals: Vec::new(), ..smooth.clone() };
    // The order chooses the diagonal of each quadrilateral, across which smooth shading interpolates.
    for (mut data, levels) in [(flat, 2), (smooth, 8)] {
        let (ring, mut rng) = (Mesh4::new(data.clone()).unwrap(), fastrand::Rng::with_seed(11));
        data.tetrahedra.iter_mut().for_each(|corners| rng.shuffle(corners));
        let (scrambled, spec) = (Mesh4::new(data).unwrap(), ImageSpec::new(160, 120));
        for backend in [Backend::Cpu, Backend::Gpu] {
            let mut headless = Headless::new(backend).unwrap();
            let pictures = [&ring, &scrambled].map(|mesh| {
                let (scene, _) = Scene::single(mesh.clone(), turned("xw=30")).unwrap();
                let mut frame = Frame { at: 0.1, show: Show::Slice, ..Frame::default() };
                frame.fit_camera3(&scene, spec.aspect());
                headless.render(&scene, &frame, spec).unwrap()
            });
            assert_alike(pictures, levels);
        }
    }
}
