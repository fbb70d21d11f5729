//! Renders ten million edges to `headless.png`, and reads a slice of them back.

use hyperslice::{
    Backend, Euler4, Frame, Headless, Hyperplane, ImageSpec, Scene, SectionKind, Transform4, io, shapes,
};

fn main() -> hyperslice::Result<()> {
    let rotation = Euler4 { xw: 20.0, yw: 35.0, ..Euler4::IDENTITY };
    let (scene, _) = Scene::single(shapes::hopf(2000, 5000)?, Transform4::from_rotation(rotation))?;

    let (mut frame, spec) = (Frame::default(), ImageSpec::new(1920, 1080));
    frame.fit_camera3(&scene, spec.aspect());

    let mut headless = Headless::new(Backend::Auto)?;
    let mut output = io::Output::create("headless.png")?;
    io::write_png(&mut output, &headless.render(&scene, &frame, spec)?)?;
    output.commit()?;

    let points =
        headless.slice(&scene, &Hyperplane { at: 0.25, ..Hyperplane::default() }, SectionKind::Points)?;
    println!("{}: wrote headless.png; {} edges cross w = 0.25", headless.describe(), points.vertices.len());
    Ok(())
}
