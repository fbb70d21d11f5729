//! What must not change a picture of a solid.

use hyperslice::{Backend, Frame, Headless, ImageSpec, Mesh4, Scene, Show};

use crate::measure::*;

#[test]
fn the_order_of_a_tetrahedrons_corners_changes_no_picture() {
    let ring = shape("spheritorus:3");
    let (mut data, mut rng) = (ring.data().clone(), fastrand::Rng::with_seed(11));
    data.tetrahedra.iter_mut().for_each(|corners| rng.shuffle(corners));
    let (scrambled, spec) = (Mesh4::new(data).unwrap(), ImageSpec::new(160, 120));
    for backend in [Backend::Cpu, Backend::Gpu] {
        let mut headless = Headless::new(backend).unwrap();
        let [alike, mixed] = [&ring, &scrambled].map(|mesh| {
            let (scene, _) = Scene::single(mesh.clone(), turned("xw=30")).unwrap();
            let mut frame = Frame { at: 0.1, show: Show::Slice, ..Frame::default() };
            frame.fit_camera3(&scene, spec.aspect());
            headless.render(&scene, &frame, spec).unwrap().pixels
        });
        assert!(alike.iter().filter(|&&pixel| pixel != spec.background).count() > 500);
        let differs =
            |(a, b): (&hyperslice::Color, &hyperslice::Color)| (0..3).any(|k| a.0[k].abs_diff(b.0[k]) > 2);
        assert!(alike.iter().zip(&mixed).filter(|&pair| differs(pair)).count() < 10, "{backend:?}");
    }
}
