//! Pictures against the ones in `references/`. After a change of look, run with `HYPERSLICE_BLESS=1`
//! and look at what is written there.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use hyperslice::*;

use crate::support::*;

fn read_png(path: &Path) -> Image {
    let file = File::open(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let mut reader = png::Decoder::new(BufReader::new(file)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    Image {
        size: [info.width, info.height].into(),
        pixels: bytes.chunks(3).map(|rgb| Color::rgb(rgb[0], rgb[1], rgb[2])).collect(),
    }
}

#[test]
fn pictures_match_their_references() {
    let (spec, mut path) = (ImageSpec::new(240, 180), gpu());
    let plain = Style { radius_px: Some(1.6), ..Style::default() };
    let lit = Style {
        glass: Some(Glass::default()),
        trail: Some(Trail { laps: 0.4, tail: 9.0 }),
        steady_radius: Some(1.5),
        ..plain.clone()
    };
    for (name, mesh, show, projection, style) in [
        ("hierarchy", "tesseract", Show::Wire, Projection::Perspective, plain.clone()),
        ("glass_and_trail", "tesseract", Show::Wire, Projection::Perspective, lit),
        ("section", "120-cell", Show::Slice, Projection::Perspective, Style::default()),
        (
            "bent_ghost",
            "24-cell",
            Show::Both,
            Projection::Perspective,
            Style { bend: 0.05, section_opacity: 0.5, ..Style::default() },
        ),
        ("stereographic", "tesseract", Show::Wire, Projection::Stereographic, plain),
        ("density", "hopf:600,200", Show::Wire, Projection::Perspective, Style::default()),
    ] {
        let scene = scene_of(&shape(mesh), OBLIQUE);
        let mut frame = framed(&scene, show, style, spec);
        frame.camera4 = frame.camera4.with_projection(projection);
        frame.fit_camera3(&scene, spec.aspect());
        let image = path.render(&scene, &frame, spec).unwrap();

        let file = Path::new("tests/engine/references").join(format!("{name}.png"));
        if std::env::var_os("HYPERSLICE_BLESS").is_some() {
            io::write_png(File::create(&file).unwrap(), &image).unwrap();
        }
        assert_alike(name, &image, &read_png(&file), 0.02);
    }
}
