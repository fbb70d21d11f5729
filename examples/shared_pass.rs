//! A host draws its own 3D geometry and a 4D scene in one pass, and each hides the other.
//!
//! `cargo run --release --example shared_pass` writes `shared_pass.png`.

mod support;

use hyperslice::glam::dcamera::rh::{proj::directx, view};
use hyperslice::glam::{DVec3, DVec4};
use hyperslice::{Camera3, Frame, Instance, Renderer, Scene, Show, Transform4, shapes, wgpu};

use self::support::{ASPECT, Host, Result, TARGET};

fn main() -> Result<()> {
    // The host's own: a device, a camera, and three pillars on a floor.
    let host = Host::new()?;
    let clip_from_world = directx::perspective_infinite_reverse(0.5, ASPECT, 0.1)
        * view::look_at_mat4(DVec3::new(1.7, 2.4, 7.6), DVec3::new(0.1, -0.4, 0.0), DVec3::Y);
    let shader = wgpu::include_wgsl!("shared_pass.wgsl");
    let pillars = host.material(shader, &[], bytemuck::bytes_of(&clip_from_world.as_mat4()));

    // Once: a renderer on that device, a scene, and views that know the host's pass.
    let mut renderer = Renderer::new(&host.device, &host.queue)?;
    let mut scene = Scene::new();
    let rotation = "xz=25,xw=28,yw=-15".parse()?;
    for (mesh, show, x, size) in
        [(shapes::tesseract(), Show::Wire, -1.25, 1.2), (shapes::wythoff("x5o3o3o")?, Show::Slice, 1.3, 0.27)]
    {
        let mesh = scene.add_mesh(mesh);
        let transform = Transform4 { rotation, scale: DVec4::splat(size), translation: x * DVec4::X };
        scene.add_instance(Instance { transform, show, ..Instance::new(mesh) })?;
    }
    let mut views = [Show::Slice, Show::Wire].map(|show| (show, renderer.create_view(TARGET)));

    // Each frame: `prepare` before the pass, and `render` in it, after the host's opaque geometry.
    let mut encoder = host.device.create_command_encoder(&Default::default());
    for (show, view) in &mut views {
        let frame =
            Frame { camera3: Camera3::Matrix(clip_from_world), show: *show, at: 0.1, ..Frame::default() };
        renderer.prepare(&mut encoder, &scene, &frame, view)?;
    }
    host.present(encoder, "shared_pass.png", |pass| {
        pillars.bind(pass);
        pass.draw(0..36, 0..4);
        views.iter().try_for_each(|(_, view)| renderer.render(pass, view))
    })
}
