//! What a frame sends to the GPU.

use hyperslice::glam::DVec4;
use hyperslice::*;

use crate::support::*;

/// Of a frame in which only the angles and the 4D camera change.
fn bytes_of_a_turn(mesh: Mesh4, show: Show) -> u64 {
    let (device, queue) = device();
    let mut renderer = Renderer::new(device, queue).unwrap();
    let mut view = renderer.create_view(Target::new([64, 64], wgpu::TextureFormat::Rgba8Unorm));
    let (mut scene, id) = Scene::single(mesh, Transform4::IDENTITY).unwrap();
    let mut frame = Frame { show, ..Frame::default() };
    let mut draw = |scene: &Scene, frame: &Frame| {
        let (mut encoder, before) =
            (device.create_command_encoder(&Default::default()), renderer.uploaded_bytes());
        renderer.prepare(&mut encoder, scene, frame, &mut view).unwrap();
        queue.submit([encoder.finish()]);
        renderer.uploaded_bytes() - before
    };
    assert!(draw(&scene, &frame) > 1000, "the first frame must upload the mesh");
    scene.set_transform(id, Transform4::from_rotation(OBLIQUE)).unwrap();
    frame.camera4 =
        Camera4::look_at(DVec4::new(0.5, 0.2, -1.0, 3.0), DVec4::X * 0.1, DVec4::Y, DVec4::Z).unwrap();
    draw(&scene, &frame)
}

#[test]
fn a_turn_costs_the_same_few_bytes_for_32_edges_as_for_a_million() {
    for show in [Show::Wire, Show::Slice, Show::Both] {
        let (few, many) =
            (bytes_of_a_turn(shapes::tesseract(), show), bytes_of_a_turn(shape("hopf:1000,1000"), show));
        assert!(few == many && (1..=512).contains(&few), "{few} and {many} bytes for {show:?}");
    }
}
