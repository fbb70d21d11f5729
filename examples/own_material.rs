//! A host shades a section with its own material, straight from the buffer that the slice pass fills.
//!
//! `cargo run --release --example own_material` writes `own_material.png`.

mod support;

use hyperslice::glam::{DVec3, DVec4};
use hyperslice::{
    Camera3, Hyperplane, Instance, Renderer, Scene, SectionBuffer, SectionKind, Transform4, shapes, wgpu,
};

use self::support::{ASPECT, Host, Result, TARGET};

fn main() -> Result<()> {
    let host = Host::new()?;
    let camera = Camera3::orbit(DVec3::ZERO, 7.0, 0.0, 15.0).clip_from_world(ASPECT, TARGET.reversed_z)?;
    let shader = wgpu::include_wgsl!("own_material.wgsl");
    let material =
        host.material(shader, &[Some(SectionBuffer::VERTEX_LAYOUT)], bytemuck::bytes_of(&camera.as_mat4()));

    // Three 120-cells, each less deep in the hyperplane than the last.
    let mut scene = Scene::new();
    let mesh = scene.add_mesh(shapes::wythoff("x5o3o3o")?);
    for (x, w) in [(-1.95, 0.0), (0.3, 0.55), (2.15, 0.85)] {
        let translation = DVec4::new(x, 0.0, 0.0, w);
        let transform =
            Transform4 { rotation: "xw=12,yw=5".parse()?, scale: DVec4::splat(0.28), translation };
        scene.add_instance(Instance { transform, ..Instance::new(mesh) })?;
    }

    let mut renderer = Renderer::new(&host.device, &host.queue)?;
    let mut section = renderer.create_section_buffer(SectionKind::Triangles, None)?;
    let mut encoder = host.device.create_command_encoder(&Default::default());
    renderer.prepare_section(&mut encoder, &scene, &Hyperplane::default(), &mut section)?;
    host.present(encoder, "own_material.png", |pass| {
        material.bind(pass);
        pass.set_vertex_buffer(0, section.vertices().slice(..));
        pass.draw_indirect(section.arguments(), 0);
        Ok(())
    })
}
